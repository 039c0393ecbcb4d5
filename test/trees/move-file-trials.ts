import { posix } from "node:path";
import { either } from "./compare.ts";
import { mapValues } from "./states.ts";

/** A file that is no SLS or a folder under `root`, and a path for it that is free. */
function pickMove({ random, tree }, root) {
  const all = Object.keys(tree).flatMap((path) =>
    path.startsWith(`${root}/`) ? path.slice(root.length + 1) : [],
  );
  const files = all.filter((path) => !path.endsWith(".sls"));
  if (files.length === 0) return undefined;
  const isFolder = random.chance(0.3);
  const file = random.pick(files);
  const from = isFolder ? posix.dirname(file) : file;
  // A folder with SLS files in it is move-sls's to try.
  if (from === "." || all.some((path) => path.startsWith(`${from}/`) && path.endsWith(".sls")))
    return undefined;
  const [folder, name] = [posix.dirname(from), posix.basename(from)];
  // Another file's folder or name can capture a reference, or put the file where `file.recurse` finds it.
  const other = random.pick(files);
  const word = random.pick(["moved", "new.conf", "two words.txt", `${name}.j2`, posix.basename(other)]);
  const to = posix.join(
    ...random.pick([
      [folder, word],
      [folder, word],
      [folder, "sub", name],
      [folder, "..", name],
      ["shared", word],
      [word],
      [posix.dirname(other), name],
    ]),
  );
  const isTaken = all.some((path) => `${to}/`.startsWith(`${path}/`) || `${path}/`.startsWith(`${to}/`));
  return isTaken || to.startsWith("..") ? undefined : { from, to };
}

const moved = (path, from, to) => (`${path}/`.startsWith(`${from}/`) ? to + path.slice(from.length) : path);

/** Pillar may hold a URL. */
function mayFollow(value, { from, to }) {
  if (typeof value === "string") return either(value, moved(value, `salt://${from}`, `salt://${to}`));
  if (Array.isArray(value)) return value.map((item) => mayFollow(item, { from, to }));
  return typeof value === "object" && value
    ? mapValues(value, (item) => mayFollow(item, { from, to }))
    : value;
}

export const MOVE_FILE = [
  {
    transform: "move-file",
    weight: 6,
    pick: (given) => pickMove(given, "salt"),
    path: (path, { from, to }) => moved(path, `salt/${from}`, `salt/${to}`),
    // A state's `source` is compared by the text that it gives, with templates rendered.
    expected: (minion, options) => ({ ...minion, pillar: mayFollow(minion.pillar, options) }),
  },
  {
    name: "move-file --pillar",
    transform: "move-file",
    weight: 1,
    pick(given) {
      const move = pickMove(given, "pillar");
      return move && { pillar: true, ...move };
    },
    path: (path, { from, to }) => moved(path, `pillar/${from}`, `pillar/${to}`),
    expected: (minion) => minion,
  },
];

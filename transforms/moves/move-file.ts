import { posix } from "node:path";
import {
  defineTransform,
  locationOfUrl,
  nearestNames,
  type SaltTree,
  UsageError,
} from "salt-codemod/internal";
import type { Request } from "./move.ts";
import { notFound, planMove } from "./plan.ts";

const locationOf = (name: string): string => locationOfUrl(name.replace(/^salt:\/\/\|?/, ""));

export default defineTransform({
  name: "move-file",
  summary: "Move a served file or folder, and update every reference to it",
  description: `\`--from\` and \`--to\` are paths under the state root, as in \`salt://\`, with or without the scheme. A \`--to\` that ends in \`/\` takes a file into that folder. Bytes and modes are kept. An SLS, or a folder that has some, moves as with \`move-sls\`.

It updates every \`salt://\` URL, in states, pillar, map files and settings, every Jinja import and include, and the paths that are given to \`slsutil\` and the like. The moved file's own relative imports follow too. References built from \`tpldir\`, \`slspath\`, variables, macro arguments, map files and the tree's own pillar count by their value.

It knows \`files_switch\` of the community formulas: renaming \`web/files/default/a.conf\` changes \`files_switch(['a.conf'])\`, and the name under \`tofs:source_files\` in the tree's pillar.

The change is unsafe, with a warning at the place, if:

- a file leaves or joins a folder that \`file.recurse\` delivers, or is renamed in it;
- \`files_switch\`, \`defaults.get\`, \`slsutil.findup\` or a listing of the file server would find other files;
- something other than a reference is built from the file's \`tpldir\`;
- Jinja also tests a URL that changes, takes it apart, or makes a longer one of it;
- a file comes to have the name of an include with \`ignore missing\`;
- \`contents\` or \`contents_pillar\` loads the file when Salt renders it as a template;
- Salt finds the file by its place, as in \`_modules\`, or \`archive.extracted\` goes by its name;
- Jinja, Python or a script may refer to the old path in a way that cannot be followed.

A template that prints \`source\`, its own URL, gets a warning, since its output changes. So does a URL that changes in \`contents\` or the like, in a value that a template prints or in a file that is copied as it is, and a reference that has to be written out in the place of a loop's variable or a macro's parameter.`,
  example: {
    command: "salt-codemod apply move-file --from web/site.conf --to web/files/site.conf",
    before: "/etc/nginx/site.conf:\n  file.managed:\n    - source: salt://{{ tpldir }}/site.conf\n",
    after: "/etc/nginx/site.conf:\n  file.managed:\n    - source: salt://{{ tpldir }}/files/site.conf\n",
  },
  limits: [
    "It refuses to replace a file.",
    "A path in a script, in Python or outside the tags of a template is reported, and not edited.",
    "A part of a URL, such as its basename, makes the move unsafe even where that part stays the same.",
    "Where several switches of `files_switch` have a file of one name, renaming one of them is unsafe. A switch is taken to be one folder deep.",
    "It cannot see references outside the tree, nor the files with which a formula's users override its own.",
  ],
  options: {
    from: {
      type: "string",
      required: true,
      placeholder: "a/b.conf",
      description: "The file or folder to move",
    },
    to: { type: "string", required: true, placeholder: "c/d.conf", description: "Its new path" },
    pillar: { type: "boolean", description: "Move it in the pillar tree, and not the state tree" },
  },
  check({ from, to }) {
    for (const name of [from, to]) {
      const location = locationOf(name);
      const isRoot = location === "" && (name === from || !name.endsWith("/"));
      if (isRoot || location.split("/").includes("..") || /^\w+:\/\/(?<!^salt:\/\/)|^\/./.test(name))
        throw new UsageError(
          `${JSON.stringify(name)} is not a path under the root, such as web/files/site.conf`,
        );
      if (location.includes("?"))
        throw new UsageError(
          `${JSON.stringify(name)} has a query. To choose an environment, give the path of its root`,
        );
    }
    const [unfit] = /[\p{Cc}\\]|\{[{%#]|^\||(?<=^|\/)\s|\s(?=\/|$)/u.exec(locationOf(to)) ?? [];
    if (unfit)
      throw new UsageError(
        `--to has ${JSON.stringify(unfit)} where a salt:// URL cannot. Choose another name`,
      );
    if (locationOf(from) === locationOf(to)) throw new UsageError("--from and --to are the same path");
  },
  plan(_, context) {
    const { from, to, pillar: isPillar } = context.options;
    const [old, now] = [locationOf(from), locationOf(to)];
    const file = to.endsWith("/") ? posix.join(now, posix.basename(old)) : now;
    if (file === old) throw new UsageError(`${from} is in ${to} already`);
    const request: Request = {
      from,
      to,
      isPillar,
      file: from.endsWith("/") ? undefined : [old, file],
      folder: now === "" ? undefined : [old, now],
    };
    if (!planMove(request, context))
      throw notFound("file", request, context.tree, adviceOn(old, context.tree));
  },
});

/** The usual slip is to give the path in the repository. */
function adviceOn(typed: string, tree: SaltTree): string {
  const [below] = tree.pathsUnder(typed);
  const location = tree.has(typed) || below ? tree.locationOf(below ?? typed) : undefined;
  const root = location === undefined ? "" : (below ?? typed).slice(0, -location.length);
  if (root !== "" && typed.startsWith(root))
    return `Name both from the root, as in ${typed.slice(root.length)}`;
  const [near] = nearestNames(
    typed,
    tree.paths.flatMap((path) => tree.locationOf(path) ?? []),
  );
  return near === undefined || near === typed ? "Check the path" : `Try ${near}`;
}

import {
  describePlace,
  displacedDefaults,
  isKeyDefined,
  type KeyDoubt,
  type KeyMove,
  type KeySearch,
  parentUses,
  type Refactoring,
  type TransformContext,
  type UntracedMention,
} from "salt-codemod/internal";
import { keysOf, type Values } from "./options.ts";

type Context = TransformContext<Values>;

/** How many places the warning about unknown look-ups lists. */
const LISTED = 10;

/** Messages name keys and code, and never a value: pillar holds secrets. */
function explain({ cause, via }: KeyDoubt, key: string): [code: string, message: string] {
  if (cause === "computed")
    return [
      "computed-key",
      `this may be \`${key}\`, by a name that is worked out when Salt runs. Check what it gives`,
    ];
  if (cause === "untraced")
    return [
      "possible-reference",
      `this may be \`${key}\`, in a value that could not be followed, and was left. If it is, change it by hand`,
    ];
  if (cause === "copied")
    return [
      "shared-key",
      `this gives \`${key}\` a value from another part of pillar, whose keys stay as they are. Check it`,
    ];
  if (cause === "shared")
    return [
      "shared-key",
      `this is \`${key}\`, and may be a key of something else too, which would then be missed. Check it`,
    ];
  const use =
    via === "print"
      ? "is printed"
      : via === "context"
        ? "becomes a template's variables"
        : cause === "keys"
          ? "is looped over"
          : `goes to \`${via.replace(/^[|.]/, "")}\``;
  return [
    "whole-parent",
    `a mapping that may hold \`${key}\` ${use} here, with all its keys. Check that the new name is right there`,
  ];
}

/** By the convention of the community formulas, `_mapdata` is a state that only tests apply. */
const isDump = ({ at, cause }: KeyDoubt): boolean => cause === "whole" && /(?:^|\/)_mapdata\//.test(at.path);

const LEFTOVERS: Record<UntracedMention["kind"], string> = {
  python: "Python may use `%` here, and was left. If it does, change it by hand",
  text: "this may read or set `%`, and was left. If it does, change it by hand",
  data: "this looks like `%`, in a file that is not known to give it to Salt, and was left. Change it if it should follow",
  formula: "these states are not in the tree, and are named like `%`. If they read it, it must keep its name",
  prose: "`%` is written here, though not as a reference, and was left. Change it if it should follow",
};

export function reportDoubts(
  context: Context,
  draft: Refactoring,
  { references, doubts, leftovers, unknown }: KeySearch,
): void {
  const { tree, options } = context;
  for (const doubt of doubts.filter((each) => !isDump(each)))
    draft.doubt(doubt.at, ...explain(doubt, options.from));
  for (const { at } of doubts.filter(isDump).slice(0, 1))
    context.warn(
      at,
      "map-dump",
      `this writes out the map for the formula's tests. Change \`${options.from}\` in the files that they expect`,
    );
  const noted = new Set<string>();
  for (const at of leftovers) {
    const message = LEFTOVERS[at.kind].replace("%", () => options.from);
    // A formula loses the key only if the tree's own pillar stops giving it.
    const isAtRisk = at.kind === "formula" && references.some(({ via }) => via === "pillar");
    if (at.kind === "python" || at.kind === "text" || isAtRisk)
      draft.doubt(at, "possible-reference", message);
    else if (noted.has(at.path) || /changelog/i.test(at.path)) continue;
    else context[at.kind === "prose" ? "info" : "warn"](at, "mention-left", message);
    noted.add(at.path);
  }
  const places = [
    ...new Set(unknown.filter((at) => !context.isIgnored(at)).map((at) => describePlace(tree, at))),
  ];
  const more = places.length > LISTED ? `, and ${places.length - LISTED} more` : "";
  if (places.length > 0)
    context.warn(
      { path: "." },
      "unknown-references",
      `a key or a mapping comes from outside the tree's Jinja in these places. If that is \`${options.from}\`, change it there: ${places.slice(0, LISTED).join(", ")}${more}`,
    );
}

/** A twin that the tree does not define needs only a warning. */
export function reportTwins(
  context: Context,
  draft: Refactoring,
  { twins }: KeySearch,
  isMove: boolean,
): void {
  const { tree, options } = context;
  const [first] = twins;
  if (!first) return;
  const renamed = first.key.with(-1, keysOf(options).to.at(-1) ?? "");
  const [old, now] = [first.key, renamed].map((key) => key.join(options.delimiter ?? ":"));
  if (isMove || isKeyDefined(tree, first.key) || isKeyDefined(tree, renamed))
    for (const { at } of twins)
      draft.doubt(
        at,
        "shared-key",
        `this is \`${options.from}\`, and \`${old}\` too, which would then be missed. Check it`,
      );
  else
    context.warn(
      first.at,
      "twin-key",
      `this reads \`${old}\` too, which the tree does not define. If other pillar does, rename it there to \`${now}\``,
    );
}

export function reportCollisions(
  { options }: Context,
  draft: Refactoring,
  found: KeySearch,
  taken: KeySearch,
): void {
  const { from, to } = keysOf(options);
  const name = to.at(-1) ?? "";
  const isRename = from.slice(0, -1).join() === to.slice(0, -1).join();
  const beside = found.references.filter(({ map }) => isRename && map?.entries.has(name));
  const copied = taken.doubts.filter(({ cause }) => cause === "copied");
  for (const { at, step } of [...(taken.references.length > 0 ? taken.references : beside), ...copied])
    draft.doubt(
      at,
      "key-collision",
      `\`${options.to}\` is already ${step ? "read" : "defined"} here, so two keys would become one`,
    );
}

/** A move changes what the parents hold, and whether they are there. */
export function reportParents(
  { tree, options }: Context,
  draft: Refactoring,
  move: KeyMove,
  found: KeySearch,
  taken: KeySearch,
): void {
  for (const doubt of taken.doubts)
    if (doubt.cause !== "shared" && doubt.cause !== "copied" && !isDump(doubt))
      draft.doubt(doubt.at, ...explain(doubt, options.to));
  for (const at of parentUses(tree, move.store, move.kept, [move.from, move.to]))
    draft.doubt(
      at,
      "parent-changes",
      `this depends on which keys a parent of \`${options.from}\` or \`${options.to}\` has. Check that it still holds`,
    );
  for (const at of displacedDefaults(tree, move, found.references))
    draft.doubt(
      at,
      "parent-changes",
      `this takes a parent of \`${options.from}\` or \`${options.to}\` whole from one source, so the move may hide a default or bring one in. Merge at every depth here, or check the keys`,
    );
}

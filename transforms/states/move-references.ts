// What a move does to the includes, top files and `sls:` requisites that name either file.
import {
  closure,
  covers,
  type Edit,
  edit,
  fnmatch,
  groupBy,
  isFixed,
  isKnown,
  isRequisiteKeyword,
  isReverse,
  itemFinder,
  type SaltTree,
  siteKey,
  type Use,
  yamlString,
} from "salt-codemod/internal";
import type { Move } from "./move.ts";
import type { ReasonToSkip } from "./pieces.ts";

const doubt = ({ at }: Use, message: string): ReasonToSkip => ({
  at,
  code: "changed-reference",
  message,
  isDoubt: true,
});
const applies = ({ via }: Use): boolean => via === "include" || via === "top";

/** The references that name the other file, or will once it is there. */
function usesOfDestination({ index }: SaltTree, { name, path, to }: Move): Use[] {
  const fits = (use: Use): boolean =>
    use.kind === "sls" &&
    !use.inPillar &&
    isKnown(use.name) &&
    index.slsNames.namesOf(use).some((each) => fnmatch(name, each));
  const uses = to
    ? index.loadersOf(path).certain
    : index.renders.flatMap((render) => render.uses.filter(fits));
  return uses.filter(({ isDead }) => !isDead);
}

/** The edits that make `sls:` requisites go on meaning the moved states, and the references whose meaning would change. */
export function followMove(tree: SaltTree, move: Move): { edits: Edit[]; objections: ReasonToSkip[] } {
  const { index } = tree;
  const { from, name, path, to, moved, present, isUpward } = move;
  const old = index.loadersOf(from.path).certain.filter(({ isDead }) => !isDead);
  const others = usesOfDestination(tree, move);
  const pairs = (a: Use, b: Use): boolean => a.via === b.via && a.owner === b.owner && a.render === b.render;
  const gets = (use: Use, file: string): boolean =>
    use.matcher ? index.runs.gives(use.matcher, file) : index.runs.includes(use.render.path, file);
  const objections: ReasonToSkip[] = [];

  for (const use of others) {
    if (applies(use) ? !gets(use, from.path) : !old.some((each) => pairs(each, use)))
      objections.push(
        doubt(use, `this \`${use.via}\` names ${name}, and would take in the moved states too`),
      );
  }
  /** Whether one file includes another in every branch, directly or not. */
  const always = (includer: string, file: string): boolean =>
    closure([includer], (each) => {
      const includes = index.isRead(each)
        ? index.loads.renderer.of(each).uses.filter(({ via, isDead }) => via === "include" && !isDead)
        : [];
      const ways = includes.flatMap((use) =>
        isFixed(tree, use) ? index.filesOf(use).certain.map((found) => ({ found, use })) : [],
      );
      return [...groupBy(ways, ({ found }) => found)].flatMap(([found, own]) =>
        covers(own.flatMap(({ use }) => use.node?.context ?? [])) ? found : [],
      );
    }).has(file);
  const [first] = to ? index.loads.renderer.of(path).roots.filter(({ isDead }) => !isDead) : [];
  if (first && !isUpward && !always(from.path, path))
    objections.push({
      at: present[0] ?? first,
      code: "changed-reference",
      message: `whatever applies ${from.path} would get the rest of ${name} too`,
      isDoubt: true,
    });
  if (first && isUpward && !always(path, from.path))
    objections.push({
      at: first,
      code: "changed-reference",
      message: `${name} includes ${from.path} in only some Jinja branches, and would have the moved states in all`,
      isDoubt: true,
    });

  const itemOf = itemFinder(tree);
  const edits = new Map<string, Edit>();
  const isNeverEmpty = covers([...moved, ...present].map(({ context }) => context));
  for (const use of old.filter((each) => applies(each) || !others.some((other) => pairs(each, other)))) {
    const { via, owner } = use;
    if (applies(use) || via === "invocation") {
      if (isUpward && (via === "invocation" || !gets(use, path)))
        objections.push(doubt(use, `this \`${via}\` would no longer bring in the moved states`));
    } else if (via === "exclude")
      objections.push(doubt(use, "this `exclude` would no longer cover the moved states"));
    else if (isRequisiteKeyword(via)) {
      const found = itemOf(use);
      const isAlone = index
        .usesIn(use.path)
        .every((copy) => copy.start !== use.start || copy.name.text === use.name.text);
      const loses = `this \`${via}\` would no longer cover the moved states`;
      if (
        !found ||
        !isAlone ||
        found.list.isPrinted ||
        !owner ||
        [from.path, path].includes(owner.render.path)
      )
        objections.push(doubt(use, loses));
      else if (present.length > 0)
        objections.push(doubt(use, `${loses}, and one on ${name} would cover others too`));
      else if (!isNeverEmpty && !isReverse(via))
        objections.push(
          doubt(
            use,
            `${loses} before Salt 3008, and one on ${name} would fail where Jinja leaves that with no state`,
          ),
        );
      else {
        const { list, item } = found;
        const made = edit.addItem(list.node, `sls: ${yamlString(name)}`, { beside: item });
        edits.set(siteKey(item), list.call.intending(made, via));
      }
    }
  }
  return { edits: [...edits.values()], objections };
}

import {
  couldMatch,
  couldPrint,
  edit,
  identityOf,
  isForward,
  isGlob,
  isGlobUse,
  isKnown,
  isRequisiteKeyword,
  isWithin,
  matchesAll,
  type NameValue,
  patternOf,
  type ReferenceRewrite,
  type State,
  scalarAt,
  siteKey,
  type Use,
  yamlString,
} from "salt-codemod/internal";
import { keepsName, type Rename, renamedOf } from "./rename.ts";

/** The references that must follow the ID, each with the other copies that renders make of its place. */
export function referenceRewrites(rename: Rename): ReferenceRewrite[] {
  const { from, to, tree, draft } = rename;
  const { index } = tree;
  const added = new Set<string>();
  const spelt = index.states.usesSpelling(from);
  const following = new Set(spelt.filter((use) => follows(use, rename, added)));
  for (const use of spelt) draft.coverUse(use);
  for (const use of index.states.looseUses) if (!use.isDead) weigh(use, rename);
  const places = new Set([...following].map(siteKey));
  return [...new Set([...following].map(({ path }) => path))]
    .flatMap((path) => index.usesIn(path).filter((use) => places.has(siteKey(use))))
    .map((use) => ({ ...use, newValue: following.has(use) ? to : use.name.text }));
}

/** Whether the requisites at a place still find their states by name, as `user: {{ user }}` does. One with `_in` may not. */
export function findsByName(at: NameValue, rename: Rename): boolean {
  const uses = rename.tree.index.usesIn(at.path).filter((use) => isWithin(at, use.at));
  return (
    uses.length > 0 &&
    uses.every(
      ({ via, module }) =>
        isForward(via) &&
        module !== undefined &&
        renamedOf(rename, module).every((state) => keepsName(state, rename.from)),
    )
  );
}

/** Whether a reference that spells the old ID is to spell the new one. `added` has the places that got a second item. */
function follows(use: Use, rename: Rename, added: Set<string>): boolean {
  const { from, to, tree, draft, renamed } = rename;
  const meant = tree.index.definitionsOf(use).certain;
  const ours = meant.filter((state) => renamed.has(state));
  if (ours.length === 0) return false;
  const others = meant.filter((state) => !renamed.has(state));
  const rival = others.find(({ id, inExtend }) => id?.canBe(from) && !inExtend);
  if (rival) {
    draft.doubt(
      use,
      "ambiguous-reference",
      `this was left, since it may mean the \`${from}\` of ${rival.path}. Check it, or rename both with --all`,
    );
    return false;
  }
  if (!isRequisiteKeyword(use.via)) return true;
  // As in `service: {{ map.service }}` beside `name: {{ map.service }}`, which is the ID only by chance.
  const isByName = ({ names }: State): boolean =>
    names.some((name) => name.known === undefined && isAlike(name, use.at));
  if (ours.every(isByName)) return false;
  if (isGlob(to))
    draft.refuse(
      use,
      "bad-id",
      `Salt would take \`${to}\` for a glob in this requisite. Choose an ID without \`*\`, \`?\` or \`[\``,
    );
  return !matchesAll(use.via) || followsBesideNamesakes(use, ours, others, rename, added);
}

const isAlike = (a: NameValue, b: NameValue): boolean =>
  a.texts.map(identityOf).join() === b.texts.map(identityOf).join();

/** A requisite also names the states whose `name` is the old ID, and must go on naming them. */
function followsBesideNamesakes(
  use: Use,
  ours: readonly State[],
  others: readonly State[],
  rename: Rename,
  added: Set<string>,
): boolean {
  const { from, to, tree, draft, renamed } = rename;
  const { states, runs } = tree.index;
  const namesakes = states
    .withName(from)
    .filter(
      (state) =>
        !renamed.has(state) &&
        !state.id?.canBe(from) &&
        (!use.module || !state.module || state.module === use.module),
    );
  const [namesake] = namesakes;
  if (!namesake) return true;
  const together = namesakes.filter((state) => others.includes(state));
  if (ours.every((state) => keepsName(state, from))) return together.length === 0;
  const isAlways = together.some(
    ({ render }) =>
      runs.includes(use.render.path, render.path) || ours.some((state) => state.render === render),
  );
  const site = isAlways && use.at.known === from ? scalarAt(tree.document(use.path), use.start) : undefined;
  const item = site?.node.kind === "item" ? site.node : site?.node.parents[0];
  const [list] = item?.kind === "item" ? item.parents : [];
  if (item && list && use.owner) {
    const intent = {
      kind: "arguments",
      id: patternOf(use.owner.id?.texts[0] ?? { text: "\0" }),
      function: use.owner.function ?? "",
      names: [use.via],
    } as const;
    const made = edit.addItem(list, `${use.module ? `${use.module}: ` : ""}${yamlString(to)}`, {
      beside: item,
    });
    if (!added.has(siteKey(use)) && added.add(siteKey(use))) draft.add(edit.intending(made, intent));
    return false;
  }
  const message = `this also names the state in ${namesake.path} whose name is \`${from}\`, wherever both are applied. If they are, list that one too`;
  draft.doubt(use, "also-by-name", message);
  return true;
}

/** Weighs a glob, or a reference that is known only in part. Neither is ever rewritten. */
function weigh(use: Use, rename: Rename): void {
  const { from, to, tree, draft } = rename;
  const pattern = patternOf(use.name);
  const states = renamedOf(rename, use.via === "extend" ? undefined : use.module);
  if (isGlobUse(use)) {
    const isNamedAnyway = ({ names }: State): boolean =>
      isKnown(use.name) &&
      (names.length > 0 ? names.flatMap(({ known }) => known ?? []) : [from]).some((name) =>
        couldMatch(pattern, name),
      );
    const [before, after] = [from, to].map((id) => couldMatch(pattern, id));
    if (before === after || states.every(isNamedAnyway)) return;
    const message = `\`${use.at.source}\` ${isKnown(use.name) ? "matches" : "could match"} \`${before ? from : to}\` but not \`${before ? to : from}\`, so the rename changes what it names. Check it`;
    draft.doubt(use, "matches-change", message);
    return;
  }
  const takesNames = isRequisiteKeyword(use.via) || use.via === "extend";
  if (!couldPrint(pattern, from) || states.every((state) => takesNames && keepsName(state, from))) return;
  // One that is worked out just as another state's ID or name is means that state.
  if (
    tree.index
      .definitionsOf(use)
      .certain.every(
        (state) => rename.renamed.has(state) && !keepsName(state, from) && state.id?.known === undefined,
      )
  )
    draft.weigh(use, from);
}

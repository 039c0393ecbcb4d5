import { References, type SaltTree, type StateNames } from "salt-codemod/transform";
import { callTo } from "./mentions.ts";
import { perTree } from "./per-tree.ts";
import { PhraseIndex } from "./phrase-index.ts";
import { fromCalls } from "./referrers.ts";

/** The names of the states, in the whole tree, whose source mentions something. */
export function statesMentioning(tree: SaltTree, mention: RegExp): PhraseIndex<StateNames> {
  const index = new PhraseIndex<StateNames>();
  for (const names of fromCalls(tree, mention, (call, references) =>
    call.inExtend ? [] : [references.namesOf(call)],
  ))
    index.add([...names.ids, ...names.names], names);
  return index;
}

/** Works something out once for each module of a tree. No module stands for all of them. */
function perModule<T>(
  compute: (tree: SaltTree, module: string | undefined) => T,
): (tree: SaltTree, module: string | undefined) => T {
  const knownIn = perTree(() => new Map<string | undefined, T>());
  return (tree, module) => {
    const known = knownIn(tree);
    const value = known.get(module) ?? compute(tree, module);
    known.set(module, value);
    return value;
  };
}

/** Matches at least the states that could be of a module. */
function mentionOf(module: string | undefined): RegExp {
  if (module === undefined || !/^\w+$/.test(module)) return /^/;
  return new RegExp(String.raw`${callTo(module).source}|\n +["']?\{\{[^{}]*\}\}\.\w+["']?:`);
}

/** At least the states that could be of one module, or all of them. */
export const declaredIn = perModule((tree, module) => statesMentioning(tree, mentionOf(module)));

const MENTIONS_PRINTED_NAME = /(?:^|name: )["']?\{\{[^{}\n]*\}\}["']?:?\r?$/m;

/** Whether a state of a module has an ID or name that could be anything, and so may meet any requisite on it. */
export const hasAnyName = perModule((tree, module): boolean => {
  const mention = mentionOf(module);
  const isOpen = (state: StateNames): boolean =>
    (module === undefined || state.module === module) &&
    [...state.ids, ...state.names].some(({ patterns }) =>
      patterns.some((parts) => parts.length > 1 && parts.join("") === ""),
    );
  return tree
    .search(MENTIONS_PRINTED_NAME)
    .some(
      (path) =>
        mention.test(tree.read(path)) &&
        tree.holdsStates(path) &&
        tree.tryDocument(path, (document) =>
          document
            .callsMentioning(mention)
            .some((call) => !call.inExtend && isOpen(References.of(document, tree).namesOf(call))),
        ),
    );
});

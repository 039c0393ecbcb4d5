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

const byModule = perTree(() => new Map<string | undefined, PhraseIndex<StateNames>>());

/** At least the states that could be of one module, or all of them. */
export function declaredIn(tree: SaltTree, module: string | undefined): PhraseIndex<StateNames> {
  const known = byModule(tree);
  const isWord = module !== undefined && /^\w+$/.test(module);
  const mention = isWord
    ? new RegExp(String.raw`${callTo(module).source}|\}\}\.\w+["']?:(?<=\n +["']?\{\{[^{}]*\}\}\.\w+["']?:)`)
    : /^/;
  const index = known.get(module) ?? statesMentioning(tree, mention);
  known.set(module, index);
  return index;
}

const PRINTED = String.raw`["']?\{\{[^{}\n]*\}\}["']?`;
const WHOLLY_PRINTED = new RegExp(
  String.raw`^${PRINTED}:\s+(\w+)\.|^ +(\w+)\.\w+:\s+- name: ${PRINTED}\r?$`,
  "gm",
);

/** Modules that have a state whose ID or name could be anything, so that every requisite on them may be met. */
export function modulesWithAnyName(tree: SaltTree): string[] {
  const open = new Set<string>();
  const mention = new RegExp(WHOLLY_PRINTED.source, "m");
  for (const path of tree.search(mention)) {
    const modules = [...tree.read(path).matchAll(WHOLLY_PRINTED)].map(
      ([, byId, byName]) => byId ?? byName ?? "",
    );
    if (modules.every((module) => open.has(module)) || !tree.holdsStates(path)) continue;
    tree.tryDocument(path, (document) => {
      for (const call of document.callsMentioning(mention)) {
        const { module, ids, names } = References.of(document, tree).namesOf(call);
        const patterns = [...ids, ...names].flatMap((phrase) => phrase.patterns);
        if (
          module &&
          /^\w+$/.test(module) &&
          !call.inExtend &&
          patterns.some((parts) => parts.length > 1 && parts.join("") === "")
        )
          open.add(module);
      }
    });
  }
  return [...open];
}

import {
  clue,
  couldName,
  knownStates,
  type Phrase,
  perTree,
  References,
  type SaltTree,
  type StateCall,
} from "salt-codemod/internal";
import { PhraseIndex } from "./phrase-index.ts";

/** A requisite or `extend`, anywhere in the tree. It is plain data. */
export interface Referrer {
  readonly keyword: string;
  readonly module: string | undefined;
  readonly target: Phrase;
}

/** Makes a look-up of the requisites with these keywords, and the `extend`s, that could name a call. */
export function referrersBy(...keywords: readonly string[]): (call: StateCall, tree: SaltTree) => Referrer[] {
  const indexOf = perTree((tree) => {
    const index = new PhraseIndex<Referrer>();
    const states = knownStates(tree, tree.search(clue.key("extend", ...keywords)));
    for (const { inExtend, module, ids, requisites } of states) {
      for (const target of inExtend ? ids : []) index.add([target], { keyword: "extend", module, target });
      for (const each of requisites) if (keywords.includes(each.keyword)) index.add([each.target], each);
    }
    return index;
  });
  return (call, tree) => {
    const names = References.of(call.document, tree).namesOf(call);
    const sls = tree.slsNameOf(call.path) ?? "";
    const file = { path: call.path, start: 0, text: sls, patterns: [[sls]], value: sls };
    const candidates = new Set(indexOf(tree).candidates([...names.ids, ...names.names, file]));
    return [...candidates].filter(({ module, target }) =>
      module === "sls"
        ? couldName({ module: undefined, target }, { module, ids: [file], names: [] })
        : couldName({ module, target }, names),
    );
  };
}

const sharers = referrersBy("use", "use_in");

/** Why a call's arguments may not be the ones written under it alone, or may be copied to another. */
export function argumentSharing(call: StateCall, tree: SaltTree): string | undefined {
  if (call.inExtend) return "it extends another state";
  if (call.parent) return argumentSharing(call.parent, tree);
  const own = ["use", "use_in"].find((keyword) => call.has(keyword));
  if (own) return `it has \`${own}\``;
  if (call.hiddenArguments.length > 0) return "Jinja or an alias gives it arguments that cannot be seen";
  const [referrer] = sharers(call, tree);
  return referrer && reachedBy(referrer);
}

export function reachedBy({ keyword, target }: Referrer): string {
  return `\`${keyword}\` in ${target.path} could reach it, as \`${target.text}\``;
}

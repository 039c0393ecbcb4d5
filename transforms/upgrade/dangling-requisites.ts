import {
  couldName,
  defineTransform,
  type Phrase,
  type SaltTree,
  type StateNames,
} from "salt-codemod/transform";
import { PhraseIndex } from "./phrase-index.ts";
import { referencesOf } from "./referrers.ts";

/** The `_in` forms, `listen` and `use` find their targets by looser rules, which 3008 did not change. */
const FORWARD = /^(?:require|watch|onchanges|onfail|prereq)(?:_any|_all)?$/;

interface Need {
  readonly keyword: string;
  readonly module: string | undefined;
  readonly target: Phrase;
}

interface State {
  readonly names: StateNames | undefined;
  readonly needs: readonly Need[];
}

export default defineTransform({
  name: "dangling-requisites",
  summary: "Report requisites whose target does not exist",
  description:
    "Before 3008, a requisite with no target failed its own state. On 3008 it is a compile error, and " +
    "nothing runs. This rule warns of a target that no state in the tree could be, whatever Jinja prints.",
  limits: [
    "It does not check that the target is part of the same run: a state anywhere in the tree counts.",
    "It is quiet about a file that includes an SLS from outside the tree.",
    "3008 also runs requisites in the order of their definitions, and not of the list. That is not reported.",
  ],
  since: "3008",
  plan(_, { tree, isTarget, warn }) {
    const states = tree.paths
      .filter((path) => path.endsWith(".sls") || /\.(?:jinja2?|j2)$/.test(path))
      .flatMap((path) => statesIn(path, tree));
    const declared = new PhraseIndex<StateNames>();
    for (const { names } of states) if (names) declared.add([...names.ids, ...names.names], names);
    for (const { names, needs } of states) {
      for (const need of needs) {
        if (!isTarget(need.target.path) || isMet(need, names, declared, tree) || mayBeElsewhere(need, tree))
          continue;
        const written = `${need.module ? `${need.module}: ` : ""}${need.target.text}`;
        const message = `\`${need.keyword}\` names \`${written}\`, which nothing else in this tree defines. On 3008 that stops the whole run: mend it or remove it`;
        warn(need.target, "dangling-requisite", message);
      }
    }
  },
});

function statesIn(path: string, tree: SaltTree): State[] {
  if (!tree.holdsStates(path)) return [];
  const states = tree.tryDocument(path, (document) => {
    const references = referencesOf(document, tree);
    return document.calls.map((call) => ({
      names: references.namesOf(call),
      needs: references
        .requisitesOf(call)
        .filter(({ keyword }) => FORWARD.test(keyword))
        .map(({ keyword, module, target }) => ({ keyword, module, target })),
    }));
  });
  return states ?? [];
}

function isMet(
  need: Need,
  own: StateNames | undefined,
  declared: PhraseIndex<StateNames>,
  tree: SaltTree,
): boolean {
  const { path, value } = need.target;
  if (value === undefined) return true;
  if (need.module === "sls") {
    const isNearby = tree.slsNameOf(path)?.split(".")[0] === value.split(".")[0];
    return !isNearby || /[*?[]/.test(value) || tree.resolveSls(path, value) !== undefined;
  }
  for (const names of declared.candidates([need.target])) {
    const naming = couldName(need, names);
    if (naming && (names !== own || !naming.isCertain || names.names.length > 1)) return true;
  }
  return false;
}

function mayBeElsewhere({ module, target }: Need, tree: SaltTree): boolean {
  if (module === "sls") return false;
  const { includes } = referencesOf(tree.document(target.path), tree);
  return includes.some(({ sls }) => sls.value !== undefined && !tree.resolveSls(target.path, sls.value));
}

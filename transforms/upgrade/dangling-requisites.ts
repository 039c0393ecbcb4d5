import {
  clue,
  couldName,
  defineTransform,
  isGlob,
  type KnownState,
  knownStates,
  perTree,
  References,
  type SaltTree,
} from "salt-codemod/internal";
import { byNames, type PhraseIndex } from "./phrase-index.ts";

type Requisite = KnownState["requisites"][number];

/** The `_in` forms, `listen` and `use` find their targets by looser rules, which 3008 did not change. */
const FORWARD = /^(?:require|watch|onchanges|onfail|prereq)(?:_any|_all)?$/;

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
    const paths = tree.paths.filter((path) => tree.holdsStates(path) && isTarget(path));
    for (const state of knownStates(tree, paths)) {
      for (const requisite of state.requisites) {
        const { keyword, module, target } = requisite;
        if (!FORWARD.test(keyword) || !isDangling(requisite, state, tree)) continue;
        const written = `${module ? `${module}: ` : ""}${target.text}`;
        const message = `\`${keyword}\` names \`${written}\`, which nothing else in this tree defines. On 3008 that stops the whole run: mend it or remove it`;
        warn(target, "dangling-requisite", message);
      }
    }
  },
});

const indexesOf = perTree(() => new Map<string | undefined, PhraseIndex<KnownState>>());

/** The states that could be of one module, or all of them. */
function declaredIn(tree: SaltTree, module: string | undefined): PhraseIndex<KnownState> {
  const indexes = indexesOf(tree);
  const couldBe = (state: KnownState): boolean => !module || !state.module || state.module === module;
  const index = indexes.get(module) ?? byNames(everyState(tree).filter(couldBe));
  indexes.set(module, index);
  return index;
}

const everyState = perTree(knownStates);

function isDangling(requisite: Requisite, owner: KnownState, tree: SaltTree): boolean {
  const { module, target } = requisite;
  if (target.value === undefined) return false;
  if (module === "sls") return !isGlob(target.value) && isMissingSls(target.value, target.path, tree);
  // A state cannot meet its own requisite, unless Jinja or `names` makes several of it.
  const isSingle = owner.names.length <= 1 && owner.ids.every(({ text, value }) => text === value);
  for (const state of declaredIn(tree, module).candidates([target])) {
    const naming = couldName(requisite, state);
    if (naming && !(state === owner && isSingle && naming.isCertain)) return false;
  }
  if (isInUnreadState(target.value, tree)) return false;
  return References.of(tree.document(owner.path), tree).includes.every(
    ({ sls }) => sls.value === undefined || tree.resolveSls(owner.path, sls.value),
  );
}

/** Whether a text is written where states cannot be seen: in Python, or in a file or branch that is broken. */
function isInUnreadState(text: string, tree: SaltTree): boolean {
  const mention = clue.text(text);
  return tree
    .search(mention, (path) => path.endsWith(".sls"))
    .some(
      (path) =>
        tree.roleOf(path) === "other" ||
        tree.tryDocument(path, (document) => document.unseen(document.main, mention).length) !== 0,
    );
}

/** An SLS under another top-level name may come from another repository, and a build may make one from a template. */
function isMissingSls(name: string, from: string, tree: SaltTree): boolean {
  if (tree.slsNameOf(from)?.split(".")[0] !== name.split(".")[0] || tree.resolveSls(from, name)) return false;
  return !["in", "j2", "jinja"].some((suffix) =>
    tree.resolveFile(from, `${name.replaceAll(".", "/")}.sls.${suffix}`),
  );
}

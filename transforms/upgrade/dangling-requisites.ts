import { posix } from "node:path";
import {
  defineTransform,
  GAP,
  groupBy,
  isForward,
  isGlob,
  isKnown,
  isUnder,
  labelsOf,
  overlap,
  type PartialString,
  patternOf,
  prefilter,
  type SaltTree,
  type State,
  siteKey,
  type Use,
  widenGlob,
} from "salt-codemod/internal";

export default defineTransform({
  name: "dangling-requisites",
  summary: "Report requisites whose target does not exist",
  description:
    "Before 3008, a requisite with no target failed its own state. On 3008 it is a compile error, and " +
    "nothing runs. This rule warns of a target that no state in the tree could be, whatever Jinja prints.",
  limits: [
    "It does not check that the target is part of the same run: a state anywhere in the tree counts.",
    "It is quiet about an SLS that is applied together with one from outside the tree, or with one whose states cannot all be seen.",
    "It takes what pillar prints in an ID, a name or a target for unknown, since a minion may get other pillar than the tree's.",
    "3008 also runs requisites in the order of their definitions, and not of the list. That is not reported.",
  ],
  since: "3008",
  plan(_, { tree, index, isTarget, warn }) {
    // The `_in` forms, `listen` and `use` find their targets by looser rules, which 3008 did not change.
    const uses = index.renders
      .flatMap((render) => render.uses)
      .filter(({ via, path }) => isForward(via) && isTarget(path));
    // Where Jinja picks among several texts, the one that dangles may never be picked.
    const dangling = [...groupBy(uses, ({ at }) => at).values()].flatMap((texts) =>
      texts.every((use) => isDangling(use, tree)) ? texts.slice(0, 1) : [],
    );
    for (const use of new Map(
      dangling.map((each) => [`${siteKey(each)} ${each.name.text}`, each]),
    ).values()) {
      const type = use.kind === "sls" ? "sls" : use.module;
      const target = `${type ? `${type}: ` : ""}${use.name.text}`;
      const message = `\`${use.via}\` names \`${target}\`, which nothing else in this tree defines. On 3008 that stops the whole run: mend it or remove it`;
      warn(use, "dangling-requisite", message);
    }
  },
});

function isDangling(use: Use, tree: SaltTree): boolean {
  const { index } = tree;
  const { name, render } = use;
  if (!isKnown(name) || withoutPillar(name, tree) !== name.text) return false;
  // In `{% if x %}- pkg: {{ x }}`, an `x` that is empty is never printed.
  if (use.isDead && use.at.source !== name.text) return false;
  if (use.kind === "sls") return isMissingSls(use, tree);
  // A state cannot meet its own requisite, unless `names` makes several of it.
  const canMeet = (state: State): boolean => state !== use.owner || state.names.length > 1;
  const answer = index.definitionsOf(use);
  if (answer.certain.some(canMeet) || answer.possible.length > 0) return false;
  // The caller of a macro that nothing here calls is outside the tree.
  if (render.entry.macro !== undefined || index.runs.isInOpenRun(render.path, (path) => index.isRead(path)))
    return false;
  return (
    !index.renders.some(({ states }) =>
      states.some((state) => canMeet(state) && couldFit(state, use, tree)),
    ) && !isInUnreadState(name.text, tree)
  );
}

/** Whether a state would be the target in some other run, or under other pillar. */
function couldFit(state: State, { module, name }: Use, tree: SaltTree): boolean {
  if (module && state.module && state.module !== module) return false;
  if (state.inExtend) return false;
  const wanted = widenGlob([name.text]);
  return labelsOf(state).some(({ text }) => overlap(wanted, patternOf({ text: withoutPillar(text, tree) })));
}

/** A text with a gap for each piece that the tree's own pillar gives. */
function withoutPillar({ pieces }: PartialString, tree: SaltTree): string {
  return pieces
    .map(({ text, literal }) => (literal && tree.pillarRootOf(literal.path) !== undefined ? GAP : text))
    .join("");
}

/** Whether a text is written where states cannot be seen: in Python, or in a file or branch that is broken. */
function isInUnreadState(text: string, tree: SaltTree): boolean {
  const mention = prefilter.text(text);
  return tree
    .search(mention, (path) => path.endsWith(".sls"))
    .some(
      (path) =>
        tree.roleOf(path) === "other" ||
        tree.tryDocument(path, (document) => document.unseen(document.main, mention).length) !== 0,
    );
}

/** An SLS under another top-level name may come from another repository, and a build may make one from a template. */
function isMissingSls(use: Use, tree: SaltTree): boolean {
  const [from, name] = [use.render.path, use.name.text];
  const isOwn = tree.slsNameOf(from)?.split(".")[0] === name.split(".")[0];
  if (!isOwn || isGlob(name) || tree.index.filesOf(use).certain.length > 0) return false;
  const location = name.replaceAll(".", "/");
  const path = posix.join(tree.stateRootOf(from) ?? ".", location);
  return (
    !tree.unlisted.some(
      (link) => link === `${path}.sls` || isUnder(link, `${path}/init.sls`) || link === `${path}/init.sls`,
    ) && !["in", "j2", "jinja"].some((suffix) => tree.resolveFile(from, `${location}.sls.${suffix}`))
  );
}

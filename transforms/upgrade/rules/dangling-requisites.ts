import { defineTransform, findMistakes, isForward } from "salt-codemod/internal";

export default defineTransform({
  name: "dangling-requisites",
  summary: "Report requisites whose target does not exist",
  description:
    "Before 3008, a requisite with no target failed its own state. On 3008 it is a compile error, and " +
    "nothing runs. This rule gives the findings of `check` on the requisites that 3008 changed.",
  limits: [
    "It is quiet about an SLS that is applied together with one from outside the tree, or with one whose states cannot all be seen, unless the target is a near miss.",
    "It takes what pillar prints in an ID, a name or a target for unknown, since a minion may get other pillar than the tree's.",
    "3008 also runs requisites in the order of their definitions, and not of the list. That is not reported.",
  ],
  since: "3008",
  plan(_, { tree, isTarget, warn }) {
    // The `_in` forms, `listen` and `use` find their targets by looser rules, which 3008 did not change.
    const findings = findMistakes(
      tree,
      { external: tree.checkSettings.external, salt: "3008", select: ["missing-state", "missing-sls"] },
      ({ at, via }) => isForward(via) && isTarget(at.path),
    );
    for (const { at, message } of findings) warn(at, "dangling-requisite", message);
  },
});

import {
  defineTransform,
  describePlace,
  includeEdits,
  isOnlyLoaded,
  isOrchestration,
  isReaction,
  type Note,
  unmetByInclude,
} from "salt-codemod/internal";
import { slsNameFrom } from "./names.ts";
import { describeUse } from "./reports.ts";

export default defineTransform({
  name: "add-include",
  summary: "Make state files include an SLS, in every branch",
  description: `It edits each state file in the paths given, other than the SLS itself. A file that already includes it in every branch, by any spelling or by a glob, stays as it is.

The name joins the file's \`include\`. A sorted list of two or more stays sorted, and any other gets it at the end. It is written with leading dots where the list writes its neighbours so.

A file without the key gets one above its first state. Where the key is under an \`if\`, each other arm gets its own, so that no branch has two.`,
  example: {
    command: "salt-codemod apply add-include salt/web --sls ntp",
    before: "include:\n  - apt\n  - users\n\nnginx:\n  pkg.installed: []\n",
    after: "include:\n  - apt\n  - ntp\n  - users\n\nnginx:\n  pkg.installed: []\n",
  },
  limits: [
    "It refuses where a macro or a fragment prints the `include` key, or where a loop or several `if` blocks decide whether there is one.",
    "An item that only some branches have stays where it is. Salt reads an SLS once, however often it is named.",
    "It adds no key to a file whose top level is written in `{ }`, or is printed from data or by a file outside the tree.",
    "A change that would put two states with one ID in a run, or bring in a requisite without its target or a cycle of requisites, needs `--unsafe`. A cycle that takes several conditions at once, or Salt 3008, is a warning.",
    "Pillar files and reactions are not edited. An orchestration is, with a warning that the states will run on the master.",
  ],
  options: {
    sls: { type: "string", required: true, placeholder: "a.b", description: "The SLS to include" },
  },
  check: ({ sls }) => void slsNameFrom("--sls", sls),
  files: (path, tree) =>
    path.endsWith(".sls") &&
    ["state", "other"].includes(tree.roleOf(path)) &&
    tree.pillarRootOf(path) === undefined,
  file(document, { options, tree, change, info, warn }) {
    const { path } = document;
    const name = slsNameFrom("--sls", options.sls);
    if (tree.roleOf(path) === "other")
      return warn({ path }, "not-yaml", `this file is not YAML, and was left. Include ${name} by hand`);
    if (isOnlyLoaded(tree, path))
      return info({ path }, "not-applied", "this file is loaded by others, and nothing applies it as an SLS");
    const render = tree.index.loads.renderer.of(path);
    if (isReaction(render))
      return info({ path }, "not-applied", "this file is a reaction, and Salt's reactor takes no `include`");
    const included = tree.resolveSls(path, name);
    const unmet = included && unmetByInclude(tree, path, included);
    const lacking = included && tree.environmentLackingSls(path, name);
    const unsafe = unmet
      ? `at ${describePlace(tree, unmet)}, ${describeUse(unmet)} names what this file is applied without`
      : lacking && `the environment ${lacking} has this file, and no ${name}`;
    const message = `this is an orchestration, so the states of ${name} will run on the master`;
    const notes: Note[] =
      isOrchestration(render) && !(included && isOrchestration(tree.index.loads.renderer.of(included)))
        ? [{ at: { path }, severity: "warning", code: "runs-on-master", message }]
        : [];
    change(`include ${name}`, includeEdits(tree, document, [name]), { unsafe, notes });
  },
});

import { defineTransform, labelOf, prefilter, type StateCall, wholeCall } from "salt-codemod/internal";

const CHOOSERS = ["bin_env", "pip_bin"];

export default defineTransform({
  name: "pip-without-bin-env",
  summary: "Report pip states that install into Salt's own Python",
  description:
    "Since 3006, Salt's packages bring their own Python, and `pip.installed` without `bin_env` or `pip_bin` " +
    "installs into that one. It is right for a library that a Salt module needs, and wrong for anything else.",
  limits: ["It only reports: which Python is meant is for a person to say."],
  since: "3006",
  select: { function: "pip.installed" },
  prefilter: prefilter.call("pip"),
  file(document, { tree, warn }) {
    for (const call of document.selected.map((each) => wholeCall(each, tree))) {
      if (call.inExtend || mayChoose(call) || allEntriesMayChoose(call)) continue;
      if (CHOOSERS.some((name) => tree.index.arguments.inheritedBy(call, name).length > 0)) continue;
      const message = `${labelOf(call)} installs into Salt's own Python. Unless Salt itself needs the package, name another in \`bin_env\`, such as /usr/bin/pip3`;
      warn(call, "salt-python", message);
    }
  },
});

function mayChoose(call: StateCall): boolean {
  return [...CHOOSERS, "use"].some((name) => call.has(name)) || call.hiddenArguments.length > 0;
}

function allEntriesMayChoose(call: StateCall): boolean {
  const { namesEntries } = call;
  const hasBareName = call
    .args("names")
    .some(({ node }) => [node, ...node.items].some(({ scalars }) => scalars.length > 0));
  return namesEntries.length > 0 && !hasBareName && namesEntries.every(mayChoose);
}

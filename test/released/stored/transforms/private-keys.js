export const summary = "Keep the contents of private keys out of Salt's output";

export const options = {
  suffix: { type: "string", default: ".key", description: "How the name of a key ends" },
};

export default function (file, api, options) {
  const j = api.jscodeshift;
  return j(file.source)
    .find(j.StateArgument, { name: "name" })
    .filter((path) => path.node.value.endsWith(options.suffix))
    .closest(j.StateCall, { function: "file.managed" })
    .addArg("show_changes", "False")
    .toSource();
}

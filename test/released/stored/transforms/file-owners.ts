import { defineTransform, yamlString } from "salt-codemod/transform";

export default defineTransform({
  name: "file-owners",
  summary: "Give every managed file an owner",
  options: {
    user: { type: "string", default: "root", description: "The owner to give" },
  },
  select: { function: "file.managed" },
  file(document, { change, options }) {
    for (const call of document.selected) {
      if (call.has("user")) continue;
      change(`give ${call.id} to ${options.user}`, call.addArg("user", yamlString(options.user)));
    }
  },
});

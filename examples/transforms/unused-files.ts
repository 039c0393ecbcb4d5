import { defineTransform } from "salt-codemod/transform";

export default defineTransform({
  name: "unused-files",
  summary: "Report files under files/ that nothing loads",
  plan(_facts, { tree, index, isTarget, warn }) {
    for (const path of tree.paths.filter((each) => each.includes("/files/") && isTarget(each))) {
      const { certain, possible, complete } = index.loadersOf(path);
      if (complete && certain.length + possible.length === 0)
        warn({ path }, "unused-file", "no state or template loads this file");
    }
  },
});

import { daemonSettings, defineTransform, edit, intendingFile } from "salt-codemod/internal";

export default defineTransform({
  name: "use-superseded",
  summary: "Remove module.run from use_superseded",
  description: "Since 3005 Salt takes both styles of `module.run`, and this setting does nothing for it.",
  example: {
    command: "salt-codemod apply use-superseded",
    before: "master: salt.example.org\nuse_superseded:\n  - module.run\n",
    after: "master: salt.example.org\n",
  },
  limits: ["It keeps the setting if a template in the tree reads it."],
  since: "3005",
  plan(_, { tree, isTarget, change, info }) {
    const settings = daemonSettings(tree, "use_superseded").filter(({ path }) => isTarget(path));
    if (settings.length === 0) return;
    const [reader] = tree.search(/["'.]use_superseded\b(?!["']?:)/);
    for (const setting of settings) {
      const items = setting.items.filter(({ scalar }) => scalar?.literal === "module.run");
      if (items.length === 0) continue;
      if (reader) {
        info(
          setting,
          "setting-in-use",
          `Salt no longer needs \`use_superseded\` for module.run, but ${reader} reads it, so it stays`,
        );
        continue;
      }
      const removed = items.length === setting.children.length ? [setting] : items;
      change("remove module.run from use_superseded", removed.map(edit.remove).map(intendingFile));
    }
  },
});

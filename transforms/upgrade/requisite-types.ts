import { clue, defineTransform, edit, labelOf, References } from "salt-codemod/internal";

const MENTION = clue.all(
  clue.value(/(?!\[|\{\}|#)\S/, /\.[a-z_]+/),
  clue.key(/(?:require|watch|onchanges|onfail|prereq|listen|use)\w*/),
);

export default defineTransform({
  name: "requisite-types",
  summary: "Drop the function from a requisite's type",
  description:
    "A requisite names a state's module alone. With `pkg.installed: nginx` in one, nothing compiles.",
  example: {
    command: "salt-codemod apply requisite-types",
    before: "nginx:\n  service.running:\n    - require:\n      - pkg.installed: nginx\n",
    after: "nginx:\n  service.running:\n    - require:\n      - pkg: nginx\n",
  },
  mentions: MENTION,
  file(document, { tree, change }) {
    for (const call of document.callsMentioning(MENTION)) {
      for (const { argument, module, site } of References.of(document, tree).requisitesOf(call)) {
        const { key, name } = site.node;
        if (!key || !module || !name?.includes(".")) continue;
        const made = argument.own(edit.replaceText(site.node, key, name, module));
        change(`turn the requisite type ${name} into ${module} in ${labelOf(call)}`, made);
      }
    }
  },
});

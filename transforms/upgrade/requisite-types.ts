import {
  defineTransform,
  edit,
  isRequisiteKeyword,
  labelOf,
  prefilter,
  REQUISITE,
} from "salt-codemod/internal";

const MENTION = prefilter.all(prefilter.value(/(?!\[|\{\}|#)\S/, /\.[a-z_]+/), prefilter.key(REQUISITE));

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
  prefilter: MENTION,
  file(document, { change }) {
    for (const call of document.callsMentioning(MENTION).flatMap((each) => [each, ...each.namesEntries])) {
      for (const argument of call.args().filter(({ name }) => isRequisiteKeyword(name))) {
        for (const node of [argument.node, ...argument.node.items].flatMap(({ entries }) => entries)) {
          const { key, name = "", scalars } = node;
          const [module, dotted] = name.split(".");
          if (!key || !module || dotted === undefined || scalars.length === 0) continue;
          const made = argument.own(edit.replaceText(node, key, name, module));
          change(`turn the requisite type ${name} into ${module} in ${labelOf(call)}`, made);
        }
      }
    }
  },
});

import { type Argument, defineTransform, labelOf } from "salt-codemod/internal";
import { refusesToUncover } from "./names.ts";
import { argOption, checkItemOptions, selectorFrom, selectorOptions, valueOption } from "./options.ts";

export default defineTransform({
  name: "remove-item",
  summary: "Remove an item from a list argument",
  description:
    "Items are compared as YAML, so spacing and needless quotes do not count. An argument that has nothing else goes too.",
  example: {
    command: "salt-codemod apply remove-item --function '*' --arg require --value 'pkg: python2'",
    before: "app:\n  service.running:\n    - require:\n      - pkg: python2\n      - pkg: app\n",
    after: "app:\n  service.running:\n    - require:\n      - pkg: app\n",
  },
  limits: ["It refuses where the list would be empty in some branches and not in others."],
  options: { ...selectorOptions, arg: argOption, value: valueOption },
  check: checkItemOptions,
  select: (options) => selectorFrom(options, options.arg),
  file(document, { options: { arg, value }, change, warn, refuse }) {
    const isEmptied = (list: Argument): boolean =>
      list.is(value) || list.itemsEqualTo(value).length === list.node.children.length;
    for (const call of document.selected) {
      const keepsSome = call.parent?.args(arg).some((list) => !isEmptied(list));
      if (keepsSome && call.args(arg).some(isEmptied) && refusesToUncover(call, arg, { refuse })) continue;
      const edits = call.args(arg).flatMap((list) => {
        const doubtful = list.placeThatCouldPrint(value);
        if (doubtful)
          warn(
            doubtful,
            "templated-value",
            `Jinja could print that item here, in ${labelOf(call)}. Check it by hand`,
          );
        const items = list.itemsEqualTo(value);
        if (items.length > 0) return list.removeItems(items);
        return list.is(value) ? [list.remove()] : [];
      });
      change(`remove ${value.trim().split("\n")[0]} from ${arg} of ${labelOf(call)}`, edits);
    }
  },
});

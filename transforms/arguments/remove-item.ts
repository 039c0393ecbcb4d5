import {
  type Argument,
  couldHold,
  covers,
  defineTransform,
  describePlace,
  holdsOnly,
  isAppendedByExtend,
  labelOf,
  parseValue,
  printedItemsLike,
  type StateCall,
  siteKey,
  type TransformContext,
} from "salt-codemod/internal";
import {
  argOption,
  checkItemOptions,
  type SelectorValues,
  selectorFrom,
  selectorOptions,
  valueOption,
} from "../common/options.ts";
import { isPicked, leakOf, warnOfOverrides } from "./extended.ts";
import { replacesName } from "./name-lists.ts";
import { refusesToUncover } from "./names.ts";

type Context = TransformContext<SelectorValues & { readonly arg: string; readonly value: string }>;

const isEmptied = (list: Argument, value: string): boolean =>
  list.is(value) || list.consistsOf(list.itemsEqualTo(value));

/** Refuses where something else would stand in for a list that is left with no item. */
function refusesToEmpty(call: StateCall, context: Context): boolean {
  const {
    options: { arg, value },
    refuse,
  } = context;
  const lists = call.args(arg);
  const mayBeEmptied = (list: Argument): boolean => {
    const leaving = list.itemsEqualTo(value);
    const staying = [...list.items, ...list.node.holes].filter((item) => !leaving.includes(item));
    return (
      isEmptied(list, value) ||
      (staying.every((item) => list.node.children.includes(item)) &&
        !leaving.every((item) => covers(staying, item.context)))
    );
  };
  if (arg !== "names" && lists.some((list) => isEmptied(list, value)) && refusesToInherit(call, context))
    return true;
  const isUpgrade = call.function === "pkg.uptodate" && arg === "pkgs";
  if (!(isUpgrade || replacesName(call, arg)) || !lists.some(mayBeEmptied)) return false;
  const result = isUpgrade
    ? "every package would be upgraded"
    : `its ${call.has("name") ? "`name`" : "ID"} would stand in`;
  refuse(
    call,
    "last-name",
    `that is the last of the \`${arg}\` of ${labelOf(call)}, and ${result}. Remove the state instead`,
  );
  return true;
}

/** Refuses where a call that loses its list would get that of another. */
function refusesToInherit(call: StateCall, context: Context): boolean {
  const { options, tree, refuse } = context;
  const { arg, value } = options;
  if (call.parent?.args(arg).some((list) => !isEmptied(list, value)))
    return refusesToUncover(call, arg, context);
  const uncovered = (isAppendedByExtend(arg) ? [] : tree.index.arguments.inheritedBy(call, arg)).find(
    ({ via, from, node }) =>
      via !== "extend" && !(from && isPicked(from, context) && holdsOnly(node, parseValue(value))),
  );
  if (uncovered)
    refuse(
      call,
      "set-elsewhere",
      `without its own \`${arg}\`, ${labelOf(call)} would get that at ${describePlace(tree, uncovered)}. Give it \`[]\` with set-arg, if that is meant`,
    );
  return uncovered !== undefined;
}

/** Reports the places where Jinja prints the item, or could. */
function reportPrinted(list: Argument, { options: { value }, tree, warn, refuse }: Context): void {
  const label = labelOf(list.call);
  const written = new Set(list.itemsEqualTo(value).map(siteKey));
  const { certain, possible } = printedItemsLike(list, parseValue(value), tree);
  const [built] = certain.filter((item) => !written.has(siteKey(item)));
  const doubtful = list.placeThatCouldPrint(value) ?? possible.find((item) => !written.has(siteKey(item)));
  if (built)
    refuse(
      list,
      "templated-value",
      `Jinja builds that item for ${label}, at ${describePlace(tree, built)}. Remove it by hand`,
    );
  else if (doubtful)
    warn(doubtful, "templated-value", `Jinja could print that item here, in ${label}. Check it by hand`);
}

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
  limits: [
    "It refuses where the list would be empty in some branches and not in others.",
    "It refuses the last item of a list that takes the place of the state's name, such as `names` or `pkgs`, and of one that overrides another through `extend` or `use`.",
    "An item in a macro, a fragment or an aliased list is removed only if every state that gets it is selected.",
  ],
  options: { ...selectorOptions, arg: argOption, value: valueOption },
  check: checkItemOptions,
  select: (options) => selectorFrom(options, options.arg),
  file(document, context) {
    const { arg, value } = context.options;
    for (const call of document.selected) {
      if (refusesToEmpty(call, context)) continue;
      const vias = call.alwaysHas(arg) ? (["extend"] as const) : (["extend", "use", "base"] as const);
      warnOfOverrides(call, arg, vias, context, ({ node }) => couldHold(node, parseValue(value)));
      const edits = call.args(arg).flatMap((list) => {
        reportPrinted(list, context);
        const items = list.itemsEqualTo(value);
        if (items.length > 0) return list.removeItems(items);
        return list.is(value) ? [list.remove()] : [];
      });
      context.change(`remove ${value.trim().split("\n")[0]} from ${arg} of ${labelOf(call)}`, edits, {
        unsafe: leakOf(call, arg, context),
      });
    }
  },
});

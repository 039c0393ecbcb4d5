import {
  CONTEXT_ARGUMENTS,
  covers,
  defineTransform,
  isAppendedByExtend,
  isRequisiteKeyword,
  labelOf,
  maySkip,
  parseValue,
  printedItemsLike,
  UsageError,
} from "salt-codemod/internal";
import {
  argOption,
  checkItemOptions,
  selectorFrom,
  selectorOptions,
  valueOption,
} from "../common/options.ts";
import { keepsInherited, leakOf, leavesToBase, warnOfOverrides } from "./extended.ts";
import { hiddenArgumentNotes, refusesData, refusesTemplatedKey, warnOfSomeBranches } from "./hidden.ts";
import { replacesName } from "./name-lists.ts";
import { followsItsCall } from "./names.ts";
import { offerInclude } from "./needed-include.ts";
import { argumentItems, checkPosition, positioned, positionOptions } from "./position.ts";

export default defineTransform({
  name: "add-item",
  summary: "Append an item to a list argument, such as `require`",
  description: "It creates the list where it is missing, and never adds an item that the list has already.",
  example: {
    command: "salt-codemod apply add-item --function service.running --arg require --value 'file: conf'",
    before:
      "conf: file.exists\nnginx:\n  pkg.installed: []\n  service.running:\n    - require:\n      - pkg: nginx\n",
    after:
      "conf: file.exists\nnginx:\n  pkg.installed: []\n  service.running:\n    - require:\n      - pkg: nginx\n      - file: conf\n",
  },
  limits: [
    "Where only some Jinja branches have the list, it appends there and warns about the others.",
    "It refuses `context` and `defaults`, which are mappings. `set-key` adds to those.",
    "It refuses a list that one Jinja expression prints, and to start a list that takes the place of the state's name: `names`, `pkgs`, the `sources` of `pkg.installed`, and the like.",
    "An `extend` gets no new list that would replace its base's, nor a requisite that its base gets too.",
  ],
  options: {
    ...selectorOptions,
    arg: argOption,
    value: valueOption,
    ...positionOptions,
    include: {
      type: "boolean",
      description: "For a requisite: include the SLS that has its target, where the file does not",
    },
  },
  check(options) {
    checkItemOptions(options);
    checkPosition(options);
    if (options.include && !isRequisiteKeyword(options.arg))
      throw new UsageError("--include is for a requisite, such as --arg require");
  },
  select: (options) => selectorFrom(options),
  file(document, context) {
    const { arg, value, include } = context.options;
    const needs = include ? offerInclude(context, document, value) : [];
    for (const call of document.selected) {
      const isOverride = call.has(arg) && !isAppendedByExtend(arg);
      if (followsItsCall(call, arg) || (!isOverride && leavesToBase(call, arg, context))) continue;
      if (refusesTemplatedKey(call, arg, context) || refusesData(call, arg, context)) continue;
      if (CONTEXT_ARGUMENTS.includes(arg)) {
        context.refuse(
          call,
          "not-a-list",
          `Salt takes a mapping for \`${arg}\`, and no list. Add a key with set-key`,
        );
        continue;
      }
      warnOfOverrides(call, arg, ["extend"], context);
      const unsafe = leakOf(call, arg, context);
      const description = `add ${value.trim().split("\n")[0]} to ${arg} of ${labelOf(call)}`;
      if (!call.has(arg)) {
        if (call.parent?.has(arg)) {
          const message = `a list of its own would hide from ${labelOf(call)} the \`${arg}\` of its state. Edit it by hand`;
          context.refuse(call, "names-differ", message);
        } else if (
          arg === "names" ||
          (replacesName(call, arg) && context.tree.index.arguments.givenTo(call, arg).length === 0)
        ) {
          const message = `${labelOf(call)} has no \`${arg}\`, and a new list would take the place of its name. Write the list with set-arg`;
          context.refuse(call, "replaces-name", message);
        } else if (isAppendedByExtend(arg) || !keepsInherited(call, arg, context))
          context.change(
            description,
            positioned(call.addList(arg, value), argumentItems(call), context.options),
            {
              notes: hiddenArgumentNotes(call, arg),
              unsafe,
              needs,
            },
          );
        continue;
      }
      warnOfSomeBranches(call, arg, context);
      const lacking = call.args(arg).filter((list) => {
        const written = list.itemsEqualTo(value);
        const printed = printedItemsLike(list, parseValue(value), context.tree);
        const isPresent = written.length + printed.certain.length > 0;
        const own = written
          .filter((item) => list.node.items.includes(item) && !maySkip(item))
          .map((item) => item.context);
        if (isPresent && !printed.isAlways && !covers(own, list.node.context)) {
          context.warn(
            list,
            "some-branches",
            `${labelOf(call)} has that item in only some Jinja branches. Move it out of them by hand`,
          );
        }
        return !isPresent && !list.is(value);
      });
      context.change(
        description,
        lacking.map((list) => positioned(list.addItem(value), list.items, context.options)),
        { unsafe, needs },
      );
    }
  },
});

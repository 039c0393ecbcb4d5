import {
  defineTransform,
  describePlace,
  isAppendedByExtend,
  labelOf,
  type State,
  type StateCall,
  type TransformContext,
  UsageError,
} from "salt-codemod/internal";
import { argOption, checkOptions, selectorFrom, selectorOptions } from "../common/options.ts";
import { isPicked, leakOf, together } from "./extended.ts";
import { hiddenArgumentNotes, refusesData } from "./hidden.ts";
import { refusesToUncover } from "./names.ts";

/** The states that have an argument too, so that it overrides the call's or is overridden, through `extend` or `use`. */
function relativesWith(call: StateCall, name: string, { tree }: TransformContext): State[] {
  if (call.parent) return [];
  const model = tree.index.arguments;
  return [
    ...model.inheritedBy(call, name).flatMap(({ from }) => from ?? []),
    ...model.heirsOf(call, name).filter((heir) => heir.args(name).length > 0),
  ];
}

export default defineTransform({
  name: "rename-arg",
  summary: "Rename an argument, and keep its value",
  isCheckedAfter: true,
  example: {
    command: "salt-codemod apply rename-arg --function file.serialize --arg formatter --to serializer",
    before: "/etc/app.json:\n  file.serialize:\n    - formatter: json\n",
    after: "/etc/app.json:\n  file.serialize:\n    - serializer: json\n",
  },
  limits: [
    "It refuses a call that has the new name in the same Jinja branch, or from data, an `extend` or a `use`.",
    "States that override each other's argument, through `extend` or `use`, are renamed together or not at all.",
  ],
  options: { ...selectorOptions, arg: argOption, to: { ...argOption, description: "The new name" } },
  check(options) {
    checkOptions(options);
    if (options.to === options.arg) throw new UsageError("--to is the same as --arg");
  },
  select: (options) => selectorFrom(options, options.arg),
  file(document, context) {
    const {
      options: { arg, to },
      tree,
      change,
      refuse,
    } = context;
    // Salt joins such lists, so each can be renamed alone.
    const areJoined = isAppendedByExtend(arg) && isAppendedByExtend(to);
    for (const call of document.selected) {
      const renamed = call.args(arg);
      const taken = [call, call.parent ?? [], call.namesEntries]
        .flat()
        .flatMap((each) => each.args(to))
        .find((other) => renamed.some((argument) => argument.coexistsWith(other)));
      if (taken) {
        refuse(
          taken,
          "name-taken",
          `${labelOf(call)} has both \`${arg}\` and \`${to}\`. Remove the one that should go`,
        );
        continue;
      }
      if (call.parent && !document.selected.includes(call.parent) && refusesToUncover(call, arg, context))
        continue;
      if (refusesData(call, arg, context) || refusesData(call, to, context)) continue;
      const description = `rename ${arg} to ${to} in ${labelOf(call)}`;
      const [rival] = isAppendedByExtend(to) ? [] : relativesWith(call, to, context);
      const relatives = areJoined ? [] : relativesWith(call, arg, context);
      const left = relatives.find((state) => !isPicked(state, context));
      if (rival)
        refuse(
          call,
          "name-taken",
          `cannot ${description}: the state at ${describePlace(tree, rival)} has \`${to}\`, and one would override the other. Remove the one that should go`,
        );
      else if (left)
        refuse(
          call,
          "set-elsewhere",
          `cannot ${description}: it shares \`${arg}\` with the state at ${describePlace(tree, left)}, through \`extend\` or \`use\`. Select both`,
        );
      else
        change(
          description,
          renamed.map((argument) => argument.rename(to)),
          {
            ...together(call, relatives),
            notes: hiddenArgumentNotes(call, to),
            unsafe: leakOf(call, arg, context),
          },
        );
    }
  },
});

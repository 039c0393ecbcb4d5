import {
  defineTransform,
  describePlace,
  labelOf,
  type State,
  UsageError,
  unknownFunction,
} from "salt-codemod/internal";
import { checkOptions, selectorFrom, selectorOptions } from "../common/options.ts";
import { isPicked, together } from "./extended.ts";

export default defineTransform({
  name: "rename-function",
  summary: "Call another state function with the same arguments",
  isCheckedAfter: true,
  example: {
    command: "salt-codemod apply rename-function --function pkg.latest --to pkg.installed",
    before: "nginx:\n  pkg.latest:\n    - refresh: True\n",
    after: "nginx:\n  pkg.installed:\n    - refresh: True\n",
  },
  limits: [
    "Requisites name a state's module. A change of module that would leave one dangling is withheld, and the requisite is named.",
    "It refuses an ID that already has a function of the new module, since Salt allows only one.",
    "A state and its `extend`s are renamed together or not at all, where the `extend` names the old function or the module changes.",
  ],
  options: {
    ...selectorOptions,
    to: { type: "string", required: true, placeholder: "mod.fun", description: "The new function" },
  },
  check(options) {
    checkOptions(options);
    if (!/^[A-Za-z_]\w*\.[A-Za-z_]\w*$/.test(options.to))
      throw new UsageError(`--to takes module.function, not "${options.to}"`);
  },
  select: (options) => selectorFrom(options),
  file(document, context) {
    const {
      options: { to },
      tree,
      change,
      refuse,
      warn,
    } = context;
    const model = tree.index.arguments;
    const unknown = unknownFunction(tree, to);
    if (unknown) warn({ path: "." }, "unknown-function", unknown);
    const [module] = to.split(".");
    for (const call of document.selected.filter((each) => each.function !== to)) {
      const moves = call.module !== module;
      if (call.parent) {
        if (!document.selected.includes(call.parent))
          refuse(
            call,
            "names-differ",
            `${labelOf(call)} shares its function with the other \`names\`. Give it a state of its own`,
          );
        continue;
      }
      const isRival = (other: State): boolean =>
        other.module === module || (other.module !== call.module && isPicked(other, context));
      const rival =
        moves &&
        (call.neighbours.find(
          (other) => other.module === module || document.selected.some(({ start }) => start === other.start),
        ) ??
          model.neighboursOf(call).find(isRival));
      if (rival) {
        refuse(
          call,
          "name-taken",
          `${call.id} also calls ${rival.function ?? rival.module}, at ${describePlace(tree, rival)}, and one ID cannot call \`${module}\` twice. Give one of them another ID`,
        );
        continue;
      }
      // Within one module, an `extend` may name another function than its base, and then wins.
      const extensions = model.extensionsOf(call).filter((each) => moves || each.function === call.function);
      const bases = model
        .basesOf(call)
        .filter((base) => moves || (base.function === call.function && isPicked(base, context)));
      const relatives = [...extensions, ...bases];
      const left = relatives.find((state) => !isPicked(state, context));
      const description = `turn ${labelOf(call)} into ${to}`;
      if (left)
        refuse(
          call,
          "extended",
          `cannot ${description}: \`extend\` merges it with ${left.function ?? left.module} at ${describePlace(tree, left)}, which would stay as it is. Select both`,
        );
      else change(description, call.rename(to), together(call, relatives));
    }
  },
});

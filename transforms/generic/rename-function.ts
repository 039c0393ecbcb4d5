import { defineTransform, labelOf, UsageError, unknownFunction } from "salt-codemod/internal";
import { checkOptions, selectorFrom, selectorOptions } from "./options.ts";

export default defineTransform({
  name: "rename-function",
  summary: "Call another state function with the same arguments",
  example: {
    command: "salt-codemod apply rename-function --function pkg.latest --to pkg.installed",
    before: "nginx:\n  pkg.latest:\n    - refresh: True\n",
    after: "nginx:\n  pkg.installed:\n    - refresh: True\n",
  },
  limits: [
    "Requisites name a state's module. A change of module that would leave one dangling is withheld, and the requisite is named.",
    "It refuses an ID that already has a function of the new module, since Salt allows only one.",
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
  file(document, { options: { to }, tree, change, refuse, warn }) {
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
      const rival = call.neighbours.find(
        (other) => other.module === module || document.selected.some(({ start }) => start === other.start),
      );
      if (moves && rival) {
        refuse(
          call,
          "name-taken",
          `${call.id} also calls ${rival.function}, and one ID cannot call \`${module}\` twice. Give one of them another ID`,
        );
        continue;
      }
      change(`turn ${labelOf(call)} into ${to}`, call.rename(to));
    }
  },
});

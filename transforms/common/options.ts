import {
  requireSelection,
  type SelectorValues,
  selectorFrom,
  UsageError,
  valueProblem,
} from "salt-codemod/internal";

export { type SelectorValues, selectorFrom, selectorOptions } from "salt-codemod/internal";

export const argOption = {
  type: "string",
  required: true,
  placeholder: "NAME",
  description: "The argument's name",
} as const;

export const valueOption = {
  type: "string",
  required: true,
  placeholder: "YAML",
  description: "Any YAML. It may be several lines long, and may hold Jinja",
} as const;

export function checkOptions(
  options: SelectorValues & { readonly arg?: string; readonly value?: string; readonly to?: string },
): void {
  selectorFrom(options);
  requireSelection(options);
  for (const name of ["arg", "to"] as const)
    if (options[name] === "") throw new UsageError(`--${name} is empty`);
  const problem = options.value === undefined ? undefined : valueProblem(options.value);
  if (problem)
    throw new UsageError(`--value is not one YAML value: ${problem}. If it is text, put it in YAML quotes`);
}

export function checkItemOptions(options: SelectorValues & { readonly value: string }): void {
  checkOptions(options);
  if (/^\s*(?:-\s|-?$)/.test(options.value))
    throw new UsageError("--value takes one item without its dash, such as 'pkg: nginx'");
}

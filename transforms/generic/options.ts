import { type Selector, UsageError, valueProblem } from "salt-codemod/internal";

export const selectorOptions = {
  function: {
    type: "string",
    placeholder: "GLOB",
    description:
      "The state functions to edit, such as `file.managed`, `file.*` or `cmd.{run,wait}`. It may be left out beside `--id`",
  },
  id: { type: "string", placeholder: "GLOB", description: "Only states with a matching ID" },
  where: {
    type: "list",
    placeholder: "NAME=VALUE",
    description: "Only calls whose argument has this value, without quotes",
  },
} as const;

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

export interface SelectorValues {
  readonly function: string | undefined;
  readonly id: string | undefined;
  readonly where: readonly string[];
}

export function selectorFrom(options: SelectorValues, arg?: string): Selector {
  const where = options.where.map((condition) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(condition) ?? [];
    if (name === undefined) throw new UsageError(`--where takes NAME=VALUE, not "${condition}"`);
    return [name, value];
  });
  const repeated = where.find(([name], index) => where.findIndex(([other]) => other === name) < index);
  if (repeated)
    throw new UsageError(
      `--where names ${repeated[0]} twice, and a call must meet every --where. Run once for each value`,
    );
  return {
    function: options.function ?? "*",
    id: options.id,
    where: Object.fromEntries(where),
    arg,
    whole: true,
    inherited: true,
  };
}

export function checkOptions(
  options: SelectorValues & { readonly arg?: string; readonly value?: string; readonly to?: string },
): void {
  selectorFrom(options);
  if (options.function === undefined && options.id === undefined)
    throw new UsageError("--function or --id is required. For every state, pass --function '*'");
  if (options.function !== undefined && !/[.*]/.test(options.function)) {
    throw new UsageError(`--function takes module.function, or a glob such as "${options.function}.*"`);
  }
  for (const name of ["arg", "id", "to"] as const)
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

// The flags by which every command picks calls.
import type { Selector } from "../salt/selector.ts";
import { UsageError } from "./diagnostic.ts";

export const selectorOptions = {
  function: {
    type: "string",
    placeholder: "GLOB",
    description:
      "The state functions, such as `file.managed`, `file.*` or `cmd.{run,wait}`. It may be left out beside `--id`",
  },
  id: { type: "string", placeholder: "GLOB", description: "Only states with a matching ID" },
  exceptId: { type: "list", placeholder: "GLOB", description: "Leave out the states with a matching ID" },
  where: {
    type: "list",
    placeholder: "NAME=VALUE",
    description: "Only calls whose argument has this value, without quotes, or has it as an item",
  },
  whereLike: {
    type: "list",
    placeholder: "NAME=GLOB",
    description: "As `--where`, with a glob for the value",
  },
} as const;

export interface SelectorValues {
  readonly function: string | undefined;
  readonly id: string | undefined;
  readonly exceptId: readonly string[];
  readonly where: readonly string[];
  readonly whereLike: readonly string[];
}

function conditionsFrom(given: readonly string[], flag: string): Record<string, string> {
  const conditions = new Map<string, string>();
  for (const condition of given) {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(condition) ?? [];
    if (name === undefined) throw new UsageError(`${flag} takes NAME=VALUE, not "${condition}"`);
    if (conditions.has(name))
      throw new UsageError(
        `${flag} names ${name} twice, and a call must meet every ${flag}. Run once for each value`,
      );
    conditions.set(name, value);
  }
  return Object.fromEntries(conditions);
}

/** Throws a `UsageError` for flags that make no sense. */
export function selectorFrom(options: SelectorValues, arg?: string): Selector {
  if (options.id === "") throw new UsageError("--id is empty");
  if (options.function !== undefined && !/[.*]/.test(options.function))
    throw new UsageError(`--function takes module.function, or a glob such as "${options.function}.*"`);
  return {
    function: options.function ?? "*",
    id: options.id,
    exceptId: options.exceptId,
    where: conditionsFrom(options.where, "--where"),
    whereLike: conditionsFrom(options.whereLike, "--where-like"),
    arg,
    whole: true,
    inherited: true,
  };
}

/** A command that edits or lists whole calls does not take all of them unless it is told to. */
export function requireSelection(options: SelectorValues): void {
  if (options.function === undefined && options.id === undefined)
    throw new UsageError("--function or --id is required. For every state, pass --function '*'");
}

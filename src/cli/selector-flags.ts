import type { Command } from "commander";
import { type SelectorValues, selectorOptions } from "../transform/selector-options.ts";
import { describeOption } from "./transform-flags.ts";

export type SelectorFlags = Partial<SelectorValues> & { readonly arg?: string };

export const repeatable = (each: string, earlier: readonly string[] = []): string[] => [...earlier, each];

/** Gives a command the flags by which transforms pick calls. */
export function addSelectorFlags(command: Command): Command {
  for (const [name, declared] of Object.entries(selectorOptions))
    if (declared.type === "list") command.option(...describeOption(name, declared), repeatable);
    else command.option(...describeOption(name, declared));
  return command;
}

export function selectorValues(flags: SelectorFlags): SelectorValues & { readonly arg: string | undefined } {
  const { function: name, id, arg, exceptId = [], where = [], whereLike = [] } = flags;
  return { function: name, id, arg, exceptId, where, whereLike };
}

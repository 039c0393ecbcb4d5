import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { UsageError } from "../transform/diagnostic.ts";
import { flagOf, type OptionSpec } from "../transform/options.ts";
import type { Transform } from "../transform/transform.ts";

/** The values given on the command line, with paths counted from `cwd`. */
type GivenOptions = (cwd: string) => Record<string, unknown>;

/** How an option is typed, and what it does, for `--help` and `explain`. */
export function describeOption(name: string, declared: OptionSpec): [flag: string, help: string] {
  const { type, description, required, choices, placeholder, default: preset } = declared;
  const switchedOn = type === "boolean" && preset === true;
  const value =
    type === "boolean" ? "" : ` <${placeholder ?? (type === "number" || type === "path" ? type : "value")}>`;
  const shownPreset = type === "boolean" || preset === undefined ? "" : [preset].flat().join(", ");
  const notes = [
    required && "required",
    type === "list" && "repeatable",
    choices && `one of ${choices.join(", ")}`,
    shownPreset && `default: ${shownPreset}`,
    switchedOn && `on, unless ${negated(name)} is given`,
  ].filter(Boolean);
  return [`${flagOf(name)}${value}`, notes.length > 0 ? `${description} (${notes.join("; ")})` : description];
}

/** Makes flags of a transform's options. The planner checks their values, whichever way they arrive. */
export function addTransformFlags(command: Command, transform: Transform): GivenOptions {
  const given = new Map<string, unknown>();
  const declarations = transform.options ?? {};
  const isTaken = (flag: string): boolean =>
    flag === "--help" || command.options.some(({ long }) => long === flag);

  function add(option: Option, take: (text: string) => void): void {
    command.addOption(option.helpGroup(`Options of ${transform.name}:`).argParser(take));
  }

  for (const [name, declared] of Object.entries(declarations)) {
    if (isTaken(flagOf(name)) || isTaken(negated(name))) {
      throw new UsageError(
        `the option "${name}" of ${transform.name} clashes with one of apply's own: rename it`,
      );
    }
    add(new Option(...describeOption(name, declared)), (text) =>
      given.set(name, parse(declared, text, given.get(name))),
    );
    // The way to switch off what a default or the project file switches on.
    if (declared.type === "boolean") add(new Option(negated(name)).hideHelp(), () => given.set(name, false));
  }

  return (cwd) =>
    Object.fromEntries(
      [...given].map(([name, value]) => [
        name,
        declarations[name]?.type === "path" ? resolve(cwd, String(value)) : value,
      ]),
    );
}

function parse({ type }: OptionSpec, text: string, earlier: unknown): unknown {
  if (type === "boolean") return true;
  if (type === "list") return [earlier ?? [], text].flat();
  if (earlier !== undefined) throw new InvalidArgumentError("The option can be given only once.");
  if (type !== "number") return text;
  if (text.trim() === "" || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

function negated(name: string): string {
  return flagOf(name).replace("--", "--no-");
}

import { UsageError } from "./diagnostic.ts";

export interface OptionSpec {
  /** A `list` may be given many times. A `path` reaches the transform relative to the tree's root. */
  readonly type: "string" | "number" | "boolean" | "list" | "path";
  readonly description: string;
  readonly default?: string | number | boolean | readonly string[];
  readonly required?: boolean;
  readonly choices?: readonly string[];
  /** What `--help` calls the value. */
  readonly placeholder?: string;
}

export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

interface ValueOfType {
  string: string;
  path: string;
  number: number;
  boolean: boolean;
  list: readonly string[];
}

type IsAlwaysSet = { required: true } | { default: unknown } | { type: "boolean" | "list" };

export type OptionValues<Specs extends OptionSpecs> = {
  readonly [Name in keyof Specs]:
    | ValueOfType[Specs[Name]["type"]]
    | (Specs[Name] extends IsAlwaysSet ? never : undefined);
};

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Checks given options against their declarations, and fills in defaults. */
export function resolveOptions(
  transform: string,
  specs: OptionSpecs,
  given: Readonly<Record<string, unknown>>,
): OptionValues<OptionSpecs> {
  const unknown = Object.keys(given).find((name) => given[name] !== undefined && !Object.hasOwn(specs, name));
  if (unknown)
    throw new UsageError(
      `${transform} has no option ${flagOf(unknown)}; see \`salt-codemod explain ${transform}\``,
    );
  return Object.fromEntries(
    Object.entries(specs).map(([name, spec]) => [
      name,
      resolveOption(`${transform}: ${flagOf(name)}`, spec, given[name]),
    ]),
  );
}

/** `label` names the option in errors. */
export function resolveOption(
  label: string,
  spec: OptionSpec,
  given: unknown,
): ValueOfType[keyof ValueOfType] | undefined {
  const value = given ?? spec.default;
  if (value === undefined) {
    if (spec.required) throw new UsageError(`${label} is required: ${spec.description}`);
    return spec.type === "list" ? [] : spec.type === "boolean" ? false : undefined;
  }
  const text = (each: unknown): string => {
    if (typeof each !== "string" && typeof each !== "number")
      throw new UsageError(`${label} takes text; put its value in quotes`);
    if (spec.choices?.includes(String(each)) === false)
      throw new UsageError(`${label} must be one of ${spec.choices.join(", ")}, not "${each}"`);
    return String(each);
  };
  if (spec.type === "list") return [value].flat().map(text);
  if (spec.type === "boolean") {
    if (typeof value !== "boolean") throw new UsageError(`${label} takes true or false`);
    return value;
  }
  if (spec.type !== "number") return text(value);
  if (text(value).trim() === "" || !Number.isFinite(Number(value)))
    throw new UsageError(`${label} takes a number, not "${value}"`);
  return Number(value);
}

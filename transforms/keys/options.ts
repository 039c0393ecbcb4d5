import {
  checkLimits,
  limitOptions,
  type OptionValues,
  selectorOptions,
  UsageError,
  valueProblem,
} from "salt-codemod/internal";

export const keyOptions = {
  key: {
    type: "string",
    required: true,
    placeholder: "PATH",
    description: "Keys such as `a:b:c`, with `*` for one level and `**` for any number",
  },
  delimiter: {
    type: "string",
    default: ":",
    placeholder: "TEXT",
    description: "What separates the keys, for a path in which one has a colon",
  },
  was: { type: "string", placeholder: "YAML", description: "Only where the key has this value now" },
  ...selectorOptions,
  function: limitOptions.function,
} as const;

export type KeyValues = OptionValues<typeof keyOptions>;

export const partsOf = ({ key, delimiter }: KeyValues): string[] =>
  key.split(delimiter).filter((part, at, all) => part !== "**" || all[at - 1] !== "**");

export function splitKey(flag: string, key: string, delimiter: string): string[] {
  if (delimiter === "" || delimiter.includes("*"))
    throw new UsageError("--delimiter cannot be empty or hold `*`. Choose one that no key has, such as /");
  const parts = key.split(delimiter);
  if (parts.includes(""))
    throw new UsageError(
      `${flag} has an empty part. If a key holds "${delimiter}", choose another --delimiter`,
    );
  return parts;
}

export function checkKeyOptions(options: KeyValues & { readonly value?: string }): void {
  checkLimits({ ...options, arg: undefined });
  const parts = splitKey("--key", options.key, options.delimiter);
  if (parts.at(-1) === "**") throw new UsageError("--key cannot end in `**`. End it with a key, or with `*`");
  for (const name of ["value", "was"] as const) {
    const value = options[name];
    if (value?.trim() === "")
      throw new UsageError(`--${name} is empty. Write null, or "''" for an empty text`);
    const problem = value === undefined ? undefined : valueProblem(value);
    if (problem)
      throw new UsageError(
        `--${name} is not one YAML value: ${problem}. If it is text, put it in YAML quotes`,
      );
  }
}

export const PATHS =
  "A path starts at the top of a pillar or data file, a `load_yaml` block or a mapping in `set` or `do`, or with the " +
  "name of a state's argument, as in `context:port`. It may also start with the variable that a mapping is given to: " +
  "`web:port` is `port` in each row of `{% set web = salt['grains.filter_by']({...}) %}`. A pillar file that is " +
  "included under a `key` has that key first.\n\n" +
  "`*` stands for one key or list item, and `**` for any number of them. As in `pillar.get`, a number picks an item on the way to a key, " +
  "and a name finds the entries of the mappings in a list. `--was` compares values as Salt loads them, so `yes` is " +
  "`True`, and `80` is not `'80'`. `--function`, `--id` and `--where` keep it to those states.";

export const LIMITS = [
  "It edits keys where they are written. One that Jinja prints from data, or that an alias or `<<` brings, gets a warning.",
  "Only a path that starts with `**` leads into a macro, or a pillar file that is included under two keys.",
  "It refuses JSON, and a key under an anchor that an alias uses.",
  "Arguments themselves, requisites, top files and pillar's `include` are left to other transforms.",
  "`--verify` expects the change to pillar or to the argument, and reports what a changed map file does to states.",
];

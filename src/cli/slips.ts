// What to tell someone whose command line does not say what they meant.
import type { Command } from "commander";
import { nearestNames } from "../base/suggest.ts";
import { UsageError } from "../base/usage-error.ts";
import { visibleLines } from "../report/words.ts";
import { flagOf } from "../transform/options.ts";
import type { Transform } from "../transform/transform.ts";
import { paintFor, tell } from "./terminal.ts";

/** The switches that keep `apply` from writing, or from writing unchecked. */
const SAFEGUARDS = ["--dry-run", "-n", "--check", "--interactive", "-i", "--verify"];

/** Options for any text, where a flag may be meant: `replace --from --dry-run` edits a script. */
const FREE_TEXT = /<(?:TEXT|YAML|PATTERN|TEMPLATE|value)>$/;

/** An option that lacks its value takes the next word. With `$NEW` unset, `--to $NEW --dry-run` would write. */
export function guardSafeguards(command: Command, words: readonly string[]): void {
  for (let at = 0; at < words.length && words[at] !== "--"; at++) {
    const option = command.options.find(({ long, required }) => required && long === words[at]);
    if (!option) continue;
    const value = words[++at] ?? "";
    if (!SAFEGUARDS.includes(value)) continue;
    const joined = `${option.long}=${value}`;
    if (!FREE_TEXT.test(option.flags))
      throw new UsageError(`${option.flags} lacks its value. If ${value} is the value, write ${joined}`);
    const message = `${value} is taken as the value of ${option.long}, and not as a flag. If you mean that, write ${joined}`;
    tell(`${paintFor(process.stderr)("yellow", "warning:")} ${message}\n`);
  }
}

/** Adds advice to the parser's complaint about an option that `command` lacks, in place of the parser's guess. */
export function adviseOnUnknownOptions(
  command: Command,
  adviceFor?: (flag: string, guess: string | undefined) => string | undefined,
): void {
  command.configureOutput({
    outputError(message, write) {
      const [, complaint, flag = "", guess] =
        /^(error: unknown option '(.*)')\n(?:\(Did you mean (.*)\?\)\n)?$/s.exec(message) ?? [];
      const advice = complaint && (formatAdvice(command, flag) ?? adviceFor?.(flag, guess));
      write(visibleLines(advice ? `${complaint}\n${advice}\n` : message));
    },
  });
}

/** The options of a transform, for one who typed `flag`. A guess among those is better than a list. */
export function optionsAdvice(
  { name, options = {} }: Transform,
  flag: string,
  guess: string | undefined,
): string | undefined {
  const flags = Object.keys(options).map(flagOf);
  if (flags.length === 0 || (guess && (flags.includes(guess) || nearestNames(flag, [guess]).length > 0)))
    return undefined;
  return `The options of ${name} are ${flags.join(", ")}.`;
}

function formatAdvice(command: Command, flag: string): string | undefined {
  const formats = command.options.find(({ long }) => long === "--format")?.argChoices;
  const format = formats?.find((each) => flag === `--${each}`);
  return format && `Did you mean --format ${format}?`;
}

/** The transforms that a name which is none of them stands for: all of `rename`, or `move-sls` for `rename-sls`. */
export function kinOf(typed: string, transforms: readonly string[]): string[] {
  const plain = (name: string): string => name.replace(/^move\b/, "rename");
  return transforms.filter((name) => `${plain(name)}-`.startsWith(`${plain(typed)}-`));
}

import { nearestNames } from "../base/suggest.ts";
import { CODES, type Explanation, isCode } from "../check/codes.ts";
import { indented, paintFor, section, table } from "./terminal.ts";

/** The rule that `name` misspells, if it cannot be a file's. */
export function ruleNear(name: string): string | undefined {
  return /^[\w-]+$/.test(name) ? nearestNames(name, Object.keys(CODES), 2)[0] : undefined;
}

/** The text for `check`, or for one of its rules. There is none for any other name. */
export function explainCheck(name: string): string | undefined {
  if (name === "check")
    return section(
      "The rules of check",
      table(
        Object.entries(CODES).map(([code, { summary }]) => [code, summary]),
        "  ",
      ),
    );
  if (!isCode(name)) return undefined;
  const { summary, description, example }: Explanation = CODES[name];
  return [
    `${paintFor(process.stdout)("bold", name)}: ${summary}\n`,
    `${description.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")}\n`,
    ...Object.entries(example?.beside ?? {}).map(([path, text]) => section(`Given ${path}`, indented(text))),
    section("Wrong", indented(example?.wrong)),
    section("Right", indented(example?.right)),
  ]
    .filter(Boolean)
    .join("\n");
}

import type { Command } from "commander";
import { UsageError } from "../base/usage-error.ts";
import { visibleLines } from "../report/words.ts";
import type { Step } from "../run/planner.ts";
import { flagOf } from "../transform/options.ts";
import type { Transform } from "../transform/transform.ts";
import { loadFor } from "./load.ts";
import { indented, paintFor, print, section, table } from "./terminal.ts";
import { describeOption } from "./transform-flags.ts";

export function registerExplain(program: Command): void {
  program
    .command("explain")
    .description("describe a transform or a rule of check, with an example")
    .argument(
      "<name>",
      "a built-in transform, the file of a transform or a recipe, check, or one of its rules",
    )
    .action(async (name: string) => {
      const { explainCheck, ruleNear } = await import("./explain-check.ts");
      const rules = explainCheck(name);
      if (rules) return print(rules);
      const { recipe, steps } = await loadFor(program, name).catch((error: unknown) => {
        const rule = ruleNear(name);
        throw rule
          ? new UsageError(`there is no transform or rule named ${name}. Did you mean ${rule}?`)
          : error;
      });
      const title = recipe
        ? [`${visibleLines([recipe.name, recipe.description?.trim()].filter(Boolean).join(": "))}\n`]
        : [];
      const parts = steps.map((step, index) => (recipe ? outline(step, index) : explanation(step.transform)));
      print([...title, ...parts].join("\n"));
    });
}

function outline({ transform, summary = transform.summary, options = {} }: Step, index: number): string {
  const flags = Object.entries(options).map(([name, value]) => [flagOf(name), [value].flat().join(", ")]);
  return `${index + 1}. ${visibleLines(`${transform.name}: ${summary}`)}\n${table(flags, "   ")}`;
}

function explanation({
  name,
  summary,
  description,
  options = {},
  example,
  limits = [],
  rules = [],
}: Transform): string {
  const paint = paintFor(process.stdout);
  const flags = Object.entries(options).map(([option, declared]) => describeOption(option, declared));
  return [
    `${paint("bold", visibleLines(name))}: ${visibleLines(summary)}\n`,
    description && `${visibleLines(description.trim())}\n`,
    section("Options", table(flags, "  ")),
    section(
      "Rules",
      table(
        rules.map((rule) => [rule.name, rule.summary]),
        "  ",
      ),
    ),
    section("Example", indented(example?.command)),
    section("Before", indented(example?.before)),
    section("After", indented(example?.after)),
    section("Limits", indented(limits.map((limit) => `- ${limit}`).join("\n"))),
  ]
    .filter(Boolean)
    .join("\n");
}

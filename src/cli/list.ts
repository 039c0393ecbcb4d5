import type { Command } from "commander";
import { printableJson } from "../report/words.ts";
import { formatOption } from "./options.ts";
import { print, table, tell } from "./terminal.ts";

export function registerList(program: Command): void {
  program.command("list").description("list the built-in transforms").addOption(formatOption()).action(run);
}

async function run({ format }: { format: string }): Promise<void> {
  const { builtIns } = await import("../../transforms/index.ts");
  const all = await Promise.all(Object.values(builtIns).map((load) => load()));
  const parts = new Set(all.flatMap(({ rules = [] }) => rules.map(({ name }) => name)));
  const transforms = all
    .filter(({ name }) => !parts.has(name))
    .map(({ name, summary, rules = [] }) => ({
      name,
      summary,
      rules: rules.map((rule) => ({ name: rule.name, summary: rule.summary })),
    }));
  if (format === "json") return print(printableJson({ version: 1, transforms }, 2));
  const rows = transforms.flatMap(({ name, summary, rules }) => [
    [name, summary],
    ...rules.map((rule) => [`  ${rule.name}`, rule.summary]),
  ]);
  print(table(rows));
  tell("\n`salt-codemod explain <name>` gives a transform's options, an example and its limits.\n");
}

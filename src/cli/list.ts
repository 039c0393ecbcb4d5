import type { Command } from "commander";
import { printableJson } from "../report/words.ts";
import type { Transform } from "../transform/transform.ts";
import { formatOption } from "./options.ts";
import { print, section, table, tell } from "./terminal.ts";

export function registerList(program: Command): void {
  program
    .command("list")
    .description("list the built-in transforms, and their rules")
    .addOption(formatOption())
    .action(run);
}

async function run({ format }: { format: string }): Promise<void> {
  const groups = await (await import("../../transforms/index.ts")).groupedBuiltIns();
  const all = groups.flatMap(({ transforms }) => transforms);
  const brief = ({ name, summary }: Transform): { name: string; summary: string } => ({ name, summary });
  if (format === "json") {
    const transforms = all.map((transform) => ({
      ...brief(transform),
      rules: (transform.rules ?? []).map(brief),
    }));
    return print(printableJson({ version: 1, transforms }, 2));
  }
  const width = Math.max(...all.map(({ name }) => name.length));
  const rowsOf = (some: readonly Transform[]): string[][] =>
    some.map(({ name, summary }) => [name.padEnd(width), summary]);
  const sections = [
    ...groups.map(({ title, transforms }) => section(`${title}:`, table(rowsOf(transforms)))),
    ...all.map(({ name, rules = [] }) =>
      section(`Rules of ${name}, for --only and --skip:`, table(rowsOf(rules), "  ")),
    ),
  ];
  print(sections.filter(Boolean).join("\n"));
  tell(
    "\nRun one with `salt-codemod apply <name>`. `salt-codemod explain <name>` gives its options, an example and its limits.\n",
  );
}

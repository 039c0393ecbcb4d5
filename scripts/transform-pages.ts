// The generated pages of docs/, from the same definitions that `explain` prints.
import { CODES, type Explanation } from "../src/check/codes.ts";
import { describeOption } from "../src/cli/transform-flags.ts";
import type { OptionSpecs } from "../src/transform/options.ts";
import type { Transform } from "../src/transform/transform.ts";
import { groupedBuiltIns } from "../transforms/index.ts";

const NOTICE = "<!-- Generated from the definitions in transforms/ by `npm run docs`. Edit those. -->";

type Block = string | false | undefined;

const blocks = (...parts: Block[]): string => parts.filter(Boolean).join("\n\n");
const page = (...parts: Block[]): string => `${blocks(NOTICE, ...parts)}\n`;

/** A line that was written for the terminal: its code spans stay, and nothing else is markup. */
const prose = (text: string): string =>
  text.replace(/`[^`]*`|[\\*<[]|\b_+|_+\b/g, (match) =>
    match.startsWith("`") ? match : match.replace(/./g, "\\$&"),
  );

const fenced = (language: string, text: string): string =>
  `\`\`\`${language}\n${text.replace(/\n$/, "")}\n\`\`\``;

function table(header: string[], rows: string[][]): Block {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length > 0 && [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

/** A table of names and summaries. A name is a link if it has a target. */
function summaries(
  title: string,
  transforms: readonly Transform[],
  targetOf: (transform: Transform) => Block,
): Block {
  const rows = transforms.map((transform) => {
    const [name, target] = [`\`${transform.name}\``, targetOf(transform)];
    return [target ? `[${name}](${target})` : name, prose(transform.summary)];
  });
  return table([title, "Does"], rows);
}

/** All that a definition says. A rule leaves out the options that it has from its parent. */
function explanation(
  transform: Transform,
  heading: (title: string) => string,
  inherited: OptionSpecs = {},
): string {
  const { summary, since, description, options = {}, example, limits = [] } = transform;
  const section = (title: string, body: Block): Block => body && blocks(heading(title), body);
  const flags = Object.entries(options)
    .filter(([name]) => !(name in inherited))
    .map(([name, declared]) => describeOption(name, declared))
    .map(([flag, help]) => [`\`${flag}\``, prose(help)]);
  return blocks(
    `${prose(summary)}.${since ? ` Applies from Salt ${since}.` : ""}`,
    section(
      "Example",
      example &&
        blocks(
          fenced("sh", example.command),
          "Before:",
          fenced("sls", example.before),
          "After:",
          fenced("sls", example.after),
        ),
    ),
    section("What it does", description?.trim()),
    section("Options", table(["Option", "Does"], flags)),
    section("Limits", limits.map((limit) => `- ${prose(limit)}`).join("\n")),
  );
}

function transformPage(transform: Transform): string {
  const { name, options, rules = [] } = transform;
  // A section that held only the summary would repeat the table.
  const detailed = rules.filter((rule) => rule.description ?? rule.example ?? rule.limits);
  return page(
    `# ${name}`,
    explanation(transform, (title) => `## ${title}`),
    rules.length > 0 && "## Rules",
    summaries("Rule", rules, (rule) => detailed.includes(rule) && `#${rule.name}`),
    ...detailed.flatMap((rule) => [
      `### ${rule.name}`,
      explanation(rule, (title) => `#### ${title}`, options),
    ]),
  );
}

/** docs/check-rules.md. */
export function rulesPage(): string {
  const rules: [string, Explanation][] = Object.entries(CODES);
  const sample = (title: string, text: string): string => blocks(title, fenced("sls", text));
  const sections = rules.flatMap(([code, { summary, description, example }]) => [
    `## ${code}`,
    `${summary}. ${description}`,
    ...Object.entries(example?.beside ?? {}).map(([path, text]) => sample(`Given \`${path}\`:`, text)),
    example && blocks(sample("Wrong:", example.wrong), sample("Right:", example.right)),
  ]);
  return `${blocks(
    "<!-- Generated from src/check/codes.ts by `npm run docs`. Edit that. -->",
    "# The rules of check",
    "[`salt-codemod check`](check.md) reports these. `salt-codemod explain <rule>` describes one in the terminal.",
    table(
      ["Rule", "Finds"],
      rules.map(([code, { summary }]) => [`[\`${code}\`](#${code})`, summary]),
    ),
    ...sections,
  )}\n`;
}

/** The text of each page, by its file name. */
export async function transformPages(): Promise<Record<string, string>> {
  const groups = await groupedBuiltIns();
  const transforms = groups.flatMap((group) => group.transforms);
  const index = page(
    "# Transforms",
    "Run one with [`salt-codemod apply <name>`](../cli.md#apply). `salt-codemod explain <name>` describes it in the terminal.",
    ...groups.flatMap((group) => [
      `## ${group.title}`,
      summaries("Transform", group.transforms, ({ name }) => `${name}.md`),
    ]),
  );
  return Object.fromEntries([
    ["README.md", index],
    ...transforms.map((transform) => [`${transform.name}.md`, transformPage(transform)]),
  ]);
}

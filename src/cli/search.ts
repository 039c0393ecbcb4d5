import type { Command } from "commander";
import { addReportOptions, formatOption, type TreeFlags } from "./options.ts";
import { addSelectorFlags, repeatable, type SelectorFlags } from "./selector-flags.ts";

export interface SearchFlags extends TreeFlags, SelectorFlags {
  readonly capture?: readonly string[];
  readonly format: string;
}

const EXAMPLES = `
In a pattern, $X is one node, $$$X any number, and $_ or $$$ the same without a name. \\$ is a dollar sign.
Put -- before a pattern that starts with a dash.

Examples:
  salt-codemod search 'salt.pillar.get($$$A)'
  salt-codemod search '{% if $C %}$$$BODY{% endif %}' salt/web --capture C=grains
  salt-codemod search '$ID: {cmd.run: [{name: "systemctl restart $S"}, $$$]}' --format json`;

export function registerSearch(program: Command): void {
  const search = program
    .command("search")
    .description("list the Jinja or YAML that matches a pattern, with its captures")
    .argument("<pattern>", "an expression, a tag, a block, or an entry or item of YAML")
    .argument("[paths...]", "the files and folders to search (default: .)")
    .option(
      "--capture <name=regex>",
      "only where the text of this capture has a match (repeatable)",
      repeatable,
    )
    .option("--arg <name>", "only in the value of this argument")
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES);
  addReportOptions(addSelectorFlags(search)).action(
    async (pattern: string, paths: string[], flags: SearchFlags) => {
      const { printMatches } = await import("./survey.ts");
      await printMatches(pattern, paths, flags);
    },
  );
}

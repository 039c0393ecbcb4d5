import { type Command, Option } from "commander";
import { addReportOptions, type TreeFlags } from "./options.ts";

export interface GraphFlags extends TreeFlags {
  readonly kind: "includes" | "requisites";
  readonly sls?: string;
  readonly pillar?: boolean;
  readonly format: "mermaid" | "dot";
}

const EXAMPLES = `
Examples:
  salt-codemod graph --sls web
  salt-codemod graph salt/web --kind requisites --format dot | dot -Tsvg > web.svg`;

export function registerGraph(program: Command): void {
  const graph = program
    .command("graph")
    .description("draw includes or requisites as Mermaid or DOT, with cycles marked")
    .argument("[paths...]", "the files and folders whose references are drawn (default: .)")
    .addOption(
      new Option("--kind <kind>", "what to draw").choices(["includes", "requisites"]).default("includes"),
    )
    .option("--sls <a.b>", "draw only what is around this SLS")
    .option("--pillar", "draw the includes of the pillar tree")
    .addOption(
      new Option("--format <format>", "the drawing on standard output")
        .choices(["mermaid", "dot"])
        .default("mermaid"),
    )
    .addHelpText("after", EXAMPLES);
  addReportOptions(graph).action(async (paths: string[], flags: GraphFlags) => {
    const { printGraph } = await import("./inquiry.ts");
    await printGraph(paths, flags);
  });
}

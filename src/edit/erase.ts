import type { YamlTemplate } from "../document/template.ts";
import type { Span, TemplateNode } from "../jinja/ast.ts";
import { withTrimmedSpace } from "./jinja.ts";
import { isLineStart, ownLines, skipSpacesBack } from "./lines.ts";
import type { Placement } from "./operation.ts";

const printsNothing = (node: TemplateNode): boolean =>
  node.type === "Scope"
    ? /^(?:macro|set|load_\w+)$/.test(node.tag.name)
    : ["Set", "Do", "Import", "Comment"].includes(node.type);

/** Removes a run of tags and blocks, with the lines that this empties. In YAML, those that print nothing leave its data as it was. */
export function eraseNodes(file: YamlTemplate, nodes: readonly TemplateNode[], isYaml: boolean): Placement {
  const { source } = file;
  const span = { start: nodes[0]?.start ?? 0, end: nodes.at(-1)?.end ?? 0 };
  const lines = ownLines(source, span);
  const lineStart = skipSpacesBack(source, span.start);
  const breakBefore = source.lastIndexOf("\n", lineStart) - Number(source[lineStart - 2] === "\r");
  const ways: (Span | false | undefined)[] = [
    lines,
    // Where the tag after it trims the line break, the one before has to go.
    lines && lineStart > 1 && isLineStart(source, lineStart) && { start: breakBefore, end: span.end },
    span,
    withTrimmedSpace(file, span),
  ];
  const isSilent = nodes.every((node) => node.type === "Text" || printsNothing(node));
  const proof = isYaml && isSilent ? "data" : "text";
  const attempts = ways.flatMap((way) =>
    way ? ({ proof, keepsYaml: isYaml, splices: [{ ...way, text: "" }], effects: [] } as const) : [],
  );
  return { kind: "placement", attempts };
}

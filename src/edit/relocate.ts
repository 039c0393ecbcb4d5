import type { YamlNode } from "../document/node.ts";
import { ungrouped } from "../jinja/walk.ts";
import { extentOf } from "./lines.ts";
import { tagsIn } from "./replace.ts";

/** Filters that print several lines, laid out for one column. */
const LAYS_OUT = /^(?:indent|yaml|json|tojson)$/;

/**
 * An entry or item as YAML at column 0, to be written somewhere else.
 * Absent where that could lose a comment or change what Jinja prints.
 */
export function portableYaml(node: YamlNode): string | undefined {
  const { source } = node.file;
  const { end } = extentOf(node);
  const lineEnd = source.indexOf("\n", end);
  return /(?:\s|\{)#/.test(source.slice(end, lineEnd < 0 ? undefined : lineEnd))
    ? undefined
    : unindentedYaml(node);
}

/** As `portableYaml`, for a caller that sees to the comment after the last line. */
export function unindentedYaml(node: YamlNode): string | undefined {
  const { source } = node.file;
  const extent = extentOf(node);
  const isFixed = tagsIn(node, extent).some(({ kind, open, close, expressions }) => {
    const printed = expressions[0] && ungrouped(expressions[0]);
    const isLaidOut = printed?.type === "Filter" && LAYS_OUT.test(printed.name) && printed.args.length > 0;
    return kind !== "output" || open === "-" || close === "-" || isLaidOut;
  });
  if (isFixed || node.descendants().some(({ kind }) => kind === "hole")) return undefined;
  const margin = new RegExp(String.raw`\r?\n {0,${node.column}}`, "g");
  return source.slice(extent.start, extent.end).replace(margin, "\n").trimEnd();
}

import type { Scalar } from "../document/node.ts";
import type { Expression, Span } from "../jinja/ast.ts";
import { jinjaString } from "../jinja/quote.ts";
import { namesIn, ungrouped } from "../jinja/walk.ts";
import { SERIALIZERS } from "./serializers.ts";

/** Filters that only quote a value for YAML, which the loader undoes. */
const QUOTING_FILTERS = new Set([...SERIALIZERS, "quote"]);
const BINDS_TIGHTLY = new Set(["Name", "Literal", "Attribute", "Item", "Call", "Filter", "Group"]);

/**
 * Jinja code for the text that a scalar loads to, which a filter can follow. It means the same anywhere
 * in `scope`. Absent where blocks shape the scalar, or one of its variables changes in `scope`.
 */
export function jinjaCodeOf(scalar: Scalar, scope: Span): string | undefined {
  const { file, parts, style, expression } = scalar;
  const variables = parts?.flatMap((part) => (typeof part === "string" ? [] : namesIn(part))) ?? [];
  const span = { start: Math.min(scalar.start, scope.start), end: scope.end };
  if (!parts || variables.some((name) => file.bindings.writersOf(name, span).length > 0)) return undefined;
  const codeOf = (part: string | Expression): string => {
    if (typeof part === "string") return jinjaString(part);
    const code = file.source.slice(part.start, part.end).replace(/\s*\n\s*/g, " ");
    return BINDS_TIGHTLY.has(part.type) ? code : `(${code})`;
  };
  const sole = style === "plain" && expression ? ungrouped(expression) : undefined;
  if (sole?.type === "Filter" && sole.operand && QUOTING_FILTERS.has(sole.name)) return codeOf(sole.operand);
  return parts.length > 1 ? `(${parts.map(codeOf).join(" ~ ")})` : codeOf(parts[0] ?? "");
}

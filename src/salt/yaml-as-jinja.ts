import type { Scalar, YamlNode } from "../document/node.ts";
import { jinjaString } from "../jinja/quote.ts";
import { unaliased } from "./anchors.ts";
import { plainScalarType } from "./scalars.ts";
import { TYPED_SERIALIZERS } from "./serializers.ts";
import { isTrue } from "./settings.ts";

function numberCode(text: string, isFloat: boolean): string {
  const digits = text.replace(/^[-+]|_/g, "");
  const sign = text.startsWith("-") ? "-" : "";
  if (/^\d+$/.test(digits)) return sign + digits.replace(/^0+(?=\d)/, "");
  const value = digits.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  return sign + (isFloat && Number.isInteger(value) ? value.toFixed(1) : String(value));
}

function scalarCode({ literal, style, parts, file }: Scalar): string | undefined {
  if (literal !== undefined) {
    const type = style === "plain" ? plainScalarType(literal) : "string";
    if (type === "string") return jinjaString(literal);
    if (type === "boolean") return isTrue(literal) ? "True" : "False";
    return type === "null" ? "None" : numberCode(literal, type === "float");
  }
  const [only, second] = parts ?? [];
  if (typeof only === "object" && second === undefined) {
    if (style !== "plain") return `(${file.textOf(only)}) | string`;
    const isSerialized = only.type === "Filter" && TYPED_SERIALIZERS.has(only.name);
    return file.textOf((isSerialized && only.operand) || only);
  }
  return parts
    ?.map((part) => {
      if (typeof part === "string") return jinjaString(part);
      return /^(?:Name|Attribute|Item|Call)$/.test(part.type) ? file.textOf(part) : `(${file.textOf(part)})`;
    })
    .join(" ~ ");
}

/** A Jinja expression for what Salt loads a node's value as: `[a, yes]` gives `['a', True]`. Absent if blocks or tags shape it. */
export function valueAsJinja(written: YamlNode, isOutermost = true): string | undefined {
  const node = isOutermost ? unaliased(written) : written;
  const { children, scalar } = node;
  if (node.occurrences[0].syntax.tag) return undefined;
  if (scalar) return scalar.context === node.context ? scalarCode(scalar) : undefined;
  if (node.scalars.length > 0) return undefined;
  if (children.length === 0 && !node.flow) return "None";
  const codes = children.map((child) => {
    if (child.kind === "hole" || child.context !== node.context) return undefined;
    const value = valueAsJinja(child, false);
    const key = child.key ? scalarCode(child.key)?.concat(": ") : "";
    return key === undefined || value === undefined ? undefined : key + value;
  });
  if (codes.includes(undefined)) return undefined;
  return node.isMapping ? `{${codes.join(", ")}}` : `[${codes.join(", ")}]`;
}

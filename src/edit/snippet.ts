import type { Scalar, YamlNode } from "../document/node.ts";
import { YamlTemplate } from "../document/template.ts";
import { SourceError } from "../jinja/source.ts";
import { ungrouped } from "../jinja/walk.ts";
import { indented } from "./lines.ts";
import { yamlString } from "./quote.ts";
import type { Style } from "./style.ts";

const parsed = new Map<string, YamlTemplate>();

/** YAML text on its own. One run writes the same few snippets thousands of times. */
function parseSnippet(yaml: string): YamlTemplate {
  if (parsed.size > 500) parsed.clear();
  const file = parsed.get(yaml) ?? new YamlTemplate("", `${yaml}\n`, {});
  parsed.set(yaml, file);
  return file;
}

/** A value as a user may type it, with plain line ends and no indentation common to all its lines. */
function tidied(value: string): string {
  if (!value.includes("\n")) return value.trim();
  const lines = value.replaceAll("\r\n", "\n").replace(/^ *\n/, "").trimEnd().split("\n");
  const margin = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(margin)).join("\n");
}

/** Whether a value is a list or mapping that must start on a line of its own. */
function blockKindOf(value: string): YamlNode["kind"] | undefined {
  if (/^(?:[[|>]|\{[^{%#])/.test(value) || !/[:-]/.test(value)) return undefined;
  return parseSnippet(value)
    .roots()
    .find((node) => node.kind !== "hole" && !node.inFlow)?.kind;
}

/** Puts the later lines of a scalar or flow collection under its key, unless they are indented already. */
function hanging(value: string): string {
  return /\n[^ \n]/.test(value) ? indented(value, 2) : value;
}

/** `key: value` at column 0. `afterDash` says that it will follow a dash, where lists are indented differently. */
export function entrySnippet(key: string, value: string, style: Style, afterDash: boolean): string {
  const text = tidied(value);
  const kind = blockKindOf(text);
  if (!kind) return text ? `${key}: ${hanging(text)}` : `${key}:`;
  const listStep = afterDash ? style.nestedList : style.list;
  return `${key}:${indented(`\n${text}`, kind === "item" ? listStep : afterDash ? 2 : style.mapping)}`;
}

const USUAL_STYLE: Style = { mapping: 2, list: 2, nestedList: 2 };

/** `key: value` at column 0, with a list or mapping indented under its key. */
export function yamlEntry(key: string, value: string): string {
  return entrySnippet(yamlString(key), value, USUAL_STYLE, false);
}

/** `- value` at column 0. */
export function itemSnippet(value: string): string {
  const text = tidied(value);
  return `- ${blockKindOf(text) ? indented(text, 2) : hanging(text)}`;
}

/** Why text is not one YAML value in every Jinja branch, if it is not. */
export function valueProblem(value: string): string | undefined {
  if (latest?.value !== value) latest = { value, problem: findProblem(value) };
  return latest.problem;
}

let latest: { value: string; problem: string | undefined } | undefined;

function findProblem(value: string): string | undefined {
  try {
    const file = parseSnippet(yamlEntry("key", value));
    if (file.template.legacyIntegers.length > 0) return "Jinja does not allow an integer with a leading zero";
    return file.unseen()[0]?.reason ?? (file.roots().length > 1 ? "it is more than one value" : undefined);
  } catch (error) {
    if (error instanceof SourceError) return error.message;
    throw error;
  }
}

/** A value as the one item of a list, to be compared with others. */
export function parseValue(value: string): YamlNode {
  return parseSnippet(itemSnippet(value)).roots()[0] as YamlNode;
}

/** Filters whose output is one YAML value wherever it stands. */
const ONE_VALUE_FILTERS = new Set(["json", "tojson", "yaml_dquote", "yaml_squote", "yaml_encode"]);

/** Entries or items written for `[ ]` or `{ }`. Absent where Jinja could print a comma or a bracket. */
export function flowText(yaml: string): string | undefined {
  const file = parseSnippet(yaml);
  return file.outline.forks.size === 0 ? flowList(file.roots()) : undefined;
}

function flowList(nodes: readonly YamlNode[]): string | undefined {
  const parts = nodes.map((node) => {
    const value = node.kind === "hole" ? undefined : flowValue(node);
    const key = node.key ? flowScalar(node.key)?.concat(": ") : "";
    return key === undefined || value === undefined ? undefined : key + value;
  });
  return parts.includes(undefined) ? undefined : parts.join(", ");
}

function flowValue(node: YamlNode): string | undefined {
  if (node.scalar) return flowScalar(node.scalar);
  if (node.children.length === 0)
    return node.flow ? node.file.source.slice(node.flow.start, node.flow.end) : "null";
  const inner = flowList(node.children);
  return inner && (node.items.length > 0 ? `[${inner}]` : `{${inner}}`);
}

function flowScalar(scalar: Scalar): string | undefined {
  const { literal, source, style } = scalar;
  const isSafeAsWritten =
    style === "plain" ? literal !== undefined && !/[,[\]{}:?]/.test(source) : style !== "block";
  if (isSafeAsWritten && !source.includes("\n")) return source;
  if (literal !== undefined) return yamlString(literal, "plain", true);
  const expression = scalar.expression && ungrouped(scalar.expression);
  return style === "plain" && expression?.type === "Filter" && ONE_VALUE_FILTERS.has(expression.name)
    ? source
    : undefined;
}

import type { YamlNode } from "../../document/node.ts";
import { YamlTemplate } from "../../document/template.ts";
import type { Expression, Template } from "../../jinja/ast.ts";
import { RAW_HINT } from "../../jinja/lexer.ts";
import { parseExpression, parseTemplate } from "../../jinja/parse.ts";
import { SourceError } from "../../jinja/source.ts";
import { PatternSource, SIGIL, VARIABLE } from "./source.ts";

/** A pattern or a template. */
export type Parsed = { readonly source: PatternSource } & (
  | { readonly kind: "expression"; readonly root: Expression }
  | { readonly kind: "tags"; readonly template: Template }
  | { readonly kind: "yaml"; readonly roots: readonly YamlNode[] }
);

const TAGS = /\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}/gs;
/** A key and its colon, or a dash, at the start. */
const YAML_START =
  /^(?:- |(?:[^\s'"([{]|\{\{.*?\}\})(?:\{\{.*?\}\}|[^\n'"([{])*?:(?:\s|$)|(["']).*?\1:(?:\s|$))/;

/** Tells the kind of a pattern by how it starts. */
function kindOf(text: string): Parsed["kind"] {
  if (
    /^\{[%#]/.test(text) ||
    (text.startsWith("{{") && text.replace(TAGS, "").replace(VARIABLE, "").trim() === "")
  )
    return "tags";
  return YAML_START.test(text) ? "yaml" : text.startsWith("{{") ? "tags" : "expression";
}

/** `noun` is what errors call it. A template is of its pattern's kind. */
export function parsePattern(typed: string, noun: string, given?: Parsed["kind"]): Parsed {
  const source = new PatternSource(typed.trim(), noun);
  const kind = given ?? kindOf(source.text);
  const parsed = <T>(parse: (text: string) => T): T => {
    const result = source.parsed(parse);
    return result instanceof SourceError
      ? source.fail(result.offset, result.message.replace(` ${RAW_HINT}`, ""))
      : result;
  };
  if (kind === "tags") return { kind, source, template: parsed(parseTemplate) };
  if (kind === "expression") {
    if (/^\{[{%]/.test(source.text) && given)
      source.fail(0, "the pattern is an expression, so write this without the tag's braces");
    // `{$$$A}` stands for a mapping's pairs.
    source.text = source.text.replace(
      new RegExp(`(?<=\\{[^{}()[\\]]*)(?<=[{,]\\s*)${SIGIL}{3}\\w*(?=\\s*[,}])`, "g"),
      `$&: ${SIGIL}0`,
    );
    return { kind, source, root: parsed(parseExpression) };
  }
  // In a block mapping, a sequence on a line of its own is a key without a value.
  source.text = source.text.replace(new RegExp(`^ *${SIGIL}{3}\\w*$`, "gm"), "$&:");
  const file = parsed((text) => new YamlTemplate("", text, {}));
  const [unseen] = file.unseen();
  if (unseen) source.fail(unseen.reasonOffset, `this is not an entry or an item of YAML (${unseen.reason})`);
  const statement =
    file.template.tags.find(({ kind }) => kind !== "output") ??
    file
      .roots()
      .flatMap((root) => root.descendants())
      .find(({ kind }) => kind === "hole");
  if (statement)
    source.fail(statement.start, "in YAML, a pattern may have Jinja only as `{{ }}` in a key or a value");
  return { kind, source, roots: file.roots() };
}

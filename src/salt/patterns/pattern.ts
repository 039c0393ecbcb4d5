import { once } from "../../base/maps.ts";
import type { Body } from "../../document/context.ts";
import type { YamlNode } from "../../document/node.ts";
import type { YamlTemplate } from "../../document/template.ts";
import { extentOf } from "../../edit/lines.ts";
import type { Expression, Span, Tag, TemplateNode } from "../../jinja/ast.ts";
import { ungrouped, walkExpression } from "../../jinja/walk.ts";
import { callsUnder } from "../calls.ts";
import { prefilter } from "../prefilter.ts";
import { type Constraints, Found, first, inTurn, type Step } from "./captures.ts";
import { matchExpression, variableIn } from "./match-expression.ts";
import { bodiesIn, bodyParts, isBlank, TagMatcher } from "./match-tags.ts";
import { type CallAt, matchNode, namesFunction, restIn } from "./match-yaml.ts";
import { type Parsed, parsePattern } from "./parse.ts";
import { VARIABLE } from "./source.ts";

/** Where a pattern fits. It has the nodes of its pattern's kind. */
export interface Fit extends Span {
  readonly found: Found;
  readonly nodes: readonly TemplateNode[];
  readonly yaml?: YamlNode;
}

/** The constants of Jinja and YAML have several spellings each. */
const HAS_OTHER_SPELLING = /^(?:true|false|none|yes|no|on|off)$/i;

/** A piece of Jinja or YAML with variables in it, ready to be searched for. */
export class CodePattern {
  readonly parsed: Parsed;
  readonly names: readonly string[];
  /** Matches the text of any file that has a match. */
  readonly prefilter: RegExp;
  readonly #constraints: Constraints;
  readonly #templates = new Map<string, Parsed>();

  /** Throws a `PatternError`, in which `noun` names it. */
  constructor(typed: string, constraints: Constraints = {}, noun = "the pattern") {
    const parsed = parsePattern(typed, noun);
    const { source } = parsed;
    this.parsed = parsed;
    this.#constraints = constraints;
    this.names = [...new Set(source.variables.flatMap(({ name }) => name ?? []))];
    const stray = Object.keys(constraints).find((name) => !this.names.includes(name));
    if (stray) source.fail(0, `it has no \`$${stray}\` to narrow`);
    const isAnything =
      parsed.kind === "expression" &&
      variableIn(ungrouped(parsed.root)) &&
      Object.keys(constraints).length === 0;
    if (isAnything) source.fail(0, "this matches every expression. Write more of it, or narrow the capture");
    if (parsed.kind === "yaml" && (parsed.roots.length !== 1 || parsed.roots.some(restIn)))
      source.fail(parsed.roots[1]?.start ?? 0, "a pattern in YAML is one entry or one item");
    if (
      parsed.kind === "tags" &&
      !bodyParts(parsed.template.body, source.text).every(
        (part) => typeof part === "object" && "type" in part,
      )
    )
      source.fail(
        parsed.template.body.find((node) => node.type === "Text" && !isBlank(node, source.text))?.start ?? 0,
        "a pattern of tags has text and variables only inside its blocks",
      );
    // A string may be split by an escape, and a number may be spelt otherwise, so only words count.
    const words =
      source.text
        .replace(VARIABLE, " ")
        .replace(/\\./g, " ")
        .match(/\b[A-Za-z_]\w*/g) ?? [];
    const telling = [...new Set(words)]
      .filter((word) => !HAS_OTHER_SPELLING.test(word))
      .sort((a, b) => b.length - a.length);
    this.prefilter = prefilter.all(
      ...telling.map((word) => prefilter.text(word)),
      ...(parsed.kind === "yaml" ? [] : [/\{[{%#]/]),
    );
  }

  /** Parses a template for this pattern. Throws a `PatternError`. */
  template(typed: string, noun = "the template"): Parsed {
    const known = this.#templates.get(typed);
    if (known) return known;
    const { kind, source: own } = this.parsed;
    if (kind === "expression" && typed.trim() === "")
      own.fail(0, "an expression cannot be deleted. Match the whole tag, as `{{ ... }}`");
    const template = parsePattern(typed, noun, kind);
    const { source } = template;
    for (const { name, isSequence, start } of source.variables) {
      const capture = own.variables.find((each) => each.name === name);
      if (name === undefined && !capture)
        source.fail(start, "a variable with no name captures nothing. Name it, in the pattern too");
      if (!capture) source.fail(start, `the pattern has no \`$${name}\`. For a dollar sign, write \`\\$\``);
      if (name !== undefined && capture?.isSequence !== isSequence)
        source.fail(start, `the pattern has this as \`${isSequence ? "$" : "$$$"}${name}\``);
    }
    const wanted = this.parsed.kind === "yaml" ? this.parsed.roots[0]?.kind : undefined;
    const other = template.kind === "yaml" ? template.roots.find(({ kind }) => kind !== wanted) : undefined;
    if (other)
      source.fail(
        other.start,
        `the pattern is ${wanted === "item" ? "an item of a list" : "an entry of a mapping"}, and so must this be`,
      );
    this.#templates.set(typed, template);
    return template;
  }

  /** In source order, each before those inside it. `holdsStates` lets `cmd.run:` match the other ways to write a call. */
  fitsIn(file: YamlTemplate, holdsStates: (body: Body) => boolean = () => false): Fit[] {
    const { parsed } = this;
    const start = new Found(this.#constraints);
    if (parsed.kind === "expression")
      return file.template.tags.flatMap((tag) => fitsInTag(parsed.root, tag, file.source, start));
    if (parsed.kind === "tags") return fitsAmong(parsed, file.template.body, file.source, start);
    const roots = file.outline.bodies.flatMap((body) => file.roots(body, this.prefilter));
    const calls = once(() => new Map(callsUnder(roots, true).map((call) => [call.node, call])));
    const callAt: CallAt = (node) => {
      const call = calls().get(node);
      return (call?.form === "split" || call?.form === "short") && holdsStates(node.body) ? call : undefined;
    };
    const isAboutCalls = (parsed.roots[0] as YamlNode).descendants().some(namesFunction);
    return [...new Set(roots.flatMap((root) => root.descendants()))]
      .flatMap((yaml) => {
        const found = first(
          matchNode(parsed.roots[0] as YamlNode, yaml, start, isAboutCalls ? callAt : () => undefined),
        );
        return found ? { ...extentOf(yaml), found, nodes: [], yaml } : [];
      })
      .sort((a, b) => a.start - b.start || b.end - a.end);
  }
}

/** What a tag gives a value to is no expression. */
function targetsOf({ name, expressions }: Tag): readonly Expression[] {
  if (name === "with") return expressions.filter((_, index) => index % 2 === 0);
  return /^(?:set|for|load_\w+)$/.test(name) ? expressions.slice(0, 1) : [];
}

function fitsInTag(pattern: Expression, tag: Tag, source: string, start: Found): Fit[] {
  const fits: Fit[] = [];
  const targets = targetsOf(tag);
  const isFilterOfBlock = (node: Expression): boolean =>
    node.type === "Filter" && (!node.operand || isFilterOfBlock(node.operand));
  for (const root of tag.expressions.filter((each) => !targets.includes(each))) {
    walkExpression(root, (node) => {
      const isValue =
        node.type !== "Group" &&
        node.type !== "Slice" &&
        !(tag.kind === "statement" && isFilterOfBlock(node));
      const found = isValue ? first(matchExpression(pattern, node, source, start)) : undefined;
      if (found) fits.push({ start: node.start, end: node.end, found, nodes: [] });
    });
  }
  return fits;
}

function fitsAmong(
  pattern: Extract<Parsed, { kind: "tags" }>,
  body: readonly TemplateNode[],
  source: string,
  start: Found,
): Fit[] {
  const parts = bodyParts(pattern.template.body, pattern.source.text);
  const matcher = new TagMatcher(pattern.source.text, source);
  const nodes = body.filter((node) => !isBlank(node, source));
  let free = 0;
  return nodes.flatMap((node, index) => {
    const run = nodes.slice(index, index + parts.length);
    const steps = run.map(
      (each, at): Step =>
        (found) =>
          matcher.part(parts[at] ?? "", each, found),
    );
    const found = index >= free && run.length === parts.length ? first(inTurn(steps, start)) : undefined;
    if (found) free = index + run.length;
    const own = found
      ? [{ start: node.start, end: (run.at(-1) as TemplateNode).end, found, nodes: run }]
      : [];
    return [...own, ...bodiesIn(node).flatMap((inner) => fitsAmong(pattern, inner.nodes, source, start))];
  });
}

// Turns a match of Jinja into the least edits that give the template. What the pattern and the template share is left as it is written.
import type { YamlTemplate } from "../../document/template.ts";
import { fitted } from "../../edit/lines.ts";
import { applySplices, type Splice, sorted } from "../../edit/splice.ts";
import type { Expression, Span, Tag, TemplateNode } from "../../jinja/ast.ts";
import { shapeOf } from "../../jinja/shape.ts";
import { spanAt } from "../../jinja/source.ts";
import { tagsOf, ungrouped } from "../../jinja/walk.ts";
import type { Found } from "./captures.ts";
import { asWholeOf, bracketed, Filler } from "./fill.ts";
import {
  expressionsOf,
  formOf,
  type Member,
  membersOf,
  operandsIn,
  sequenceIn,
  variableIn,
  wordOf,
} from "./match-expression.ts";
import { atomsOf, type BodyPart, bodiesIn, bodyParts } from "./match-tags.ts";
import type { Parsed } from "./parse.ts";
import { type Restructured, restructure } from "./restructure.ts";
import { SIGIL } from "./source.ts";

/** A splice, and the expression that it replaces if it is in a tag that stays. */
export interface Rewrite extends Restructured {
  readonly expression?: Expression;
  /** The new expression, without the brackets that its place calls for. */
  readonly bare?: string;
}

type Parts = Extract<Parsed, { kind: "expression" | "tags" }>;

export class JinjaRewriter {
  readonly #file: YamlTemplate;
  readonly #pattern: Parts;
  readonly #template: Parts;
  readonly #found: Found;
  readonly #filler: Filler;
  readonly #rewritten: (span: Span) => string;

  /** `rewritten` gives a span of the file, with the matches inside it rewritten. */
  constructor(
    file: YamlTemplate,
    pattern: Parts,
    template: Parts,
    found: Found,
    rewritten: (span: Span) => string,
  ) {
    this.#file = file;
    this.#pattern = pattern;
    this.#template = template;
    this.#found = found;
    this.#rewritten = rewritten;
    this.#filler = new Filler(template.source.text, found, rewritten);
  }

  /** `nodes` are those that a pattern of tags matched. `isLayout` if blank lines mean nothing there. */
  rewrites(nodes: readonly TemplateNode[], isLayout: () => boolean): Rewrite[] {
    const [pattern, template] = [this.#pattern, this.#template];
    if (pattern.kind === "expression" && template.kind === "expression")
      return this.#differences(pattern.root, template.root).map(([old, now]) => this.#replaced(old, now));
    if (pattern.kind !== "tags" || template.kind !== "tags") return [];
    const plans = this.#alignBodies(pattern.template.body, template.template.body);
    if (plans) return plans.flatMap((plan) => plan());
    const [file, found, filler, rewritten] = [this.#file, this.#found, this.#filler, this.#rewritten];
    return [restructure({ file, pattern, template, found, filler, rewritten, isLayout }, nodes)];
  }

  /** The smallest parts in which two expressions differ. */
  #differences(written: Expression, wanted: Expression): [Expression, Expression][] {
    const [old, now] = [ungrouped(written), ungrouped(wanted)];
    if (shapeOf(old) === shapeOf(now)) return [];
    const [before = [], after = []] = [membersOf(old), membersOf(now)];
    const labelOf = (member: Member): string =>
      JSON.stringify([
        sequenceIn(member),
        "spread" in member && !sequenceIn(member) && [member.keyword, member.spread],
      ]);
    const isAlike =
      old.type === now.type &&
      !variableIn(old) &&
      formOf(old) === formOf(now) &&
      wordOf(old) === wordOf(now) &&
      before.map(labelOf).join() === after.map(labelOf).join();
    if (!isAlike) return [[old, now]];
    const partsOf = (node: Expression, members: readonly Member[]): Expression[] => [
      ...operandsIn(node),
      ...members.filter((member) => !sequenceIn(member)).flatMap(expressionsOf),
    ];
    const others = partsOf(now, after);
    return partsOf(old, before).flatMap((part, index) =>
      this.#differences(part, others[index] as Expression),
    );
  }

  #replaced(old: Expression, now: Expression): Rewrite {
    const { source, template } = this.#file;
    const node = this.#found.placeOf(old) as Expression;
    const { start, end } = node;
    const isSameCallee =
      old.type === "Call" &&
      now.type === "Call" &&
      node.type === "Call" &&
      shapeOf(old.callee) === shapeOf(now.callee) &&
      !shapeOf(old.callee).includes(SIGIL);
    const kept = isSameCallee
      ? [{ start: now.callee.start, end: now.callee.end, text: this.#file.textOf(node.callee) }]
      : [];
    const code = this.#filler.expression(now, kept);
    const tag = spanAt(template.tags, start) as Tag;
    const root = spanAt(tag.expressions, start) as Expression;
    const isWhole = root.start === start && root.end === end;
    const text = isWhole
      ? asWholeOf(tag, root, code)
      : bracketed(code, source.slice(root.start, start), source.slice(end, root.end));
    // `not(x)` may become `not y`, and `{{-x}}` must not become a whitespace mark.
    const lead =
      (/\w/.test(source.charAt(start - 1)) && /^\w/.test(text)) ||
      (start === tag.start + 2 && /^[-+]/.test(text))
        ? " "
        : "";
    const tail = /\w/.test(source.charAt(end)) && /\w$/.test(text) ? " " : "";
    return {
      start,
      end,
      text: lead + fitted(text.replaceAll("\r\n", "\n"), 0, source, start) + tail,
      expression: node,
      bare: code,
    };
  }

  /** How to make one body of the other in place. Absent if they differ in more than their tags. */
  #alignBodies(old: readonly TemplateNode[], now: readonly TemplateNode[]): (() => Rewrite[])[] | undefined {
    const [before, after] = [
      bodyParts(old, this.#pattern.source.text),
      bodyParts(now, this.#template.source.text),
    ];
    const isNode = (part: BodyPart | undefined): part is TemplateNode =>
      typeof part === "object" && "type" in part;
    const plans = before.map((part, index) => {
      const other = after[index];
      if (isNode(part) && isNode(other)) return this.#alignNodes(part, other);
      return !isNode(part) && !isNode(other) && JSON.stringify(part) === JSON.stringify(other)
        ? []
        : undefined;
    });
    return before.length === after.length && plans.every((plan) => plan !== undefined)
      ? plans.flat()
      : undefined;
  }

  #alignNodes(old: TemplateNode, now: TemplateNode): (() => Rewrite[])[] | undefined {
    const [before, after] = [tagsOf(old), tagsOf(now)];
    if (before.length !== after.length) return undefined;
    const others = bodiesIn(now);
    const bodies = bodiesIn(old).map(({ nodes }, index) =>
      this.#alignBodies(nodes, others[index]?.nodes ?? []),
    );
    if (!bodies.every((plan) => plan !== undefined)) return undefined;
    const own = tagsOf(this.#found.placeOf(old) as TemplateNode);
    return [
      ...before.map((tag, index) => () => this.#retagged(tag, after[index] as Tag, own[index] as Tag)),
      ...bodies.flat(),
    ];
  }

  /** `own` is the file's tag. It keeps its marks, and gains those that the template adds to the pattern's. */
  #retagged(old: Tag, now: Tag, own: Tag): Rewrite[] {
    const marks = {
      open: now.open === old.open ? own.open : now.open || own.open,
      close: now.close === old.close ? own.close : now.close || own.close,
    };
    const whole = (): Rewrite[] => [
      { start: own.start, end: own.end, text: this.#fitted(this.#filler.tag(now, marks), own) },
    ];
    if (old.kind !== now.kind || marks.open !== own.open || marks.close !== own.close) return whole();
    const [patternText, templateText] = [this.#pattern.source.text, this.#template.source.text];
    if (old.kind === "comment")
      return patternText.slice(old.start, old.end) === templateText.slice(now.start, now.end) ? [] : whole();
    const [before, after] = [atomsOf(old, patternText), atomsOf(now, templateText)];
    const wordsOf = (atoms: typeof before): string =>
      atoms
        .map((atom) => ("word" in atom ? atom.word : variableIn(atom)?.isSequence ? shapeOf(atom) : ""))
        .join(" ");
    if (wordsOf(before) !== wordsOf(after)) return whole();
    return old.expressions.flatMap((root, index) =>
      this.#differences(root, now.expressions[index] as Expression).map(([a, b]) => this.#replaced(a, b)),
    );
  }

  #fitted(text: string, { start }: Span): string {
    return fitted(text.replaceAll("\r\n", "\n"), 0, this.#file.source, start);
  }
}

/** A span of a source, with the rewrites inside it made. */
export function withRewrites(source: string, span: Span, rewrites: readonly Splice[]): string {
  // A rewrite may take trimmed whitespace with it from outside the span.
  const moved = sorted(rewrites).map(({ start, end, text }) => ({
    start: Math.max(0, start - span.start),
    end: end - span.start,
    text,
  }));
  return applySplices(source.slice(span.start, span.end), moved);
}

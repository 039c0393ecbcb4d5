import type { Span, Template, TemplateNode, Text } from "../jinja/ast.ts";
import { firstEndingAfter } from "../jinja/source.ts";
import type { Chooser } from "./choices.ts";
import {
  type Body,
  type BranchTree,
  type Context,
  type Fork,
  isInline,
  printsUnknownText,
} from "./context.ts";
import { type Fillers, marginOf, mayPrintLines } from "./filler.ts";

/** A run of a view's text that begins at `at`, and the span of the source that printed it. */
interface Segment extends Span {
  readonly at: number;
  readonly context: Context;
  /** The tag, where the run is filler. */
  readonly filler: TemplateNode | undefined;
  /** A tag that trims the line break before it, and is taken to print one of its own. */
  readonly glued: boolean;
}

/** The part of a body to render. `column` is where its first character stands. */
interface Window extends Span {
  readonly column: number;
  /** The offset of a loop that takes two turns, where any other takes one. */
  readonly repeated?: number;
}

interface Renderable {
  readonly template: Template;
  readonly outline: BranchTree;
  readonly fillers: Fillers;
}

/** What a body prints when one arm of each fork is taken. Line ends are always `\n`. */
export class View {
  text: string;
  readonly segments: Segment[] = [];
  /** The arm taken at each fork that was reached, by the fork's offset. */
  readonly choices = new Map<number, number>();
  readonly body: Body;
  readonly window: Window;
  readonly #file: Renderable;
  readonly #choose: Chooser;
  /** The last character on the current line that is not a space. */
  #lastPrinted = "";
  #latestSegment = 0;

  constructor(file: Renderable, body: Body, choose: Chooser, window?: Window) {
    this.#file = file;
    this.#choose = choose;
    this.body = body;
    const start = body.start || Number(file.template.source.startsWith("\ufeff"));
    this.window = window ?? { start, end: body.end, column: 0 };
    this.text = " ".repeat(this.window.column);
    this.#print(body.context.nodes, body.context);
    // A macro's caller may go on with a blank line, which a `|+` scalar at its end would take in.
    if (body.scope && this.window.end === body.end && !this.#lastPrinted) this.text += "\n";
  }

  segmentIndexAt(offset: number): number {
    const { segments } = this;
    const latest = this.#latestSegment;
    // Offsets are mostly asked for in order, and many to a segment.
    if (offset < (segments[latest]?.at ?? 0) || offset >= (segments[latest + 1]?.at ?? Infinity))
      this.#latestSegment = segmentHolding(segments, offset);
    return this.#latestSegment;
  }

  segmentAt(offset: number): Segment {
    return this.segments[this.segmentIndexAt(offset)] as Segment;
  }

  /** Where the character at `offset` comes from. */
  sourceStart(offset: number): number {
    const segment = this.segmentAt(offset);
    return segment.filler ? segment.start : segment.start + offset - segment.at;
  }

  /** Where the text that ends at `offset` ends in the source. */
  sourceEnd(offset: number): number {
    const segment = this.segmentAt(offset - 1);
    return segment.filler ? segment.end : segment.start + offset - segment.at;
  }

  /** The pieces of the source that print a range of this view. */
  sourceSpans(from: number, to: number): Span[] {
    if (to <= from || this.segments.length === 0) return [];
    const start = this.sourceStart(from);
    const first = this.segmentIndexAt(from);
    const end = this.sourceEnd(to);
    return this.segments
      .slice(first, this.segmentIndexAt(to - 1) + 1)
      .map((segment) => ({ start: Math.max(start, segment.start), end: Math.min(end, segment.end) }));
  }

  #print(nodes: readonly TemplateNode[], context: Context): void {
    const { start, end } = this.window;
    for (let at = firstEndingAfter(nodes, start); at < nodes.length; at++) {
      const node = nodes[at] as TemplateNode;
      if (node.start >= end) return;
      if (node.type === "Text") this.#printText(node, context);
      else if (node.type === "If" || node.type === "For") {
        const fork = this.#file.outline.forks.get(node) as Fork;
        const arm = fork.arms[this.#choose(fork)] as Context;
        this.choices.set(node.start, arm.index);
        this.#print(arm.nodes, arm);
        if (node.start === this.window.repeated && arm.index === 0) this.#print(arm.nodes, arm);
      } else if (node.type === "Scope" && isInline(node)) this.#print(node.body, context);
      else if (printsUnknownText(node)) this.#printFiller(node, context);
    }
  }

  #printText({ printed }: Text, context: Context): void {
    const start = Math.max(printed.start, this.window.start);
    const text = this.#file.template.source.slice(start, Math.min(printed.end, this.window.end));
    let from = 0;
    for (let at = text.indexOf("\r"); at >= 0; at = text.indexOf("\r", at + 1)) {
      const isLoneReturn = text[at + 1] !== "\n";
      this.#add(text.slice(from, at) + (isLoneReturn ? "\n" : ""), start + from, context);
      from = at + 1;
    }
    this.#add(from ? text.slice(from) : text, start + from, context);
  }

  #add(text: string, start: number, context: Context): void {
    if (!text) return;
    const end = start + text.length;
    this.segments.push({ at: this.text.length, start, end, context, filler: undefined, glued: false });
    this.text += text;
    let last = text.length - 1;
    while (last >= 0 && text[last] === " ") last--;
    if (last >= 0) this.#lastPrinted = text[last] === "\n" ? "" : (text[last] as string);
  }

  /** An imported variable that lines up with the item above it holds more items. */
  #isImportedAtDash(node: TemplateNode, column: number): boolean {
    if (node.type !== "Output" || node.expression.type !== "Name") return false;
    const line = this.text.slice(this.text.lastIndexOf("\n") + 1);
    const { name } = node.expression;
    return (
      line.search(/\S/) === column &&
      line.startsWith("- ", column) &&
      this.#file.template.body.some(
        (each) => each.type === "Import" && each.bindings.some(({ local }) => local === name),
      )
    );
  }

  #printFiller(node: TemplateNode, context: Context): void {
    const { source } = this.#file.template;
    const trims = "tag" in node && node.tag.open === "-" && this.#lastPrinted !== "";
    const column = trims ? columnIfAlone(source, node) : -1;
    const glued =
      column >= 0 &&
      (this.#lastPrinted === ":" ||
        mayPrintLines(node, this.#file.template) ||
        this.#isImportedAtDash(node, column));
    const margin = marginOf(node);
    const lead = glued ? `\n${" ".repeat(margin || column)}` : " ".repeat(margin);
    this.segments.push({
      at: this.text.length,
      start: node.start,
      end: node.end,
      context,
      filler: node,
      glued,
    });
    this.text += lead + this.#file.fillers.tokenFor(node, source);
    this.#lastPrinted = "}";
  }
}

function segmentHolding(segments: readonly Segment[], offset: number): number {
  let low = 0;
  for (let high = segments.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if ((segments[middle] as Segment).at > offset) high = middle - 1;
    else low = middle;
  }
  return low;
}

/** The column of a span that has its source lines to itself, or else -1. */
function columnIfAlone(source: string, { start, end }: Span): number {
  let before = start;
  while (source[before - 1] === " ") before--;
  let after = end;
  while (source[after] === " ") after++;
  return source[before - 1] === "\n" && /^[\r\n]?$/.test(source.charAt(after)) ? start - before : -1;
}

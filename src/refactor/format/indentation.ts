import { closure, groupBy } from "../../base/maps.ts";
import type { YamlNode } from "../../document/node.ts";
import type { Section } from "../../document/section.ts";
import type { YamlTemplate } from "../../document/template.ts";
import { isLineEnd, isLineStart, skipSpacesBack } from "../../edit/lines.ts";
import type { Attempt } from "../../edit/operation.ts";
import { type Splice, sorted } from "../../edit/splice.ts";
import { isInString } from "../../edit/trailing.ts";
import type { Span, Tag } from "../../jinja/ast.ts";
import { firstIndex, spanAt, spansOver } from "../../jinja/source.ts";
import { tagsOf, walkNodes } from "../../jinja/walk.ts";
import { gapAfterDash, STEP, shiftsOf } from "./columns.ts";
import { valueAt } from "./nodes.ts";
import { keepingData, type Sheet } from "./sheet.ts";

/** The spaces that start a line. */
type Margin = Span;

const widthOf = ({ start, end }: Margin): number => end - start;

/** An attempt for each top-level entry whose lines are out of place, and where those start that cannot be put right. */
export function reindent(sheet: Sheet): { attempts: Attempt[]; kept: number[] } {
  const { document, body, pinned } = sheet;
  const attempts: Attempt[] = [];
  const kept = document.sections(body).flatMap(({ content }) => content.unseen[0]?.start ?? []);
  const margin = kept.length === 0 ? commonMargin(sheet) : 0;
  for (const [section, nodes] of groupBy(sheet.nodes, ({ start }) => document.sectionAt(start))) {
    if (!section || section.content.unseen.length > 0) continue;
    const isPlain =
      body.scope !== undefined || section.content.roots.every(({ column }) => column === margin);
    const shifts = isPlain ? shiftsOf(nodes, (node) => pinned.has(node), sheet) : undefined;
    const ideal =
      shifts && nodes.some((node) => pinned.has(node)) ? shiftsOf(nodes, () => false, sheet) : shifts;
    const uneven = nodes.find((node) => !ideal || ideal.get(node) !== shifts?.get(node));
    if (uneven) kept.push(uneven.start);
    const splices = shifts ? new Lines(sheet, section, nodes, shifts).splices() : [];
    if (splices.length > 0) attempts.push(keepingData(splices));
  }
  return { attempts, kept };
}

/** How far all top-level keys are indented, unless they may go on with printed lines. The proof keeps them there. */
function commonMargin({ document, body, printers }: Sheet): number {
  const [column = 0, other] = new Set(document.roots(body).map((root) => root.column));
  return other !== undefined || printers.length > 0 ? 0 : column;
}

/** For each tag that goes on with a block or ends it, the tag that opens the block. */
function openersIn({ template }: YamlTemplate): Map<Tag, Tag> {
  const openers = new Map<Tag, Tag>();
  walkNodes(template.body, (node) => {
    const [first, ...rest] = tagsOf(node);
    for (const tag of rest) openers.set(tag, first as Tag);
  });
  return openers;
}

/** Moves the lines of one section along with its nodes. */
class Lines {
  readonly #sheet: Sheet;
  readonly #nodes: readonly YamlNode[];
  readonly #shifts: ReadonlyMap<YamlNode, number>;
  readonly #margins: Margin[] = [];
  readonly #tagShifts = new Map<Tag, number>();
  readonly #valueShifts = new Map<number, number>();

  constructor(sheet: Sheet, section: Section, nodes: readonly YamlNode[], shifts: Map<YamlNode, number>) {
    this.#sheet = sheet;
    this.#nodes = nodes;
    this.#shifts = shifts;
    for (const { index, 0: text } of sheet.document.source
      .slice(section.start, section.limit)
      .matchAll(/\n */g))
      this.#margins.push({ start: section.start + index + 1, end: section.start + index + text.length });
    const last = this.#margins.at(-1);
    // That line is the next section's.
    if (last && this.#lineEnd(last) > section.limit) this.#margins.pop();
  }

  splices(): Splice[] {
    const { document, body, pinned } = this.#sheet;
    const splices: Splice[] = [];
    const resize = (end: number, width: number, by: number): void => {
      if (by > 0) splices.push({ start: end - width, end: end - width, text: " ".repeat(by) });
      else if (by < 0 && width > 0)
        splices.push({ start: end - width, end: end - Math.max(0, width + by), text: "" });
    };
    for (const margin of this.#margins) {
      if (document.bodyAt(margin.start) !== body) continue;
      const shift = this.#shiftOf(margin);
      const line = { start: margin.end, end: this.#lineEnd(margin) };
      for (const tag of spansOver(document.template.tags, line))
        if (tag.start >= margin.end) this.#tagShifts.set(tag, shift);
      const { end } = this.#yamlMargin(margin);
      resize(end, end - skipSpacesBack(document.source, end), shift);
    }
    for (const node of this.#nodes) {
      const gap = gapAfterDash(node) ?? 1;
      if (!pinned.has(node)) resize(node.start + 1 + gap, gap, 1 - gap);
    }
    return sorted(splices);
  }

  /** In `{% if a %}    - b`, the spaces that indent the YAML come after the tag. */
  #yamlMargin(margin: Margin): Margin {
    const { source } = this.#sheet.document;
    const node = this.#nodeOn(margin);
    const start = node && widthOf(margin) === 0 ? skipSpacesBack(source, node.start) : margin.start;
    return node && start > margin.start && start < node.start ? { start, end: node.start } : margin;
  }

  #nextIndex({ end }: Margin): number {
    return firstIndex(this.#nodes, ({ start }) => start >= end);
  }

  /** The first node that starts on a line. */
  #nodeOn(margin: Margin): YamlNode | undefined {
    const next = this.#nodes[this.#nextIndex(margin)];
    return next && next.start < this.#lineEnd(margin) ? next : undefined;
  }

  #lineEnd(margin: Margin): number {
    const { source } = this.#sheet.document;
    const end = source.indexOf("\n", margin.end);
    return end < 0 ? source.length : end;
  }

  #shiftOf(margin: Margin): number {
    const { document } = this.#sheet;
    const width = widthOf(margin);
    const tag = spanAt(document.template.tags, margin.end);
    const isBlank = isLineEnd(document.source, margin.end);
    if (tag && tag.start < margin.end) {
      const isText = isInString(tag, { start: margin.start, end: margin.start });
      return isBlank || isText ? 0 : (this.#tagShifts.get(tag) ?? 0);
    }
    const own = this.#nodeOn(margin);
    if (own) return this.#shifts.get(own) ?? 0;
    const index = this.#nextIndex(margin);
    const [previous, next] = [this.#nodes[index - 1], this.#nodes[index]];
    const isCode = tag !== undefined && tag.kind !== "output";
    if (width === 0 && (isBlank || isCode)) return 0;
    const value = previous && valueAt(previous, margin.end);
    if (value) return this.#valueShift(previous, value);
    if (isBlank || (width === 0 && !next)) return 0;
    const opener = tag && document.remembered(openersIn).get(tag);
    if (opener) return this.#tagShifts.get(opener) ?? 0;
    // A comment or a statement stays in line with the node that it is in line with.
    const near = [next, isCode ? undefined : previous].flatMap((node) => node ?? []);
    const peer = [...closure(near, ({ parents }) => parents)].find(({ column }) => column === width);
    const owner = peer ?? near.findLast(({ column }) => column < width);
    return (owner && this.#shifts.get(owner)) ?? 0;
  }

  /** A value that starts below its key goes one step under it, as does a block scalar's text. Any other moves with its first line. */
  #valueShift(owner: YamlNode, value: Span): number {
    const { document, pinned } = this.#sheet;
    const { source, template } = document;
    const shift = this.#shifts.get(owner) ?? 0;
    const opening = source.slice(value.start, value.start + 3);
    if (pinned.has(owner) || /^[|>][-+]?\d/.test(opening)) return shift;
    if (!/^[|>]/.test(opening) && !isLineStart(source, skipSpacesBack(source, value.start)))
      return shift + 1 - (gapAfterDash(owner) ?? 1);
    let known = this.#valueShifts.get(value.start);
    if (known === undefined) {
      const [from, to] = [value.start, value.end].map((at) =>
        firstIndex(this.#margins, ({ end }) => end >= at),
      );
      const first = this.#margins.slice(from, to).find(({ end }) => {
        const tag = spanAt(template.tags, end);
        return tag ? tag.start === end && printsMargin(tag) : !isLineEnd(source, end);
      });
      known = first ? owner.column + shift + STEP - widthOf(first) : shift;
      this.#valueShifts.set(value.start, known);
    }
    return known;
  }
}

/** Whether the spaces before a tag indent the text that is printed next. */
const printsMargin = ({ kind, open, close }: Tag): boolean =>
  open !== "-" && (kind === "output" || close === "-");

import type { Body } from "../document/context.ts";
import type { Scalar } from "../document/node.ts";
import type { Section } from "../document/section.ts";
import type { YamlTemplate } from "../document/template.ts";
import type { Span, Tag, Text } from "../jinja/ast.ts";
import { firstIndex, spanAt } from "../jinja/source.ts";
import { walkExpression, walkNodes } from "../jinja/walk.ts";
import { isLineStart, skipSpacesBack } from "./lines.ts";
import type { Attempt, Placement } from "./operation.ts";
import { placeAndProve } from "./place-and-prove.ts";

/** Whitespace at the end of a line, and the way to remove it. There is none where it may be data. */
interface TrailingSpace extends Span {
  readonly removal: Placement | undefined;
}

const TRAILING = /(?<![ \t])[ \t]+(?=\r?\n|$)/g;
const MARGIN = /[|>][-+]?[ \t]*\r?\n( +)(?!\{[%#]|\{\{-)\S/y;
const PRINTING = /^(?:include|print|endcall|endfilter)$/;
const BLOCK_HEADER = /(?:^|\s)[|>][-+\d]*(?:\s|\{)/;

/** `isYaml` tells the bodies whose text is read as YAML. Every byte that the others print is kept. */
export function trailingSpaces(file: YamlTemplate, isYaml: (body: Body) => boolean): TrailingSpace[] {
  const texts: Text[] = [];
  walkNodes(file.template.body, (node) => void (node.type === "Text" && texts.push(node)));
  const { trimBlocks } = file.templating || {};
  const surroundings = new Surroundings(file);

  const proofFor = (span: Span): Attempt["proof"] | undefined => {
    const tag = spanAt(file.template.tags, span.start);
    if (tag) return isInString(tag, span) ? undefined : "tags";
    const { printed, start } = spanAt(texts, span.start) as Text;
    if (span.end <= printed.start || span.start >= printed.end) return "tags";
    // Here it is all that keeps `trim_blocks` from taking the line break.
    const before = span.start === start ? spanAt(file.template.tags, start - 1) : undefined;
    if (trimBlocks && before && before.kind !== "output") return undefined;
    return isYaml(file.bodyAt(span.start)) && !surroundings.mayBeData(span) ? "data" : undefined;
  };
  const spaces = [...file.source.matchAll(TRAILING)].map(({ index, 0: { length } }): TrailingSpace => {
    const span = { start: index, end: index + length };
    const proof = proofFor(span);
    const splices = [{ ...span, text: "" }];
    return { ...span, removal: proof && { kind: "placement", attempts: [{ proof, splices, effects: [] }] } };
  });
  if (!BLOCK_HEADER.test(file.source)) return spaces;

  // A block scalar can reach past the tags that follow it, in some branches. Only the proof sees that.
  const outcomes = placeAndProve(
    file,
    spaces.map(({ removal }) => (removal ? [removal] : [])),
  );
  return spaces.map((space, index) =>
    outcomes[index]?.kind === "refusal" ? { ...space, removal: undefined } : space,
  );
}

export function isInString(tag: Tag, { start, end }: Span): boolean {
  let found = false;
  const root = spanAt(tag.expressions, start);
  if (root) {
    walkExpression(root, (part) => {
      const holds = part.start < start && end < part.end;
      found ||= holds && part.type === "Literal";
      return holds;
    });
  }
  return found;
}

/** Finds the whitespace that the proof would let go, but only because it cannot see all that is printed. */
class Surroundings {
  readonly #file: YamlTemplate;
  readonly #scalars = new Map<Section, Scalar[]>();
  /** The last answer of `#printedBefore`, so that a run of blank lines is crossed once. */
  #last = { offset: 0, printed: 0 };

  constructor(file: YamlTemplate) {
    this.#file = file;
  }

  mayBeData(span: Span): boolean {
    const { source } = this.#file;
    const printed = this.#printedBefore(span.start);
    const section = this.#file.sectionAt(span.start);
    if (!section) return this.#endsPrintedLines(printed);
    if (section.content.unseen.length > 0) return true;
    const scalars = this.#scalarsIn(section);
    const scalar = scalars[firstIndex(scalars, ({ start }) => start > span.start) - 1];
    const isInside = scalar !== undefined && span.start <= scalar.end;
    if (scalar?.style === "block" && (isInside || printed <= scalar.end)) {
      const firstBreak = source.indexOf("\n", scalar.start);
      if (span.start < firstBreak || firstBreak < 0) return false;
      // A blank line is empty up to the block's margin, which its first line sets unless Jinja prints that.
      MARGIN.lastIndex = scalar.start;
      const margin = MARGIN.exec(source)?.[1]?.length ?? 0;
      if (!isLineStart(source, span.start) || span.end - span.start > margin) return true;
    }
    if (isInside && span.start < scalar.end && ["single", "double"].includes(scalar.style)) return true;
    return this.#endsPrintedLines(printed);
  }

  #scalarsIn(section: Section): Scalar[] {
    const scalars =
      this.#scalars.get(section) ??
      [...section.content.nodes.values()]
        .flatMap((node) => (node.kind === "hole" ? [] : [node.key ?? [], node.scalars].flat()))
        .sort((a, b) => a.start - b.start);
    this.#scalars.set(section, scalars);
    return scalars;
  }

  /** Where the last thing before an offset ends, of those that print more than whitespace. */
  #printedBefore(offset: number): number {
    const { source, template } = this.#file;
    let at = offset;
    while (at > this.#last.offset) {
      const tag = spanAt(template.tags, at - 1);
      if (tag ? tag.kind === "output" || PRINTING.test(tag.name) : /\S/.test(source.charAt(at - 1))) break;
      at = tag?.start ?? at - 1;
    }
    this.#last = { offset, printed: at > this.#last.offset ? at : this.#last.printed };
    return this.#last.printed;
  }

  /** Whether a tag that prints whole lines ends at an offset. Its last may be in a block scalar. */
  #endsPrintedLines(offset: number): boolean {
    const { source, template } = this.#file;
    const tag = spanAt(template.tags, offset - 1);
    if (tag?.kind !== "output") return tag !== undefined;
    const isAlone = isLineStart(source, skipSpacesBack(source, tag.start));
    return isAlone || /\|\s*(?:indent|yaml\s*\()/.test(source.slice(tag.start, tag.end));
  }
}

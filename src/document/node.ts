import type { Expression, Span, TemplateNode } from "../jinja/ast.ts";
import type { Chunk } from "./chunks.ts";
import { type Body, type Context, describeContext } from "./context.ts";
import { FILLER, FILLER_START } from "./filler.ts";
import type { ScalarStyle, ScalarSyntax, Syntax } from "./syntax.ts";
import type { YamlTemplate } from "./template.ts";

const KINDS = { entry: 0, item: 1, hole: 2, root: 3 };

/** A node's identity is its source offset. In `[a: b]` an item and an entry share one, so the kind counts. */
export function nodeId(syntax: Syntax, chunk: Chunk): number {
  return chunk.view.sourceStart(chunk.from + syntax.start) * 4 + KINDS[syntax.kind];
}

export const entryId = (start: number): number => start * 4 + KINDS.entry;

export function offsetOfId(id: number): number {
  return Math.floor(id / 4);
}

interface Occurrence<T> {
  readonly syntax: T;
  readonly chunk: Chunk;
}

/** What the views that show a node have in common: where it is, and under which Jinja. */
abstract class Located<T extends Span> implements Span {
  readonly start: number;
  end: number;
  readonly context: Context;
  readonly file: YamlTemplate;
  /** @internal */
  readonly occurrences: [Occurrence<T>, ...Occurrence<T>[]];

  constructor(file: YamlTemplate, syntax: T, chunk: Chunk) {
    this.file = file;
    this.start = chunk.view.sourceStart(chunk.from + syntax.start);
    this.context = chunk.view.segmentAt(chunk.from + syntax.start).context;
    this.end = chunk.view.sourceEnd(chunk.from + syntax.end);
    this.occurrences = [{ syntax, chunk }];
  }

  /** @internal */
  see(syntax: T, chunk: Chunk): void {
    this.end = Math.max(this.end, chunk.view.sourceEnd(chunk.from + syntax.end));
    this.occurrences.push({ syntax, chunk });
  }

  get path(): string {
    return this.file.path;
  }

  /** As written in the file, Jinja included. */
  get source(): string {
    return this.file.source.slice(this.start, this.end);
  }

  /** The `if` and `for` tags that it lives under, outermost first. */
  get conditions(): string[] {
    return describeContext(this.context, this.file.source);
  }
}

/** A key, or a value that is not a list or mapping. */
export class Scalar extends Located<ScalarSyntax> {
  get style(): ScalarStyle {
    return this.occurrences[0].syntax.style;
  }

  /** Whether `if` or `for` tags inside it change its text. */
  get varies(): boolean {
    const { occurrences } = this;
    return (
      occurrences.length > 1 && occurrences.some(({ syntax }) => syntax.text !== occurrences[0].syntax.text)
    );
  }

  /** Each text that those tags give it. */
  get variants(): string[] {
    return [...new Set(this.occurrences.map(({ syntax }) => this.file.fillers.restore(syntax.text)))];
  }

  /** Without quotes, with `{{ }}` tags as they are written. */
  get text(): string {
    return this.varies ? this.source : this.file.fillers.restore(this.occurrences[0].syntax.text);
  }

  /** The text, unless Jinja or an alias has a say in it. */
  get literal(): string | undefined {
    const { text, style } = this.occurrences[0].syntax;
    return style === "alias" || text.includes(FILLER_START) || this.varies ? undefined : text;
  }

  /** The literal parts of the text. Jinja may print anything between two of them. */
  get pattern(): string[] {
    const { literal } = this;
    if (literal !== undefined) return [literal];
    if (this.style === "alias") return ["", ""];
    const texts = this.occurrences.map(({ syntax }) => syntax.text);
    const parts = (texts[0] ?? "").split(FILLER).filter((_, index) => index % 2 === 0);
    if (!this.varies) return parts;
    let prefix = parts[0] ?? "";
    for (const text of texts) while (!text.startsWith(prefix)) prefix = prefix.slice(0, -1);
    return [prefix, ""];
  }

  /** Its text as literal pieces and the expressions between them. Absent if more than `{{ }}` shapes it. */
  get parts(): (string | Expression)[] | undefined {
    const { literal: whole } = this;
    if (whole !== undefined) return whole ? [whole] : [];
    if (this.varies || this.style === "alias") return undefined;
    const [{ syntax, chunk }] = this.occurrences;
    const { view, from } = chunk;
    const tags = view.segments
      .slice(view.segmentIndexAt(from + syntax.start), view.segmentIndexAt(from + syntax.end - 1) + 1)
      .flatMap(({ filler }): TemplateNode[] => (filler ? [filler] : []));
    const parts: (string | Expression)[] = [];
    for (const [index, literal] of this.pattern.entries()) {
      const tag = tags[index];
      if (literal) parts.push(literal);
      if (tag?.type === "Output") parts.push(tag.expression);
      else if (tag) return undefined;
    }
    return parts;
  }

  /** @internal Each text that `if` and `for` tags give it, as literal pieces and the tags that print between them. */
  get spellings(): (string | TemplateNode)[][] {
    const distinct = new Map(this.occurrences.map((each) => [each.syntax.text, each]));
    return [...distinct].map(
      ([
        text,
        {
          syntax,
          chunk: { view, from },
        },
      ]) => {
        if (!text.includes(FILLER_START)) return [text];
        const tags = view.segments
          .slice(view.segmentIndexAt(from + syntax.start), view.segmentIndexAt(from + syntax.end - 1) + 1)
          .flatMap(({ filler }): TemplateNode[] => (filler ? [filler] : []));
        return text.split(FILLER).flatMap((part, index) => (index % 2 === 0 ? part : tags[index >> 1]) || []);
      },
    );
  }

  /** The expression, where the text is one `{{ }}` and nothing else. */
  get expression(): Expression | undefined {
    const [only, second] = this.parts ?? [];
    return typeof only === "object" && second === undefined ? only : undefined;
  }
}

/**
 * A mapping entry, a list item, or a hole: a line that holds only Jinja, and prints structure that
 * cannot be seen. It has all that any branch gives it, so it may have several values or parents.
 */
export class YamlNode extends Located<Syntax> {
  key: Scalar | undefined = undefined;
  /** Its scalar value in each branch that gives it one. */
  readonly scalars: Scalar[] = [];
  /** The entries, items and holes of its value, in source order. */
  readonly children: YamlNode[] = [];
  readonly parents: YamlNode[] = [];
  /** @internal Whether some branch puts it at the top level. */
  isRoot = false;

  /** @internal */
  get id(): number {
    return this.start * 4 + KINDS[this.kind];
  }

  get kind(): "entry" | "item" | "hole" {
    return this.occurrences[0].syntax.kind as "entry" | "item" | "hole";
  }

  get body(): Body {
    return this.occurrences[0].chunk.view.body;
  }

  /** The key, where it is literal. */
  get name(): string | undefined {
    return this.key?.literal;
  }

  /** The value, where that is the same scalar in every branch. */
  get scalar(): Scalar | undefined {
    return this.scalars.length === 1 && this.children.length === 0 ? this.scalars[0] : undefined;
  }

  get entries(): YamlNode[] {
    return this.children.filter((child) => child.kind === "entry");
  }

  get items(): YamlNode[] {
    return this.children.filter((child) => child.kind === "item");
  }

  get holes(): YamlNode[] {
    return this.children.filter((child) => child.kind === "hole");
  }

  /** Whether its value is a mapping, be it only `{}`. */
  get isMapping(): boolean {
    return this.entries.length > 0 || this.occurrences.some(({ syntax }) => syntax.flow?.opener === "{");
  }

  /** The entries of its value that have this key. */
  get(name: string): YamlNode[] {
    return this.children.filter((child) => child.name === name);
  }

  /** It, and all below it, in source order. */
  descendants(): YamlNode[] {
    const found = new Set<YamlNode>();
    const visit = (node: YamlNode): void => {
      if (!found.has(node) && found.add(node)) node.children.forEach(visit);
    };
    visit(this);
    return [...found];
  }

  get column(): number {
    return this.occurrences[0].syntax.column;
  }

  /** Whether it stands inside `[ ]` or `{ }`. */
  get inFlow(): boolean {
    return this.occurrences[0].syntax.inFlow;
  }

  /** @internal The source offset just after its colon or dash. */
  get indicatorEnd(): number {
    const [{ syntax, chunk }] = this.occurrences;
    return syntax.indicatorEnd === syntax.start
      ? this.start
      : chunk.view.sourceEnd(chunk.from + syntax.indicatorEnd);
  }

  /** Its value's brackets and all between, in a branch where that is a flow collection. */
  get flow(): Span | undefined {
    const { syntax, chunk } =
      this.occurrences.find((occurrence) => occurrence.syntax.flow) ?? this.occurrences[0];
    if (!syntax.flow) return undefined;
    const { view, from } = chunk;
    return { start: view.sourceStart(from + syntax.flow.start), end: view.sourceEnd(from + syntax.flow.end) };
  }
}

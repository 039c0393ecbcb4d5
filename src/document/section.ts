import type { Span } from "../jinja/ast.ts";
import { type Chooser, combinedChoosers, coveringChoosers } from "./choices.ts";
import { type Chunk, chunksOf } from "./chunks.ts";
import type { Body, Fork } from "./context.ts";
import { continuationChoosers } from "./continuation-lines.ts";
import { shiftsIn } from "./margins.ts";
import { entryId, nodeId, Scalar, YamlNode } from "./node.ts";
import type { ScalarSyntax, Syntax } from "./syntax.ts";
import type { YamlTemplate } from "./template.ts";
import { View } from "./view.ts";

export interface Rendering {
  readonly view: View;
  readonly chunks: readonly Chunk[];
}

/** Source that no view shows as valid YAML, and why. */
export interface Unseen extends Span {
  readonly reason: string;
  readonly reasonOffset: number;
}

export function render(view: View): Rendering {
  return { view, chunks: chunksOf(view) };
}

export interface Layout {
  /** Views that cover a body. */
  readonly renderings: readonly Rendering[];
  /** What they cut it into. */
  readonly sections: readonly Section[];
  /** Where the lines start that are at the top level in only some branches. */
  readonly shifting: ReadonlySet<number>;
}

const entriesIn = (renderings: readonly Rendering[]): Chunk[] =>
  renderings.flatMap(({ chunks }) => chunks.filter((chunk) => chunk.head >= 0));

export function layOut(file: YamlTemplate, body: Body): Layout {
  file.outline.correlate();
  const shifts = shiftsIn(body, file.outline, file.source);
  const choosers = [...coveringChoosers(body, file.outline), ...shifts.choosers];
  const renderWith = (choose: Chooser): Rendering => render(new View(file, body, choose));
  const renderings = choosers.map(renderWith);
  if (renderings.length > 1)
    renderings.push(...continuationChoosers(entriesIn(renderings), file.outline).map(renderWith));
  const placed = entriesIn(renderings)
    .map((chunk) => ({
      chunk,
      start: chunk.view.sourceStart(chunk.head),
      end: chunk.view.sourceEnd(chunk.contentEnd),
    }))
    .sort((a, b) => a.start - b.start);
  const sections: Section[] = [];
  for (const { chunk, start, end } of placed) {
    let section = sections.at(-1);
    if (!section || start >= section.end) {
      if (section) section.limit = start;
      section = new Section(file, body, start);
      sections.push(section);
    }
    section.end = Math.max(section.end, end);
    section.chunks.push(chunk);
  }
  return { renderings, sections, shifting: shifts.offsets };
}

/** How many combinations of arms a section is tried with. More, within so much text, where a sample may mislead. */
const COMBINATIONS = { usual: 16, most: 256, characters: 2 ** 19 };

/** How many sections, from the last, are tried as the end of the file. */
const LAST_SECTIONS = 8;

/** One top-level entry, or several that share lines. It is parsed when first asked for. */
export class Section {
  readonly start: number;
  end: number;
  /** Where the next section starts. */
  limit: number;
  readonly chunks: Chunk[] = [];
  readonly #file: YamlTemplate;
  readonly #body: Body;
  #content: Content | undefined;

  constructor(file: YamlTemplate, body: Body, start: number) {
    this.#file = file;
    this.#body = body;
    this.start = start;
    this.end = start;
    this.limit = body.end;
  }

  get content(): Content {
    this.#content ??= this.#read();
    return this.#content;
  }

  #read(): Content {
    const combinations = this.#combinations(COMBINATIONS.usual);
    const content = new Content(this.#file, this.chunks, combinations);
    const most = Math.min(COMBINATIONS.most, Math.floor(COMBINATIONS.characters / (this.limit - this.start)));
    if (combinations.length < COMBINATIONS.usual || most <= combinations.length) return content;
    // A broken arm hides the sound arms that came with it, and a line that several keys share may be seen under only some.
    const isShared = [...content.nodes.values()].some(({ parents }) => parents.length > 1);
    if (content.unseen.length === 0 && !isShared) return content;
    return new Content(this.#file, this.chunks, [...combinations, ...this.#combinations(most)]);
  }

  /** Views in which the forks after it print least, since it may then be the end of a file that has no final line break. */
  get endings(): Rendering[] {
    const { end } = this.#body;
    const { sections } = this.#file.layoutOf(this.#body);
    if (
      this.limit === end ||
      this.#file.source[end - 1] === "\n" ||
      !sections.slice(-LAST_SECTIONS).includes(this)
    )
      return [];
    return this.chunks.map(({ view, head, column }) => {
      const choose = ({ branch, arms }: Fork): number =>
        branch.start < this.end ? (view.choices.get(branch.start) ?? 0) : arms.length - 1;
      return render(new View(this.#file, this.#body, choose, { start: view.sourceStart(head), end, column }));
    });
  }

  /** The covering views show each arm once. These show how the arms in this section combine. */
  #combinations(most: number): Rendering[] {
    const heads = new Map(this.chunks.map((chunk) => [chunk.view.sourceStart(chunk.head), chunk]));
    return [...heads].flatMap(([start, { view, head, column }]) =>
      combinedChoosers(
        this.#body,
        this.#file.outline,
        view.segmentAt(head).context,
        start,
        this.end,
        most,
      ).map((choose) => render(new View(this.#file, this.#body, choose, { start, end: this.limit, column }))),
    );
  }
}

/** What all the valid views of a section show, merged by source offset. */
class Content {
  readonly roots: YamlNode[] = [];
  readonly nodes = new Map<number, YamlNode>();
  readonly unseen: Unseen[] = [];
  readonly combinations: Rendering[] = [];
  readonly #file: YamlTemplate;
  /** Apart, since Jinja may decide whether a colon follows a text. */
  readonly #keys = new Map<number, Scalar>();
  readonly #values = new Map<number, Scalar>();

  constructor(file: YamlTemplate, covering: readonly Chunk[], combinations: readonly Rendering[]) {
    this.#file = file;
    const distinct = new Map<string, Chunk>();
    const isNew = (chunk: Chunk): boolean => {
      const key = covering.length + combinations.length > 1 ? originOf(chunk) : "";
      return chunk.head >= 0 && !distinct.has(key) && Boolean(distinct.set(key, chunk));
    };
    covering.forEach(isNew);
    this.combinations = combinations.filter(({ chunks }) => chunks.filter(isNew).length > 0);

    const valid: Chunk[] = [];
    const invalid: Chunk[] = [];
    for (const chunk of distinct.values()) {
      const { root } = file.parse(chunk);
      (root && !root.scalar ? valid : invalid).push(chunk);
      for (const child of root?.children ?? []) this.#merge(child, chunk, undefined);
    }
    if (distinct.size > 1) {
      this.roots.sort(bySource);
      for (const node of this.nodes.values()) node.children.sort(bySource);
    }
    if (invalid.length > 0) this.#findUnseen(valid, invalid);
  }

  /** The mapping entry that starts at an offset. */
  entryAt(start: number): YamlNode | undefined {
    return this.nodes.get(entryId(start));
  }

  #merge(syntax: Syntax, chunk: Chunk, parent: YamlNode | undefined): void {
    const id = nodeId(syntax, chunk);
    let node = this.nodes.get(id);
    if (node) node.see(syntax, chunk);
    else {
      node = new YamlNode(this.#file, syntax, chunk);
      this.nodes.set(id, node);
    }
    const isLinked = parent ? node.parents.includes(parent) : node.isRoot;
    if (!isLinked) {
      (parent?.children ?? this.roots).push(node);
      if (parent) node.parents.push(parent);
      else node.isRoot = true;
    }
    if (syntax.key) node.key = this.#scalar(syntax.key, chunk, this.#keys);
    const scalar = syntax.scalar && this.#scalar(syntax.scalar, chunk, this.#values);
    if (scalar && !node.scalars.includes(scalar)) node.scalars.push(scalar);
    for (const child of syntax.children) this.#merge(child, chunk, node);
  }

  #scalar(syntax: ScalarSyntax, chunk: Chunk, known: Map<number, Scalar>): Scalar {
    const start = chunk.view.sourceStart(chunk.from + syntax.start);
    let scalar = known.get(start);
    if (scalar) scalar.see(syntax, chunk);
    else {
      scalar = new Scalar(this.#file, syntax, chunk);
      known.set(start, scalar);
    }
    return scalar;
  }

  #findUnseen(valid: readonly Chunk[], invalid: readonly Chunk[]): void {
    const spansOf = (chunk: Chunk): Span[] => chunk.view.sourceSpans(chunk.head, chunk.contentEnd);
    const offset = Math.min(...[...valid, ...invalid].map((chunk) => chunk.view.sourceStart(chunk.head)));
    const accounted: boolean[] = [];
    const account = ({ start, end }: Span): void => {
      for (let at = start; at < end; at++) accounted[at - offset] = true;
    };
    valid.flatMap(spansOf).forEach(account);
    for (const chunk of invalid) {
      const error = this.#file.parse(chunk).error ?? {
        message: "Text that is no mapping or list",
        offset: 0,
      };
      const reasonOffset = chunk.view.sourceStart(
        Math.max(chunk.head, Math.min(chunk.from + error.offset, chunk.to - 1)),
      );
      for (let { start, end } of spansOf(chunk)) {
        while (start < end && (accounted[start - offset] || /\s/.test(this.#file.source.charAt(start))))
          start++;
        if (start < end) this.unseen.push({ start, end, reason: error.message, reasonOffset });
        account({ start, end });
      }
    }
    this.unseen.sort(bySource);
  }
}

const bySource = (a: Span, b: Span): number => a.start - b.start;

/** Equal for two chunks that the same pieces of source print. */
function originOf({ view, from, head, to }: Chunk): string {
  if (head < 0) return "";
  const spans = view.sourceSpans(head, to);
  return `${head - from} ${spans.map(({ start }) => start).join()} ${spans.at(-1)?.end}`;
}

// `--ensure`: gives a changed file a tag that its new text needs.
import { fitted, isLineEnd, isLineStart, skipSpaces, skipSpacesBack } from "../edit/lines.ts";
import { insertAt, type Operation, refusal } from "../edit/operation.ts";
import { printedText } from "../edit/prove-text.ts";
import { applySplices, type Splice } from "../edit/splice.ts";
import type { Span, Template, TemplateNode } from "../jinja/ast.ts";
import { parseTemplate } from "../jinja/parse.ts";
import { Bindings } from "../jinja/scopes.ts";
import { locator, SourceError, spanAt } from "../jinja/source.ts";
import { bodiesOf } from "../jinja/walk.ts";
import type { SaltDocument } from "../salt/document.ts";
import { CodePattern } from "../salt/patterns/pattern.ts";
import { headerEnd } from "../salt/settings.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { asUsage } from "./matches.ts";
import type { Preview, Proposal } from "./preview.ts";

export class EnsuredTag {
  readonly text: string;
  readonly #pattern: CodePattern;
  readonly #bindings: Bindings;

  constructor(typed: string) {
    this.text = typed.trim();
    if (!this.text.startsWith("{%"))
      throw new UsageError(`--ensure takes a whole tag, such as "{% set a = 1 %}"`);
    this.#pattern = asUsage(() => new CodePattern(this.text.replaceAll("$", "\\$"), {}, "--ensure"));
    const template = parseTemplate(this.text);
    const [node, other] = template.body;
    if (!node || other || !["Set", "Import", "Do"].includes(node.type))
      throw new UsageError(
        "--ensure takes one tag that prints nothing: a set, an import or a do. Give it once for each tag",
      );
    this.#bindings = new Bindings(template);
  }

  /** The variables that it reads. */
  get needs(): string[] {
    return this.#bindings.freeNames;
  }

  /** Absent if the file has it. `isYaml` if blank lines in what the file prints do not count. */
  proposalFor(changed: Preview, isYaml: boolean, others: readonly EnsuredTag[]): Proposal | undefined {
    const { before, after, moves } = changed;
    const fits = this.#pattern.fitsIn(after);
    const proposal = (start: number, operation: Operation): Proposal => ({
      description: `add ${this.text}`,
      edits: [{ path: before.path, start, operation }],
    });
    const { names } = this.#bindings;
    const line = (offset: number): number => locator(before.source)(moves.backward(offset)).line;
    const reads = names.flatMap((name) => after.bindings.readsOf(name));
    const isUnset = ({ name, start }: (typeof reads)[number]): boolean =>
      !after.bindings.at(name, start).isCertain;
    if (fits.length > 0 && !reads.some((read) => moves.isWritten(read.start) && isUnset(read)))
      return undefined;
    const rival = reads
      .flatMap(({ name, start }) => (moves.isWritten(start) ? after.bindings.at(name, start).bindings : []))
      .find(({ start }) => !fits.some((fit) => fit.start === start));
    if (rival)
      return proposal(
        moves.backward(rival.start),
        refusal("name-taken", `line ${line(rival.start)} gives \`${rival.name}\` a value in another way`),
      );
    const uses = reads.filter(isUnset).map(({ start }) => moves.backward(start));
    const all = { start: Math.min(before.source.length, ...uses), end: Math.max(0, ...uses) };
    // A tag that another one needs goes first, so the later one waits for all that that waits for.
    const needed = [...others.slice(0, others.indexOf(this)), this].flatMap((tag) => tag.needs);
    const writers = needed.flatMap((name) =>
      before.bindings
        .writersOf(name, { start: 0, end: all.start })
        .filter((node) => node.type === "Do" || reaches(before, name, node, all.start)),
    );
    const late = needed.find(
      (name) =>
        writers.length === 0 &&
        before.bindings
          .of(name)
          .some(({ visible }) => visible.start > all.start && visible.end > before.source.length),
    );
    if (late)
      return proposal(
        all.start,
        refusal("no-place", `it needs \`${late}\`, which is set only after its first use`),
      );
    const at = Math.max(-1, ...writers.map((node) => endOfTag(before.template.body, node, all.start)));
    const ways = (at < 0 ? this.#atTop(before) : this.#below(before, at)).filter(
      (splice) => this.#isSeenAt(before, splice, uses) && (isYaml || printsTheSame(before, splice)),
    );
    const attempts = ways.map(
      (splice) => ({ proof: isYaml ? "data" : "text", splices: [splice], effects: [] }) as const,
    );
    return proposal(
      ways[0]?.start ?? all.start,
      ways.length > 0
        ? { kind: "placement", attempts }
        : refusal("no-place", "no one place is after what it needs and before all its uses"),
    );
  }

  /** As it was typed, and then with marks that keep its line from being printed. */
  get #spellings(): string[] {
    const inside = this.text.slice(2, -2).replace(/^[-+]|[-+]$/g, "");
    return [
      ...new Set([
        this.text,
        `${this.text.slice(0, -2).replace(/[-+]$/, "")}-%}`,
        `{%${inside}%}`,
        `{%${inside}-%}`,
        `{%-${inside}%}`,
      ]),
    ];
  }

  #atTop({ source }: SaltDocument): Splice[] {
    const header = headerEnd(source);
    const comments = /^\ufeff?(?:#(?!!\/)(?:(?!\{[{%#]).)*\r?\n)+(?:\r?\n)?/.exec(source)?.[0].length ?? 0;
    return [...new Set([Math.max(header, comments), header])].flatMap((at) => [
      ...this.#spellings.map((tag) => insertAt(at, fitted(`${tag}\n`, 0, source, at))),
      insertAt(at, this.#spellings.find((tag) => !/^\{%-|-%\}$/.test(tag)) ?? this.text),
    ]);
  }

  #below({ source }: SaltDocument, at: number): Splice[] {
    const end = skipSpaces(source, at);
    const lineStart = source.lastIndexOf("\n", at - 1) + 1;
    const margin = skipSpaces(source, lineStart) - lineStart;
    const onOwnLine =
      isLineEnd(source, end) && isLineStart(source, skipSpacesBack(source, lineStart + margin));
    return [
      ...(onOwnLine
        ? this.#spellings.map((tag) => insertAt(end, fitted(`\n${tag}`, margin, source, end)))
        : []),
      ...this.#spellings.map((tag) => insertAt(at, tag)),
    ];
  }

  #isSeenAt(document: SaltDocument, splice: Splice, uses: readonly number[]): boolean {
    const template = parsedWith(document, splice);
    const bindings = template && new Bindings(template);
    const { length } = splice.text;
    return (
      bindings !== undefined &&
      uses.every(
        (use) =>
          use >= splice.start &&
          this.#bindings.names.every((name) => bindings.at(name, use + length).isCertain),
      )
    );
  }
}

const reaches = ({ bindings }: SaltDocument, name: string, node: TemplateNode, offset: number): boolean =>
  bindings.at(name, offset).bindings.some((binding) => binding.node === node);

/** The first place after `writer` that is on the way to `use`: past the blocks that have only the writer in them. */
function endOfTag(body: readonly TemplateNode[], writer: Span, use: number): number {
  const node = spanAt(body, writer.start) as TemplateNode;
  if (node.end <= use) return node.end;
  const inner = bodiesOf(node).find((each) => spanAt(each, use));
  return inner && spanAt(inner, writer.start)
    ? endOfTag(inner, writer, use)
    : (inner?.[0]?.start ?? node.end);
}

function parsedWith({ source, templating }: SaltDocument, splice: Splice): Template | undefined {
  try {
    return parseTemplate(applySplices(source, [splice]), templating || {});
  } catch (error) {
    if (error instanceof SourceError) return undefined;
    throw error;
  }
}

function printsTheSame(document: SaltDocument, splice: Splice): boolean {
  const template = parsedWith(document, splice);
  return template !== undefined && printedText(template) === printedText(document.template);
}

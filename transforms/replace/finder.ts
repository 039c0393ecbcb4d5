import {
  type Piece,
  parseRegex,
  parseTemplate,
  prefilter,
  SourceError,
  type Substitution,
  TAG,
  UsageError,
  withTimeLimit,
} from "salt-codemod/internal";

export interface FinderOptions {
  readonly from: string;
  readonly to: string;
  readonly regex: boolean;
  readonly whole: boolean;
  readonly jinja: boolean;
}

/** In `--to`: `$1`, `$&`, `$<name>`, and `$$` for a dollar sign. */
const REFERENCE = /\$(?:(\d\d?)|<(\w+)>|(&)|\$)/g;

/** In double quotes, a backslash may carry a word over to the next line. */
const ESCAPED_BREAK = String.raw`(?:\\\r?\n[ \t]*)?`;

/** Finds `--from` in texts, and says what goes in its place. */
export class Finder {
  /** Matches the source of any file that has an occurrence, however that is quoted or folded. */
  readonly mention: RegExp;
  /** Names the texts in the error about a search that runs away. */
  where = "the tree";
  readonly #options: FinderOptions;
  readonly #search: RegExp;
  readonly #template: readonly Piece[];
  readonly #found = new Map<string, RegExpExecArray[]>();

  /** Throws a `UsageError`. */
  constructor(options: FinderOptions) {
    const { from, to, regex, whole, jinja } = options;
    if (from === "") throw new UsageError("--from is empty");
    this.#options = options;
    const source = regex ? parseRegex(from, "", "--from").source : prefilter.text(from).source;
    this.#search = new RegExp(whole ? `(?<![^])(?:${source})(?![^])` : source, "gm");
    const [word = ""] = (from.match(/\w+/g) ?? []).sort((a, b) => b.length - a.length);
    this.mention = regex || !word ? /\S/ : new RegExp([...word].join(ESCAPED_BREAK));
    this.#template = jinja ? piecesOf(to) : [to];
    if (regex) this.#checkReferences();
  }

  #checkReferences(): void {
    const empty = new RegExp(`|${this.#search.source}`).exec("") as RegExpExecArray;
    for (const [written, number, name] of this.#options.to.matchAll(REFERENCE))
      if (Number(number) >= empty.length || (name && !Object.hasOwn(empty.groups ?? {}, name)))
        throw new UsageError(
          `--to has ${written}, and --from has no such group. For a dollar sign, write $$`,
        );
  }

  /** Searches many texts at once, which is much quicker for a regular expression. It forgets the earlier ones. */
  prepare(texts: Iterable<string>): void {
    this.#found.clear();
    this.#searchAll([...texts]);
  }

  #searchAll(texts: readonly string[]): void {
    const work = (): void => {
      for (const text of texts) this.#found.set(text, [...text.matchAll(this.#search)]);
    };
    if (this.#options.regex) withTimeLimit(new RegExp(this.#options.from), this.where, work);
    else work();
  }

  matchesIn(text: string): readonly RegExpExecArray[] {
    if (!this.#found.has(text)) this.#searchAll([text]);
    return this.#found.get(text) ?? [];
  }

  /** What changes in a text, in which `TAG` stands for Jinja. A match that would lose or move a tag is left out. */
  substitutions(text: string): Substitution[] {
    return this.matchesIn(text).flatMap((match) => this.#around(match) ?? []);
  }

  /** Whether a text has such a match. */
  crossesJinja(text: string): boolean {
    return this.matchesIn(text).some((match) => !this.#around(match));
  }

  /** One substitution for each stretch of a match between its tags. */
  #around(match: RegExpExecArray): Substitution[] | undefined {
    const olds = match[0].split(TAG);
    const news: Piece[][] = [[]];
    let last = 0;
    let isInOrder = true;
    const expand = (text: string): string =>
      text.replace(REFERENCE, (_, number?: string, name?: string, all?: string) => {
        const value =
          (number ? match[Number(number)] : name ? match.groups?.[name] : all ? match[0] : "$") ?? "";
        const at = value.includes(TAG) ? match[0].indexOf(value, last) : last;
        isInOrder &&= at >= 0;
        if (value.includes(TAG)) last = at + value.length;
        return value;
      });
    for (const piece of this.#template) {
      const text = typeof piece === "string" ? piece : piece.tag;
      const filled = this.#options.regex ? expand(text) : text;
      if (typeof piece !== "string" && filled.includes(TAG)) return undefined;
      if (typeof piece !== "string") news.at(-1)?.push({ tag: filled });
      else
        for (const [index, part] of filled.split(TAG).entries())
          index === 0 ? news.at(-1)?.push(part) : news.push([part]);
    }
    if (news.length !== olds.length || !isInOrder) return undefined;
    let end = match.index - 1;
    return olds.flatMap((old, index) => {
      const start = end + 1;
      end = start + old.length;
      const pieces = (news[index] ?? []).filter((piece) => piece !== "");
      return pieces.every((piece) => typeof piece === "string") && pieces.join("") === old
        ? []
        : { start, end, pieces };
    });
  }
}

function piecesOf(to: string): Piece[] {
  try {
    // A reference to a group may stand inside a tag too.
    const { body } = parseTemplate(to.replace(REFERENCE, (written) => "x".repeat(written.length)));
    return body.map(({ type, start, end }) => {
      if (type !== "Text" && type !== "Output")
        throw new SourceError("it may have only text and `{{ }}` tags. For others, use `rewrite`", start);
      return type === "Text" ? to.slice(start, end) : { tag: to.slice(start, end) };
    });
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    throw new UsageError(`--to, with --jinja: ${error.message}\n  ${to}\n  ${" ".repeat(error.offset)}^`);
  }
}

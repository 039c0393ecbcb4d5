import type { Span } from "../jinja/ast.ts";
import { MAX_DEPTH, SourceError } from "../jinja/source.ts";
import { FILLER_END, FILLER_START } from "./filler.ts";
import type { View } from "./view.ts";

/** One top-level entry of a view, with the comments and holes after it. It parses on its own. */
export interface Chunk {
  readonly view: View;
  /** Offsets into the view. `head` is the first character of YAML content, or -1 if there is none. */
  readonly from: number;
  to: number;
  head: number;
  contentEnd: number;
  column: number;
  /** Lines that hold only filler, and so print structure that cannot be seen. */
  readonly holes: (Span & { readonly column: number })[];
  /** Text to overwrite with `fill`, so that `yaml` reads the chunk as Salt's loader does. */
  readonly masks: (Span & { readonly fill: string })[];
}

const HOLE = new RegExp(`((?:${FILLER_START}\\w+${FILLER_END}[ \\t]*)+?)(?:[ \\t]#.*)?$`, "my");
const NEXT_DASH = /\s*\n( *)- /y;
const PLAIN_END = /\n|:(?![^ \t\n])|[ \t](?=#)/g;
const WORD_END = /[ \t\n]|$/g;
const SINGLE_QUOTED_END = /''|'/g;
const DOUBLE_QUOTED_END = /\\[\s\S]|"/g;

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

export function skipIndent(text: string, from: number): number {
  let at = from;
  while (at < text.length && text.charCodeAt(at) === 32) at++;
  return at;
}

const isBlank = (character: string | undefined): boolean =>
  character === " " || character === "\n" || character === "\t" || character === undefined;

/** Cuts a view into chunks. It follows just enough of YAML to know which lines are inside a scalar. */
export function chunksOf(view: View): Chunk[] {
  return new Scanner(view).run();
}

class Scanner {
  readonly #view: View;
  readonly #text: string;
  readonly #chunks: Chunk[] = [];
  #chunk: Chunk;
  /** The column of the key or dash that a value on this or a later line would belong to. */
  #owner = -1;
  #inPlainScalar = false;
  /** Inside a block scalar, its indentation, which is 0 until its first line sets it. */
  #blockIndent: number | undefined;
  /** Once a bracket or quote proves to be unclosed, searching to the end again would be quadratic. */
  #seenUnclosed = false;

  constructor(view: View) {
    this.#view = view;
    this.#text = view.text;
    this.#chunk = this.#open(0);
  }

  run(): Chunk[] {
    const text = this.#text;
    for (let start = 0; start < text.length; ) {
      const last = this.#line(start, skipIndent(text, start));
      start = this.#lineEnd(last) + 1;
    }
    return this.#chunks;
  }

  #open(from: number): Chunk {
    const to = this.#text.length;
    const chunk = { view: this.#view, from, to, head: -1, contentEnd: from, column: 0, holes: [], masks: [] };
    this.#chunks.push(chunk);
    return chunk;
  }

  #lineEnd(from: number): number {
    const end = this.#text.indexOf("\n", from);
    return end < 0 ? this.#text.length : end;
  }

  /** Reads one line, and any that a quote or bracket joins to it. Returns an offset on the last. */
  #line(start: number, first: number): number {
    const text = this.#text;
    const column = first - start;
    const character = text[first];
    if (character === "\n" || character === undefined) return first;
    if (this.#blockIndent === 0 && column > this.#owner) this.#blockIndent = column;
    if (this.#blockIndent && column >= this.#blockIndent) return this.#content(first);

    const hole = character === FILLER_START ? find(HOLE, text, first) : null;
    if (hole) {
      const span = { start: first, end: first + (hole[1] ?? "").trimEnd().length };
      if (this.#printsKey(span.end, column)) {
        this.#chunk.masks.push({ start: span.end - 1, end: span.end, fill: ":" });
        return this.#content(first);
      }
      this.#chunk.holes.push({ ...span, column });
      this.#chunk.masks.push({ start, end: this.#lineEnd(first), fill: "\n" });
      if (column > this.#chunk.column) this.#chunk.contentEnd = span.end;
      return first;
    }
    this.#blockIndent = undefined;
    if (
      character === "#" ||
      (character === "\t" && /^\s*(#|$)/.test(text.slice(first, this.#lineEnd(first))))
    ) {
      this.#inPlainScalar = false;
      return first;
    }
    if (this.#inPlainScalar && column > this.#owner) return this.#content(first);
    this.#inPlainScalar = false;
    if (column === 0 && /^(---|\.\.\.)\s/.test(text.slice(first, first + 4))) {
      this.#chunk.masks.push({ start, end: start + 3, fill: "\n" });
      return first;
    }

    const continuesList = character === "-" && isBlank(text[first + 1]) && column === this.#chunk.column;
    if (this.#chunk.head >= 0 && column <= this.#chunk.column && !continuesList) {
      this.#chunk.to = start;
      this.#chunk = this.#open(start);
    }
    if (this.#chunk.head < 0) {
      this.#chunk.head = first;
      this.#chunk.column = column;
      this.#owner = column;
    }
    return this.#content(this.#tokens(start, first));
  }

  /** Filler between a top-level key and a deeper list must print a key of its own, as in `id:` over `{{ function() }}`. */
  #printsKey(end: number, column: number): boolean {
    const { head, contentEnd, column: headColumn } = this.#chunk;
    const followsHead =
      head >= 0 &&
      contentEnd === this.#lineEnd(head) &&
      this.#text[contentEnd - 1] === ":" &&
      this.#text[head] !== "-";
    return (
      followsHead &&
      headColumn === 0 &&
      column > 0 &&
      (find(NEXT_DASH, this.#text, end)?.[1]?.length ?? 0) > column
    );
  }

  #content(onLastLine: number): number {
    this.#chunk.contentEnd = this.#lineEnd(onLastLine);
    return this.#chunk.contentEnd;
  }

  #tokens(lineStart: number, first: number): number {
    const text = this.#text;
    let at = first;
    for (let depth = 0; ; depth++) {
      if (depth > MAX_DEPTH) throw this.#tooDeep(at);
      while (text[at] === " " || text[at] === "\t") at++;
      const character = text[at];
      const column = at - lineStart;
      if (character === "\n" || character === "#" || character === undefined) return at;
      if ((character === "-" || character === "?" || character === ":") && isBlank(text[at + 1])) {
        this.#owner = column;
        at++;
      } else if (character === "&" || character === "!") {
        at = find(WORD_END, text, at)?.index ?? at;
      } else if (character === "|" || character === ">") {
        const explicit = Number(/^.[-+]?(\d)/.exec(text.slice(at, at + 3))?.[1] ?? 0);
        this.#blockIndent = explicit && this.#owner + explicit;
        return at;
      } else {
        const isDelimited = "'\"[{".includes(character);
        at = isDelimited ? this.#delimited(at) : plainEnd(text, at);
        while (isDelimited && text[at] === " ") at++;
        if (text[at] !== ":") {
          this.#inPlainScalar = !isDelimited;
          return at;
        }
        this.#owner = column;
        at++;
      }
    }
  }

  /** Skips a quoted scalar or flow collection, and folds it: Salt lets it go on at any column. */
  #delimited(start: number): number {
    const text = this.#seenUnclosed ? this.#text.slice(0, this.#lineEnd(start)) : this.#text;
    const comments: Chunk["masks"] = [];
    let depth = 0;
    let atValue = true;
    let at = start;
    do {
      const character = text[at];
      if (character === undefined) {
        this.#seenUnclosed = true;
        return this.#lineEnd(start);
      }
      if ((character === "'" || character === '"') && atValue) at = quoteEnd(text, at);
      else if (character === "#" && isBlank(text[at - 1])) {
        comments.push({ start: at, end: this.#lineEnd(at), fill: " " });
        at = this.#lineEnd(at);
        continue;
      } else if (character === "[" || character === "{") depth++;
      else if (character === "]" || character === "}") depth--;
      if (depth > MAX_DEPTH) throw this.#tooDeep(at);
      if (!isBlank(character)) atValue = "[{,:".includes(character);
      at++;
    } while (depth > 0 || at > text.length);
    for (let end = this.#lineEnd(start); end < at; end = this.#lineEnd(end + 1)) {
      this.#chunk.masks.push({ start: end, end: end + 1, fill: " " });
    }
    for (const comment of comments) this.#chunk.masks.push(comment);
    return at;
  }

  #tooDeep(offset: number): SourceError {
    return tooDeep(this.#view.sourceStart(offset));
  }
}

export function tooDeep(offset: number): SourceError {
  return new SourceError(
    `YAML nests more than ${MAX_DEPTH} levels deep here; flatten it`,
    offset,
    "too-deep",
  );
}

/** The offset of the quote that closes the one at `start`, or the text's length. */
function quoteEnd(text: string, start: number): number {
  const pattern = text[start] === "'" ? SINGLE_QUOTED_END : DOUBLE_QUOTED_END;
  let match = find(pattern, text, start + 1);
  while (match && match[0].length > 1) match = pattern.exec(text);
  return match?.index ?? text.length;
}

/** Where a plain scalar stops: at the colon of a key, before a comment, or at the end of its line. */
function plainEnd(text: string, start: number): number {
  PLAIN_END.lastIndex = start;
  return PLAIN_END.test(text) ? PLAIN_END.lastIndex - 1 : text.length;
}

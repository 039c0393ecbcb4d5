import type { Span } from "./ast.ts";
import { parseTemplate } from "./parse.ts";
import { SourceError } from "./source.ts";

export interface Recovery {
  /** As long as the source, with the same lines. */
  readonly text: string;
  /** Each tag that was taken out, with what is wrong with it. */
  readonly broken: readonly (Span & { readonly error: SourceError })[];
}

const MOST_REPAIRS = 8;
const CLOSERS: Readonly<Record<string, string>> = { "{{": "}}", "{%": "%}", "{#": "#}" };

function errorIn(source: string): SourceError | undefined {
  try {
    parseTemplate(source);
    return undefined;
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

/** A template without its half-typed tags, so that the rest of it can be read. It is the source itself if that fails. */
export function recover(source: string): Recovery {
  const broken: Recovery["broken"][number][] = [];
  let text = source;
  for (let error = errorIn(text); error; error = errorIn(text)) {
    const { offset } = error;
    const suspects = broken.length < MOST_REPAIRS ? suspectsAt(text, offset) : [];
    const current = text;
    const tag =
      suspects.find((each) => errorIn(without(current, each))?.offset !== offset) ?? suspects.at(-1);
    if (!tag) return { text: source, broken: [] };
    // The `endif` of an `if` that was taken out is no mistake of its own.
    const isLeftOver = broken.length > 0 && /^\{%[-+]?\s*(?:end|el)/.test(text.slice(tag.start, tag.end));
    if (!isLeftOver) broken.push({ ...tag, error });
    text = without(text, tag);
  }
  return { text, broken };
}

/** The last two tags that open at or before an offset, each to its closer or else to the end of its line. Open ones come first. */
function suspectsAt(text: string, offset: number): Span[] {
  const tags = [...text.slice(0, offset + 2).matchAll(/\{[{%#]/g)].slice(-2).reverse();
  const spans = tags.map(({ 0: opener, index: start }) => {
    const rest = text.slice(start + 2);
    const [closer, next] = [rest.indexOf(CLOSERS[opener] ?? ""), rest.search(/\{[{%]/)];
    const line = rest.search(/\r?\n|$/);
    const isClosed = closer >= 0 && (next < 0 || closer < next);
    return { start, end: start + 2 + (isClosed ? closer + 2 : line), isClosed };
  });
  return [...spans.filter(({ isClosed }) => !isClosed), ...spans.slice(0, 1)];
}

/** An expression leaves a word, and the colon of a key. */
function without(text: string, { start, end }: Span): string {
  const tag = text.slice(start, end);
  const blank = tag.replace(/[^\r\n]/g, " ");
  const filler = tag.startsWith("{{") ? `_${tag.endsWith(":") ? ":" : " "}` : "";
  return text.slice(0, start) + filler + blank.slice(filler.length) + text.slice(end);
}

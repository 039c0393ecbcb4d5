// Text that needs no quotes: in templates, in copied files, and in comments.
import {
  applySplices,
  firstIndex,
  fitted,
  type Operation,
  type Piece,
  refusal,
  type SaltDocument,
  type Span,
  sourceOf,
  spansOver,
  TAG,
  type Tag,
  withBracesEscaped,
} from "salt-codemod/internal";
import {
  type Find,
  hasTags,
  type Kind,
  NO_JINJA,
  spliced,
  type TextPlace,
  withTextsJoined,
} from "./place.ts";

/** The same substitutions, as Jinja must be given them. A brace may also make a tag with the text next to it. */
export const escapingBraces =
  (find: Find): Find =>
  (text) =>
    find(text).map(({ start, end, pieces }) => {
      const joined = withTextsJoined(pieces);
      const escaped = joined.flatMap((piece, index): Piece[] => {
        if (typeof piece !== "string") return [piece];
        const opens = index === 0 && text[start - 1] === "{" && /^[{%#]/.test(piece);
        const closes = piece.endsWith("{") && (index < joined.length - 1 || /[{%#\0]/.test(text.charAt(end)));
        const inner = withBracesEscaped(piece.slice(Number(opens)));
        const tail = inner.at(-1);
        if (closes && typeof tail === "string" && tail !== "")
          inner.splice(-1, 1, tail.slice(0, -1), { tag: "{{ '{' }}" });
        return opens ? [{ tag: `{{ '${piece.charAt(0)}' }}` }, ...inner] : inner;
      });
      return { start, end, pieces: escaped };
    });

/** A span of a source, with `TAG` for each of `tags` and a line feed for each line end. `write` makes the edit for a part of it. */
export function textPlace(
  source: string,
  span: Span,
  tags: readonly Span[],
  kind: Kind,
  write: (part: Span, pieces: readonly Piece[]) => Operation,
  adapt: (find: Find) => Find = (find) => find,
): TextPlace {
  /** Where the text is shorter than the source: at which of its offsets, and by how much so far. */
  const shifts: [at: number, by: number][] = [];
  let text = "";
  let at = span.start;
  for (const tag of [...spansOver(tags, span), undefined]) {
    for (const [index, line] of source
      .slice(at, tag?.start ?? span.end)
      .split("\r\n")
      .entries()) {
      if (index > 0) shifts.push([text.length + 1, (shifts.at(-1)?.[1] ?? 0) + 1]);
      text += index > 0 ? `\n${line}` : line;
    }
    if (tag) shifts.push([text.length + 1, (shifts.at(-1)?.[1] ?? 0) + tag.end - tag.start - 1]);
    if (tag) text += TAG;
    at = tag?.end ?? at;
  }
  const inSource = (offset: number): number =>
    span.start + offset + (shifts[firstIndex(shifts, ([from]) => from > offset) - 1]?.[1] ?? 0);
  return {
    ...span,
    kind: () => kind,
    texts: [text],
    replace: (find) =>
      adapt(find)(text).map(({ start, end, pieces }) => {
        const part = { start: inSource(start), end: inSource(end) };
        return { ...part, old: text.slice(start, end), operation: write(part, pieces) };
      }),
  };
}

const splice = (source: string, part: Span, pieces: readonly Piece[]): Span & { text: string } => ({
  ...part,
  text: fitted(sourceOf(pieces), 0, source, part.start),
});

export const afterMark = (source: string): number => Number(source.startsWith("\ufeff"));

/** A file, or a part of one, that goes to a minion as it is. */
export function plainPlace(source: string, span: Span, kind: Kind): TextPlace {
  return textPlace(source, span, [], kind, (part, pieces) =>
    hasTags(pieces)
      ? NO_JINJA
      : kind === "comments" && sourceOf(pieces).includes("\n")
        ? ENDS_COMMENT
        : spliced("none", splice(source, part, pieces)),
  );
}

const ENDS_COMMENT = refusal("bad-value", "the new text would end the comment");

/** Text that Jinja prints. `around` is what it stands in: a YAML comment, or else a scalar elsewhere or YAML that cannot be read, where only plain words are safe. */
export function printedPlace(
  document: SaltDocument,
  span: Span,
  around?: "comment" | "scalar" | "unread",
): TextPlace {
  const { source, template, templating } = document;
  const isRaw = ({ start }: Span): boolean =>
    template.tags[firstIndex(template.tags, (tag) => tag.start >= start) - 1]?.name === "raw";
  const write = (part: Span, pieces: readonly Piece[]): Operation => {
    const text = sourceOf(pieces);
    if (around === "comment" && /[\r\n]/.test(text)) return ENDS_COMMENT;
    if (around && around !== "comment" && syntaxOf(text) !== syntaxOf(document.textOf(part)))
      return around === "unread"
        ? UNREAD
        : refusal(
            "misprinted-value",
            "Jinja prints it into a scalar, where YAML may take the new text for syntax",
          );
    if (hasTags(pieces) && !templating) return NO_JINJA;
    const inRaw = pieces.map((piece) =>
      typeof piece === "string" || !isRaw(part)
        ? piece
        : (/^\{\{ '([{%#]+)' \}\}$/.exec(piece.tag)?.[1] ?? { tag: `{% endraw %}${piece.tag}{% raw %}` }),
    );
    return spliced(around === "comment" ? "data" : "tags", splice(source, part, inRaw));
  };
  return textPlace(
    source,
    span,
    template.tags,
    around === "comment" ? "comments" : around ? "values" : "text",
    write,
    templating ? escapingBraces : undefined,
  );
}

const UNREAD = refusal(
  "invalid-yaml",
  "no choice of Jinja branches shows this as valid YAML, so it cannot be told what quotes it needs",
);

/** The characters of a text that YAML may take for syntax. */
export const syntaxOf = (text: string): string =>
  text.replace(/[\p{L}\p{N}_./+=~^()]|(?<=\S)[-:@](?=\S)|(?<=\S) (?=[^\s#])/gu, "");

/** The inside of a `{# #}`. */
export function commentPlace({ source }: SaltDocument, tag: Tag): TextPlace {
  const inside = { start: tag.start + 2 + tag.open.length, end: tag.end - 2 - tag.close.length };
  const text = source.slice(inside.start, inside.end);
  return {
    ...inside,
    kind: () => "comments",
    texts: [text],
    replace(find) {
      const now = applySplices(
        text,
        find(text).map(({ start, end, pieces }) => ({ ...splice(source, inside, pieces), start, end })),
      );
      const isSound =
        !now.includes("#}") &&
        (tag.open !== "" || !/^[-+]/.test(now)) &&
        (tag.close !== "" || !/[-+]$/.test(now));
      const whole = {
        start: tag.start,
        end: tag.end,
        text: source.slice(tag.start, inside.start) + now + source.slice(inside.end, tag.end),
      };
      return [{ ...inside, old: text, operation: isSound ? spliced("tags", whole) : ENDS_COMMENT }];
    },
  };
}

// The filters, methods and functions that make one text of others.
import { GAP } from "../../salt/globs.ts";
import {
  concat,
  derivedText,
  fromPieces,
  gapFor,
  isKnown,
  join,
  knownText,
  type PartialString,
  slice,
  split,
} from "../values/text.ts";
import { type Shape, union, type Value } from "../values/value.ts";
import { type Builtin, Invocation } from "./invocation.ts";

/** Puts values in the places of `%s`. Any other directive makes the result unknown. */
function fill([format, ...values]: PartialString[]): PartialString | undefined {
  const pieces = format && isKnown(format) ? split(format, "%s") : [];
  if (pieces.length !== values.length + 1 || pieces.some(({ text }) => text.includes("%"))) return undefined;
  return concat(pieces.flatMap((piece, index) => [piece, values[index] ?? knownText("")]));
}

export const percent: Builtin = (call) => {
  const [list, other] = call.at(1) ?? [];
  const values = list?.kind === "list" && !other ? list.items : call.positional.slice(1);
  return call.onTexts(fill, [call.subject, ...values]);
};

export function joined(call: Invocation, list: Value, separator: Value): Value | undefined {
  const results = list.map((shape) =>
    shape.kind === "list" && shape.isExact
      ? call.onTexts(([between, ...items]) => between && join(items, between), [separator, ...shape.items])
      : undefined,
  );
  return results.every((result) => result !== undefined) ? union(...results) : undefined;
}

export const replace: Builtin = (call) =>
  call.onTexts(([text, from, to, count]) =>
    text && to && from?.text && isKnown(text) && isKnown(from) && !count
      ? join(split(text, from.text), to)
      : undefined,
  );

export const known =
  (operation: (text: PartialString, ...args: string[]) => Shape | undefined): Builtin =>
  (call) =>
    call.onTexts(([text, ...args]) =>
      text && [text, ...args].every(isKnown) ? operation(text, ...args.map((each) => each.text)) : undefined,
    );

export const trim: Builtin = (call) =>
  call.onTexts(([text, characters]) =>
    text && !characters
      ? slice(text, text.text.length - text.text.trimStart().length, text.text.trimEnd().length)
      : undefined,
  );
const recased =
  (name: string, change: (text: string) => string): Builtin =>
  (call) =>
    call.onTexts(([text]) => {
      if (!text || text.text === GAP) return undefined;
      if (isKnown(text)) return change(text.text) === text.text ? text : derivedText(text, change(text.text));
      return concat(
        text.pieces.map((piece) => {
          const part = fromPieces([piece]);
          if (piece.unknown) return gapFor({ kind: "unknown", operation: name, operands: [[piece.unknown]] });
          return change(piece.text) === piece.text ? part : derivedText(part, change(piece.text));
        }),
      );
    });
export const lower = recased("|lower", (text) => text.toLowerCase());
export const upper = recased("|upper", (text) => text.toUpperCase());

/** `str.format`, with `{}`, `{0}` and `{name}`. A conversion or a format spec makes the result unknown. */
export const format: Builtin = ({ positional, keywords, pillar }) => {
  const names = [...positional.slice(1).map((_, index) => String(index)), ...keywords.keys()];
  if (names.some((name) => name.startsWith("*"))) return undefined;
  return new Invocation([...positional, ...keywords.values()], new Map(), pillar).onTexts(
    ([text, ...values]) => {
      if (!text || !isKnown(text)) return undefined;
      const parts: PartialString[] = [];
      let [at, next] = [0, 0];
      for (const { index, 0: field, 1: name } of text.text.matchAll(/\{\{|\}\}|\{(\w*)\}|[{}]/g)) {
        const isEscape = name === undefined && field.length === 2;
        const value = isEscape
          ? slice(text, index, index + 1)
          : values[names.indexOf(name === "" ? String(next++) : (name ?? ""))];
        if (!value) return undefined;
        parts.push(slice(text, at, index), value);
        at = index + field.length;
      }
      return concat([...parts, slice(text, at)]);
    },
  );
};

const SLASH = knownText("/");

/** Salt's `path_join` normalizes the path, and takes no later part for an absolute one. */
export const pathJoin: Builtin = ({ positional, keywords, pillar }) => {
  if ([...keywords.keys()].some((name) => name !== "use_posixpath")) return undefined;
  return new Invocation(positional, new Map(), pillar).onTexts((texts) => {
    const parts = texts
      .map((part) =>
        slice(part, /^(?:\.?\/)*/.exec(part.text)?.[0].length ?? 0, part.text.replace(/\/+$/, "").length),
      )
      .filter(({ text }) => text !== "" && text !== ".");
    const path = concat([knownText(/^\/*/.exec(texts[0]?.text ?? "")?.[0] ?? ""), join(parts, SLASH)]);
    return parts.length === 0 || /\/\/|(?:^|\/)\.\.?(?:\/|$)/.test(path.text) ? undefined : path;
  });
};

/** `os.path.join`, which starts again at an absolute part. What is unknown may be one, unless it is a grain. */
export const fileJoin: Builtin = (call) =>
  call.onTexts(([first, ...rest]) => {
    let path = first;
    for (const part of rest) {
      const start = part.pieces[0]?.unknown;
      if (!path || (start && start.kind !== "grains")) return undefined;
      path = part.text.startsWith("/")
        ? part
        : concat(/(?:^|\/)$/.test(path.text) ? [path, part] : [path, SLASH, part]);
    }
    return path;
  });

/** A gap may hold a slash, so the last part of the path must be known. */
const atLastPart =
  (take: (path: PartialString, start: number) => PartialString): Builtin =>
  (call) =>
    call.onTexts(([path]) => {
      const start = (path?.text.lastIndexOf("/") ?? 0) + 1;
      return path && !path.text.includes(GAP, start) ? take(path, start) : undefined;
    });

export const basename = atLastPart((path, start) => slice(path, start));
export const dirname = atLastPart((path, start) =>
  slice(path, 0, path.text.slice(0, start).replace(/\/+$/, "").length || start),
);

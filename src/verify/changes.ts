import { diffArrays } from "diff";
import type { Span } from "../jinja/ast.ts";
import type { Side } from "./side.ts";

/** A file's path on each side that has it. */
export interface ChangedFile {
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** A line that a diff shows with a `-` or a `+`. The span is the part of it that differs. */
export interface ChangedLine extends Span {
  readonly side: Side;
  readonly path: string;
  readonly line: number;
  /** The lines that take each other's place have the same number. */
  readonly block: number;
}

/** Past this many differing lines, all the lines of a file count as changed. */
const MOST_EDITS = 4000;

const linesOf = (text: string): string[] => (text === "" ? [] : text.split(/(?<=\n)/));

export function changedLines(file: ChangedFile, before: Side, after: Side): ChangedLine[] {
  const [old, now] = [linesOf(before.text(file.before)), linesOf(after.text(file.after))];
  const parts = diffArrays(old, now, { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, value: old },
    { removed: false, added: true, value: now },
  ];
  const changed: ChangedLine[] = [];
  for (const [side, path, own, other] of [
    [before, file.before, "removed", "added"],
    [after, file.after, "added", "removed"],
  ] as const) {
    let [line, offset, block] = [1, 0, 0];
    for (const [index, part] of parts.entries()) {
      if (part[other]) continue;
      if (!part[own]) block++;
      const twin = [parts[index - 1], parts[index + 1]].find((each) => each?.[other])?.value;
      for (const [place, text] of part.value.entries()) {
        if (part[own] && path) {
          const { start, end } = differing(
            text,
            twin?.length === part.value.length ? twin[place] : undefined,
          );
          changed.push({ side, path, line, block, start: offset + start, end: offset + end });
        }
        line++;
        offset += text.length;
      }
    }
  }
  return changed;
}

/** The part of a line that is not in its twin, and at least one character. */
function differing(text: string, twin: string | undefined): Span {
  if (twin === undefined) return { start: text.search(/\S|\n|.$/), end: text.length };
  let [start, tail] = [0, 0];
  const most = Math.min(text.length, twin.length);
  while (start < most && text[start] === twin[start]) start++;
  while (tail < most - start && text.at(-1 - tail) === twin.at(-1 - tail)) tail++;
  // Where the twin only adds to it, the place counts as that of the character before.
  return start < text.length - tail
    ? { start, end: text.length - tail }
    : { start: Math.max(0, start - 1), end: Math.max(1, start) };
}

import { SourceError } from "../jinja/source.ts";
import type { FileStore } from "../run/store.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import { visibleSource } from "./words.ts";

const WIDTH = 140;

/** A diagnostic's source line, cut at its column and ready to show. */
export interface Excerpt {
  readonly lead: string;
  readonly rest: string;
}

export type Excerpts = ReadonlyMap<Diagnostic, Excerpt>;

/** Call this before the plan is written: positions refer to the files as they were. */
export function excerpts(diagnostics: readonly Diagnostic[], store: Pick<FileStore, "read">): Excerpts {
  const found = new Map<Diagnostic, Excerpt>();
  let open: { path: string; lines: string[] } | undefined;
  for (const diagnostic of diagnostics.toSorted(
    (a, b) => Number(a.path > b.path) - Number(a.path < b.path),
  )) {
    const { path, line, column } = diagnostic;
    if (open?.path !== path) open = { path, lines: linesOf(store, path) };
    const text = open.lines[line - 1] ?? "";
    const start = text.length > WIDTH ? Math.max(0, column - 1 - WIDTH / 2) : 0;
    const lead = (start > 0 ? "…" : "") + visibleSource(text.slice(start, column - 1));
    const rest =
      visibleSource(text.slice(column - 1, start + WIDTH)) + (text.length > start + WIDTH ? "…" : "");
    if ((lead + rest).trim()) found.set(diagnostic, { lead, rest });
  }
  return found;
}

function linesOf(store: Pick<FileStore, "read">, path: string): string[] {
  try {
    return store
      .read(path)
      .replace(/^\ufeff/, "")
      .split(/\r?\n/);
  } catch (error) {
    // The diagnostic may be about a file that is new, or that cannot be read.
    if (error instanceof SourceError) return [];
    throw error;
  }
}

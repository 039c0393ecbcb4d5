import { SourceError } from "../jinja/source.ts";

/** Files to read a tree from. Paths are relative to `root`, with forward slashes. */
export interface Files {
  readonly root: string;
  readonly paths: readonly string[];
  /** Each link inside the tree, with the real path that it leads to. */
  readonly links: ReadonlyMap<string, string>;
  /** What else is in the tree: folders that are never searched, links that are not followed, and devices. */
  readonly unlisted?: readonly string[] | undefined;
  /** Throws a `SourceError` for a file that is not text that can be read. */
  read(path: string): string;
  /** As `read`, for text that need not be kept. */
  readonly glance?: (path: string) => string;
}

/** What `compute` gives, or nothing if it meets a file that is broken. */
export function unlessBroken<T>(compute: () => T): T | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof SourceError) return undefined;
    throw error;
  }
}

/** A file's text for a search, in which an unreadable file has nothing to find. */
export function searchableText(files: Pick<Files, "read">, path: string): string {
  return unlessBroken(() => files.read(path)) ?? "";
}

/** Why a file cannot be read as text, if it cannot. */
export function readingError(files: Pick<Files, "read">, path: string): SourceError | undefined {
  try {
    files.read(path);
    return undefined;
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

/** The files of one tree. Paths are relative to `root`, with forward slashes. */
export interface FileStore {
  readonly root: string;
  /** Every file once, by its real path, sorted. Files that must not be written are included. */
  readonly paths: readonly string[];
  /** Each link that stays inside the tree, to a file or a folder, with the real path it leads to. */
  readonly links: ReadonlyMap<string, string>;
  /** What else is in the tree: folders that are never searched, links that are not followed, and devices. */
  readonly unlisted?: readonly string[] | undefined;
  /** The text, with its byte-order mark. Throws a `SourceError` if it is not UTF-8, or is too large. */
  read(path: string): string;
  /** Why a path, which need not exist, must not be written: "is excluded by --exclude x", say. */
  protection(path: string): string | undefined;
  /** Whether the paths that the user gave take this file in. */
  isTarget(path: string): boolean;
}

import ignore from "ignore";

/** Matches relative paths against the lines of a `.gitignore`. */
export function matchesIgnorePatterns(lines: string): (path: string) => boolean {
  const patterns = ignore({ ignorecase: false }).add(lines);
  return (path) => patterns.ignores(path);
}

/** What a chat, a web page or a word processor leaves in text that is copied from it, where a parser stumbles on it. */
const TRACES: readonly (readonly [RegExp, string])[] = [
  [/^ {0,3}(?:```|~~~)/m, "a Markdown fence. Delete that line, and the one that closes it"],
  [
    /[\u00a0\u2007\u202f\u3000](?<=(?:^[ -]*|[:,{[] *).)/m,
    "a no-break space, which does not count as a space. Type a plain one",
  ],
  [
    /[\u2018\u201c](?<=(?:^[ -]*|[:,{[] *).)/m,
    "curly quotes, which do not count as quotes. Type straight ones",
  ],
];

/** A line to add to an error about a file that has such a trace, or else nothing. `place` gives `path:line`. */
export function pastedIn(source: string, place: (offset: number) => string): string {
  for (const [pattern, what] of TRACES) {
    const offset = source.search(pattern);
    if (offset >= 0) return `\nThe likely cause is at ${place(offset)}: ${what}`;
  }
  return "";
}

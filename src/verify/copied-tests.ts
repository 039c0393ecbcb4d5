// A change that takes text to another file takes the tests around it along. To assume one and not its copy would make up a difference.
import { addTo, groupBy, once } from "../base/maps.ts";
import { testsIn } from "../jinja/conditions.ts";
import type { Assumptions } from "../run/profile.ts";
import type { ChangedFile } from "./changes.ts";
import type { Side } from "./side.ts";

/** The Jinja tests that a change writes into one file, and that another changed file had. */
export class CopiedTests {
  /** By a test's text, the files that it comes from and goes to, as a profile names them. */
  readonly #files: () => ReadonlyMap<string, readonly string[]>;

  constructor(files: readonly ChangedFile[], sides: readonly [Side, Side]) {
    this.#files = once(() => filesByCopiedTest(files, sides));
  }

  /** A file, with those that must give one of its tests the same answer. */
  filesSharing(path: string, text: string): readonly string[] {
    const paths = this.#files().get(text);
    return paths?.includes(path) ? paths : [path];
  }

  /** Adds the copies of each assumed test. What is given for a file stands. */
  extend(assumed: Assumptions): Assumptions {
    const all = { ...assumed };
    for (const [path, tests] of Object.entries(assumed))
      for (const [text, holds] of Object.entries(tests))
        for (const other of this.filesSharing(path, text)) all[other] = { [text]: holds, ...all[other] };
    return all;
  }
}

function filesByCopiedTest(
  files: readonly ChangedFile[],
  [before, after]: readonly [Side, Side],
): Map<string, string[]> {
  const testsOf = (side: Side, path: string | undefined): ReadonlyMap<string, readonly unknown[]> => {
    const template = path === undefined ? undefined : side.templateOf(path);
    return groupBy(template ? testsIn(template) : [], ({ text }) => text);
  };
  const [from, to] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const file of files) {
    const path = file.after ?? file.before ?? "";
    const [old, now] = [testsOf(before, file.before), testsOf(after, file.after)];
    for (const text of old.keys()) addTo(from, text, path);
    // Where a test has gone, a new one may be that one rewritten, and no copy.
    if ([...old].some(([text, tests]) => tests.length > (now.get(text)?.length ?? 0))) continue;
    for (const [text, tests] of now) if (tests.length > (old.get(text)?.length ?? 0)) addTo(to, text, path);
  }
  return new Map(
    [...to].flatMap(([text, paths]) =>
      from.has(text) ? [[text, [...new Set([...(from.get(text) ?? []), ...paths])]]] : [],
    ),
  );
}

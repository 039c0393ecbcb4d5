import { readdirSync, readFileSync } from "node:fs";
import { CODES } from "../../src/check/codes.ts";
import { checkTree } from "../../src/run/check.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { filesIn } from "../model/support.ts";

const MARK = / +<- (error|warning) ([\w-]+)(?: \/(.*)\/)?$/gm;

/**
 * A line `=== title` starts a case, which is a tree as `filesIn` takes it. `<- error code /message/` marks each finding.
 * Salt must fail on a case if and only if it has an error, unless its title ends in `(Salt passes)`, for an error in a
 * branch that is not taken, `(Salt fails)`, `(3008 fails)` or `(not run)`.
 */
function casesIn(text) {
  const [, ...parts] = text.split(/^=== (.*)\n/m);
  return Array.from({ length: parts.length / 2 }, (_, index) => {
    const marked = Object.entries(filesIn(parts[2 * index + 1]));
    const expected = marked.flatMap(([path, source]) =>
      [...source.matchAll(MARK)].map(({ index, 1: severity, 2: code, 3: saying = "" }) => ({
        place: `${path}:${source.slice(0, index).split("\n").length} ${severity} ${code}`,
        saying,
      })),
    );
    const files = Object.fromEntries(marked.map(([path, source]) => [path, source.replace(MARK, "")]));
    return { title: parts[2 * index], files, expected };
  });
}

const folder = new URL("cases/", import.meta.url);

export const CASES = readdirSync(folder).flatMap((name) =>
  casesIn(readFileSync(new URL(name, folder), "utf8")),
);

const treeOf = (text, { path = "a.sls", beside }) =>
  filesIn(
    Object.entries({ [path]: text, ...beside })
      .map(([name, source]) => `--- ${name}\n${source}`)
      .join(""),
  );

export const EXAMPLES = Object.entries(CODES).flatMap(([code, { example }]) =>
  example ? { code, wrong: treeOf(example.wrong, example), right: treeOf(example.right, example) } : [],
);

export function diagnosticsOf(files, check = {}) {
  const settings = {
    store: memoryStore(files),
    stateRoots: ["salt", "formula"],
    pillarRoots: ["pillar"],
    check,
  };
  return checkTree(settings).diagnostics;
}

export const placeOf = ({ path, line, severity, code }) => `${path}:${line} ${severity} ${code}`;

// Finds a pattern in a whole tree, for `search` and `rewrite`.
import { memoized } from "../base/maps.ts";
import type { Span } from "../jinja/ast.ts";
import { type Format, printsStates, printsYaml } from "../model/tree/formats.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Match, matchesIn } from "../salt/patterns/matches.ts";
import { CodePattern } from "../salt/patterns/pattern.ts";
import { PatternError } from "../salt/patterns/source.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { TransformContext } from "../transform/transform.ts";
import { unreadableNotes } from "../transform/unseen-notes.ts";
import { visitFiles } from "./files.ts";
import { Limits, type LimitValues } from "./limits.ts";
import { parseRegex, withTimeLimit } from "./regex.ts";

export const captureOption = {
  type: "list",
  placeholder: "NAME=REGEX",
  description: "Only where the text of this capture has a match of the regular expression",
} as const;

/** Makes a mistake in a pattern or a template the user's. */
export function asUsage<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof PatternError ? new UsageError(error.message) : error;
  }
}

/** `captures` are as `X=REGEX`, and `noun` names the pattern in errors. */
export function compilePattern(typed: string, captures: readonly string[], noun: string): CodePattern {
  if (typed.trim() === "")
    throw new UsageError(`${noun} is empty. If it has a dollar sign, put it in single quotes for the shell`);
  const regexes = new Map<string, RegExp[]>();
  for (const capture of captures) {
    const [, name, source = ""] = /^\$*(\w+)=(.*)$/s.exec(capture) ?? [];
    if (name === undefined) throw new UsageError(`a capture is narrowed as NAME=REGEX, not "${capture}"`);
    regexes.set(name, [...(regexes.get(name) ?? []), parseRegex(source, "", `the narrowing of ${name}`)]);
  }
  const constraints = [...regexes].map(([name, all]) => {
    const test = (text: string): boolean =>
      all.every((regex) => withTimeLimit(regex, `a capture of $${name}`, () => regex.test(text)));
    return [name, { test: memoized(test) }] as const;
  });
  return asUsage(() => new CodePattern(typed, Object.fromEntries(constraints), noun));
}

/** Visits the matches of each target file, and reports what could hide more. */
export function visitMatches(
  context: TransformContext<LimitValues>,
  pattern: CodePattern,
  visit: (document: SaltDocument, matches: readonly Match[], format: Format) => void,
): void {
  const { tree, warn, info } = context;
  const isYamlPattern = pattern.parsed.kind === "yaml";
  const limits = new Limits(context, (text) => pattern.prefilter.test(text));
  visitFiles(context, limits, pattern.prefilter, (path, formatOf) => {
    // Parsing a file takes far less than finding out what renders it.
    if (!isYamlPattern && tree.tryDocument(path, (document) => pattern.fitsIn(document).length) === 0) return;
    const format = formatOf();
    if (!format || (isYamlPattern ? format.language !== "yaml" : format.jinja === false)) return;
    const document = format.jinja ? tree.document(path) : tree.parse(path, false);
    const accept = (span: Span): boolean =>
      isYamlPattern
        ? limits.meet(path, span) && printsYaml(tree, document, document.bodyAt(span.start))
        : limits.hold(path, span);
    const matches = matchesIn(
      document,
      pattern,
      () => format.language === "yaml",
      accept,
      (body) => printsStates(tree, path, body),
    );
    for (const { at, code, message } of isYamlPattern && !limits.exist
      ? unreadableNotes(document, pattern.prefilter)
      : [])
      (path.endsWith(".sls") ? warn : info)(at, code, message);
    const [first] = matches;
    if (first && format.jinja === "maybe" && !isYamlPattern)
      warn(
        first,
        "maybe-template",
        `this file was left alone, though it has ${matches.length === 1 ? "a match" : `${matches.length} matches`}: no state is seen to render it. If one does, edit it by hand`,
      );
    else if (first) visit(document, matches, format);
  });
}

import { renderCalls, renderMatches, renderOutlines } from "../report/listings.ts";
import { count, ofSeverity, printableJson } from "../report/words.ts";
import { searchTree } from "../run/search.ts";
import { findCalls, inspectFiles } from "../run/survey.ts";
import { requireSelection, selectorFrom } from "../transform/selector-options.ts";
import type { FindFlags } from "./find.ts";
import type { TreeFlags } from "./options.ts";
import { conclude, open, setExitCode } from "./reporting.ts";
import type { SearchFlags } from "./search.ts";
import { selectorValues } from "./selector-flags.ts";
import { print, styleFor } from "./terminal.ts";

type Flags = TreeFlags & { readonly format: string };

export async function printCalls(paths: readonly string[], flags: FindFlags): Promise<void> {
  const values = selectorValues(flags);
  requireSelection(values);
  // Unlike a transform, `find` takes a module's name alone, for the `extend`s that name no function.
  const selector = {
    ...selectorFrom({ ...values, function: undefined }, values.arg),
    function: values.function ?? "*",
  };
  const settings = open(paths, flags);
  const { store } = settings;
  const { calls, diagnostics, scanned } = await findCalls(settings, selector);
  setExitCode(diagnostics);
  if (flags.format === "json") {
    const summary = { scanned, found: calls.length };
    return print(printableJson({ version: 1, root: store.root, calls, diagnostics, summary }, 2));
  }
  print(renderCalls(calls, styleFor(process.stdout, store.root)));
  conclude(store, diagnostics, `Found ${count(calls.length, "call")} (${count(scanned, "file")} scanned).`);
}

export async function printMatches(
  pattern: string,
  paths: readonly string[],
  flags: SearchFlags,
): Promise<void> {
  const settings = open(paths, flags);
  const { store } = settings;
  const { matches, diagnostics, scanned } = await searchTree(
    settings,
    pattern,
    flags.capture ?? [],
    selectorValues(flags),
  );
  setExitCode(diagnostics);
  if (flags.format === "json") {
    const summary = { scanned, found: matches.length };
    return print(printableJson({ version: 1, root: store.root, matches, diagnostics, summary }, 2));
  }
  print(renderMatches(matches, styleFor(process.stdout, store.root)));
  const files = count(new Set(matches.map(({ path }) => path)).size, "file");
  const hint = matches.length === 0 ? hintFor(pattern) : "";
  conclude(
    store,
    diagnostics,
    `Found ${matches.length} ${matches.length === 1 ? "match" : "matches"} in ${files}.${hint}`,
  );
}

/** For the patterns that read like a search for text, and are not one. */
function hintFor(pattern: string): string {
  if (/^[\w.]+:$/.test(pattern))
    return `\nThat pattern is a key with no value. For any value, search for '${pattern} $_'.`;
  return /^[\w.-]+$/.test(pattern)
    ? "\nThat pattern is a Jinja expression, and not text. `salt-codemod find` lists states by function or ID."
    : "";
}

export function printFiles(paths: readonly string[], flags: Flags): void {
  const settings = open(paths, flags);
  const { store } = settings;
  const { files, diagnostics } = inspectFiles(settings);
  setExitCode(diagnostics);
  if (flags.format === "json") {
    print(printableJson({ version: 1, root: store.root, files, diagnostics }, 2));
    return;
  }
  print(renderOutlines(files, styleFor(process.stdout, store.root)));
  const errors = count(ofSeverity(diagnostics, "error").length, "error");
  conclude(store, diagnostics, `Inspected ${count(files.length, "file")}: ${errors}.`);
}

import { SourceError } from "../../jinja/source.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { select } from "../../transform/selection.ts";
import type { Note } from "../../transform/transform.ts";
import { passedOver, unreadableNotes, unseenIn } from "../../transform/unseen-notes.ts";
import { type Collector, hookFailure, type Part } from "./part.ts";

/** Shows one file to the parts of the transform called `name`, and reports it if it is broken. */
export function visitFile(
  path: string,
  parts: readonly Part[],
  { name, mendsIntegers }: { readonly name: string; readonly mendsIntegers: boolean },
  collector: Collector,
): void {
  const { tree } = collector;
  try {
    const source = parts.some(({ filter }) => filter) ? tree.read(path) : "";
    for (const part of parts)
      if (mayConcern(part, path, source, collector)) visit(part, path, mendsIntegers, collector);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    if (!collector.isTarget(path)) return;
    const { code, offset: start } = error;
    const isBinary = code === "not-utf8" && !path.endsWith(".sls") && !tree.isImportedByStates(path);
    if (isBinary) return;
    const message = `the file was left alone: ${error.message}`;
    collector.onFinding({ at: { path, start }, severity: "error", code, message, transform: name });
  }
}

function mayConcern({ filter }: Part, path: string, source: string, { tree, prefilter }: Collector): boolean {
  if (!filter || filter.test(source)) return true;
  return (
    !prefilter && tree.tryDocument(path, ({ template }) => template.legacyIntegers.length === 0) === true
  );
}

function visit(
  { transform, selector, filter, context, facts }: Part,
  path: string,
  mendsIntegers: boolean,
  collector: Collector,
): void {
  const { tree } = collector;
  const isTarget = context.mayEdit(path);
  if (!isTarget && !transform.scan) return;
  const report = (notes: readonly Note[]): void => {
    if (isTarget) for (const note of notes) collector.onFinding({ ...note, transform: transform.name });
  };
  if ((selector || !transform.files) && !tree.holdsStates(path)) {
    if (selector && isTarget) report(passedOver(tree, path, selector));
    return;
  }

  const document = tree.document(path);
  if (!mendsIntegers) rejectLegacyIntegers(document);
  const selection = selector && select(tree, document, selector, collector.prefilter ? filter : undefined);
  // Without the prefilter, broken states that the transform has no interest in are met too.
  const concerns = ({ at, code }: Note): boolean =>
    collector.prefilter ||
    code !== "invalid-yaml" ||
    document
      .sections(document.bodyAt(at.start ?? 0), filter)
      .some((section) => unseenIn(document, section).some(({ start }) => start === at.start));
  report(selection?.notes.filter(concerns) ?? []);
  if (!selector && !transform.files && filter) report(unreadableNotes(document, filter));
  if (isTarget && (selection?.calls.length || selection?.notes.some(({ severity }) => severity !== "info")))
    collector.onMatch(selection.calls.length > 0);
  if (selection?.calls.length === 0) return;
  document.selected = selection?.calls ?? [];
  try {
    if (isTarget) transform.file?.(document, context);
    for (const fact of transform.scan?.(document, context) ?? []) facts.push(fact);
  } catch (error) {
    // A broken file is reported, and the run goes on.
    throw error instanceof SourceError ? error : hookFailure(transform, `on ${path}`, error);
  }
}

export function rejectLegacyIntegers({ template, source }: SaltDocument): void {
  const [integer] = template.legacyIntegers;
  if (!integer) return;
  const written = source.slice(integer.start, integer.end);
  throw new SourceError(
    `Jinja rejects the integer ${written} for its leading zero. Put it in quotes, or run \`salt-codemod apply upgrade\``,
    integer.start,
  );
}

import { diffArrays } from "diff";
import type { Splice } from "../../edit/splice.ts";
import { SaltDocument } from "../../salt/document.ts";
import { edit } from "../../salt/edit.ts";
import type { Transform, TransformContext } from "../transform.ts";
import { jscodeshiftWith } from "./collections.ts";
import { Draft } from "./draft.ts";

export type JscodeshiftFunction = (
  file: { readonly path: string; readonly source: string },
  api: Readonly<Record<"jscodeshift" | "j" | "report" | "stats", unknown>>,
  options: Readonly<Record<string, unknown>>,
) => unknown;

/** A line diff is quadratic in the lines that differ, so past this many the file is replaced whole. */
const MOST_DIFFERING_LINES = 1000;

/** Makes a transform of a jscodeshift function. `settings` are the other fields, such as `options`. */
export function fromJscodeshift(run: JscodeshiftFunction, settings: Transform): Transform {
  return {
    ...settings,
    file: (document, context) => visit(run, document, context, Boolean(settings.select)),
  };
}

function visit(
  run: JscodeshiftFunction,
  document: SaltDocument,
  context: TransformContext,
  selects: boolean,
): void {
  const { path, source } = document;
  const holdsStates = context.tree.holdsStates(path);
  const drafts: Draft[] = [];
  const j = jscodeshiftWith((text) => {
    const parsed = text === source ? document : reparsed(document, text);
    if (selects && parsed !== document) throw new TypeError("with select, j() takes only file.source");
    const draft = new Draft(parsed, selects ? parsed.selected : holdsStates ? parsed.calls : []);
    drafts.push(draft);
    return draft;
  });
  const report = (message: unknown): void => context.info({ path }, "report", String(message));
  const result = run({ path, source }, { jscodeshift: j, j, report, stats: report }, context.options);
  if (result !== undefined && result !== null && typeof result !== "string") {
    // The run ends with the error below, whatever becomes of the promise.
    if (result instanceof Promise) result.catch(() => {});
    throw new TypeError("it must return toSource(), other text or nothing, and cannot be async");
  }
  if (holdsStates && !selects && drafts.length > 0) warnOfUnseen(document, context);
  submit(result ?? source, drafts, document, context);
}

function reparsed({ path, templating }: SaltDocument, text: string): SaltDocument {
  try {
    return new SaltDocument(path, text, templating);
  } catch (cause) {
    // A `SourceError` would be put down to the file.
    throw new Error(`the text given to j() does not parse: ${(cause as Error).message}`, { cause });
  }
}

function submit(
  text: string,
  drafts: readonly Draft[],
  document: SaltDocument,
  context: TransformContext,
): void {
  const own = drafts.filter((draft) => draft.document === document);
  const printed = own.flatMap((draft) => draft.printed).findLast((each) => each.text === text);
  if (printed) {
    for (const { description, edits } of printed.changes) context.change(description, edits);
    return;
  }
  for (const draft of drafts) {
    const at = (start: number) => ({ path: document.path, start: draft.document === document ? start : 0 });
    for (const { call, description, code, reason } of draft.printed.at(-1)?.refused ?? [])
      context.refuse(at(call.start), code, `cannot ${description}: ${reason}. It needs editing by hand`);
    const [lost] = text === document.source ? draft.changes : [];
    if (lost && draft.printed.at(-1)?.text !== text)
      context.warn(
        at(lost.call.start),
        "not-returned",
        `did not ${lost.description}: the transform did not return toSource()`,
      );
  }
  // An edit for each run of lines, so that an ignore comment on any of them is seen.
  const edits = splicesBetween(document.source, text).map((splice) => edit.raw(document, [splice]));
  context.change("rewrite the file", edits);
}

function warnOfUnseen(document: SaltDocument, context: TransformContext): void {
  for (const body of document.outline.bodies) {
    if (body.scope && body.scope.tag.name !== "macro") continue;
    const [first] = document.unseen(body);
    const message = `the transform cannot see what is here, as no choice of Jinja branches shows it as valid YAML (${first?.reason})`;
    if (first) context.warn({ path: document.path, start: first.start }, "invalid-yaml", message);
  }
}

function splicesBetween(before: string, after: string): Splice[] {
  const lines = (text: string): string[] => text.split(/(?<=\n)/);
  const parts = diffArrays(lines(before), lines(after), { maxEditLength: MOST_DIFFERING_LINES });
  if (!parts) return [{ start: 0, end: before.length, text: after }];
  const splices: Splice[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const text = value.join("");
    const start = at;
    if (!added) at += text.length;
    if (!added && !removed) continue;
    const earlier = splices.at(-1)?.end === start ? splices.pop() : undefined;
    splices.push({
      start: earlier?.start ?? start,
      end: at,
      text: (earlier?.text ?? "") + (added ? text : ""),
    });
  }
  return splices;
}

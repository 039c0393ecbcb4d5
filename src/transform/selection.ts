import type { Body } from "../document/context.ts";
import { locator } from "../jinja/source.ts";
import type { StateCall } from "../salt/call.ts";
import { isPrinted, type SaltDocument } from "../salt/document.ts";
import { callsKnownModule, isKnownModule } from "../salt/modules.ts";
import type { CompiledSelector } from "../salt/selector.ts";
import type { SaltTree } from "../salt/tree.ts";
import type { Note } from "./transform.ts";

interface Selection {
  readonly calls: StateCall[];
  /** One for each thing that could match and was not picked. */
  readonly notes: Note[];
}

export function labelOf(call: StateCall): string {
  return call.id ? `${call.function} of ${call.id}` : call.function;
}

/** The calls that a selector picks in a file that holds states. `mention` only saves work. */
export function select(
  document: SaltDocument,
  selector: CompiledSelector,
  mention: RegExp | undefined,
): Selection {
  const selection: Selection = { calls: [], notes: [] };
  for (const body of document.outline.bodies) {
    if (isPrinted(body)) selectPrinted(document, body, selector, mention, selection);
    else selection.notes.push(...capturedNotes(document, body, selector));
  }
  selection.calls.sort((a, b) => a.start - b.start);
  return selection;
}

function selectPrinted(
  document: SaltDocument,
  body: Body,
  selector: CompiledSelector,
  mention: RegExp | undefined,
  { calls, notes }: Selection,
): void {
  const picked: StateCall[] = [];
  const sections = document.sections(body, mention);
  for (const call of document.callsInSections(body, sections)) {
    const verdict = selector.verdict(call);
    if (verdict === true) picked.push(call);
    else if (verdict) {
      const message = `${labelOf(call)} could match and was left alone: ${verdict.reason}. Check it by hand`;
      const isUnlikely = verdict.code === "no-function" && selector.selector.arg === undefined;
      notes.push({
        at: { path: call.path, start: call.start },
        severity: isUnlikely ? "info" : "warning",
        code: verdict.code,
        message,
      });
    }
  }
  for (const call of picked) calls.push(call);

  const { arg = "" } = selector.selector;
  let locate: ReturnType<typeof locator> | undefined;
  for (const section of sections) {
    const { unseen } = section.content;
    if (unseen.length === 0) continue;
    const text = unseen.map(({ start, end }) => document.source.slice(start, end)).join("\n");
    const couldHideCall =
      selector.spelling.test(text) && document.source.slice(section.start, section.end).includes(arg);
    const couldHideArgument =
      arg !== "" &&
      text.includes(arg) &&
      selector.spelling.test(document.source.slice(section.start, section.end));
    const [first] = unseen;
    if (!first || !(couldHideCall || couldHideArgument)) continue;
    locate ??= locator(document.source);
    const message =
      `a state here was left alone, because no choice of Jinja branches shows it as valid YAML ` +
      `(line ${locate(first.reasonOffset).line}: ${first.reason}). Mend it, or edit it by hand`;
    notes.push({
      at: { path: document.path, start: first.start },
      severity: "error",
      code: "invalid-yaml",
      message,
    });
  }
}

function capturedNotes(document: SaltDocument, body: Body, selector: CompiledSelector): Note[] {
  if (!selector.spelling.test(document.source.slice(body.start, body.end))) return [];
  const block = body.scope?.tag.name ?? "";
  return document
    .callsIn(body, selector.mention)
    .filter(
      (call) => selector.verdict(call) === true && (isKnownModule(call.module) || call.args().length > 0),
    )
    .map((call) => ({
      at: { path: call.path, start: call.start },
      severity: "warning",
      code: "captured-states",
      message: `${labelOf(call)} was left alone: it is inside a \`${block}\` block, whose text may be used for anything. Edit it by hand if it is a state`,
    }));
}

const WHY_NOT_STATES = {
  pillar: "the file is taken for pillar. If it holds states, name its root with --state-root",
  data: "the file is taken for data: it calls no known state module, and has entries that cannot be states",
  other: "the file's renderer line does not give plain YAML states",
  template: "no state file includes or imports this template. Edit it by hand if it holds states",
} as const;

/** Says so if a file that holds no states has something shaped like a call that the selector picks. */
export function passedOver(tree: SaltTree, path: string, selector: CompiledSelector): Note[] {
  const role = tree.roleOf(path);
  const source = tree.read(path);
  if (role === "top" || role === "state" || !selector.spelling.test(source)) return [];
  const isLikely = (role === "template" || role === "other") && callsKnownModule(source);
  if (role === "template" && !isLikely) return [];
  const call = tree.tryDocument(path, (document) =>
    document.callsMentioning(selector.mention).find((each) => selector.verdict(each) === true),
  );
  if (!call) return [];
  const message = `${labelOf(call)} was left alone: ${WHY_NOT_STATES[role]}`;
  return [
    {
      at: { path, start: call.start },
      severity: isLikely ? "warning" : "info",
      code: "not-a-state-file",
      message,
    },
  ];
}

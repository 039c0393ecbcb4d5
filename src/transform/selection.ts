import { memoized } from "../base/maps.ts";
import type { Body } from "../document/context.ts";
import type { Section } from "../document/section.ts";
import { firstIndex, locator } from "../jinja/source.ts";
import type { State } from "../model/states/states.ts";
import { unfollowedFlowOf } from "../model/states/unfollowed-flow.ts";
import { wholeCall } from "../model/states/whole-call.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { type PartialString, patternOf, sourceFileOf } from "../model/values/text.ts";
import type { StateCall } from "../salt/call.ts";
import { isPrinted, type SaltDocument } from "../salt/document.ts";
import { callsKnownModule, isKnownModule } from "../salt/modules.ts";
import { CompiledSelector, matchesGlob, type Selector } from "../salt/selector.ts";
import type { Note } from "./transform.ts";

interface Selection {
  readonly calls: StateCall[];
  /** One for each thing that could match and was not picked. */
  readonly notes: Note[];
}

export function labelOf(call: StateCall): string {
  const label = call.id ? `${call.function} of ${call.id}` : call.function;
  return call.parent ? `${call.node.key?.text} in ${label}` : label;
}

/** The calls that a selector picks in a file that holds states. `mention` only saves work. */
export function select(
  tree: SaltTree,
  document: SaltDocument,
  selector: CompiledSelector,
  mention: RegExp | undefined,
): Selection {
  const selection: Selection = { calls: [], notes: [] };
  for (const body of document.outline.bodies) {
    if (isPrinted(body)) selectPrinted(tree, document, body, selector, mention, selection);
    else selection.notes.push(...capturedNotes(document, body, selector));
  }
  selection.calls.sort((a, b) => a.start - b.start);
  return selection;
}

/** Whether a selector picks the call that prints a state. */
export function picks(tree: SaltTree, selector: Selector, { path, start }: State): boolean {
  const compiled = new CompiledSelector(selector);
  const call = tree.tryDocument(path, (document) =>
    document
      .callsInSections(document.bodyAt(start), [document.sectionAt(start) ?? []].flat())
      .find((each) => each.start === start),
  );
  return call !== undefined && compiled.verdict(wholeCall(call, tree)) === true;
}

/** Whether the model knows each function that Jinja prints for a call, and `glob` matches none of them. */
function isKnownToDiffer(tree: SaltTree, call: StateCall, glob: string): boolean {
  const { index } = tree;
  const siblings = call.neighbours.map(({ start }) => start);
  // Where a macro prints the function's line, the state's place is in the macro, and only its ID is here.
  const isPrintedHere = ({ id, path, start }: State): boolean =>
    id?.path === call.path &&
    call.idNodes.some(({ key }) => key?.start === id.start) &&
    !(path === call.path && siblings.includes(start));
  const states = [
    ...index.statesAt(call),
    ...index.rendersOf(call.path).flatMap((render) => render.states.filter(isPrintedHere)),
  ];
  const matches = matchesGlob(glob);
  return (
    states.length > 0 && states.every((state) => state.function !== undefined && !matches(state.function))
  );
}

/** Whether the model knows enough of each ID that Jinja prints for a call to rule it out. A minion may get other pillar. */
function hasOnlyOtherIds(tree: SaltTree, call: StateCall, selector: CompiledSelector): boolean {
  const states = tree.index.statesAt(call);
  const isOther = (text: PartialString): boolean =>
    !selector.mayTakeId(patternOf(text)) &&
    text.pieces
      .map(sourceFileOf)
      .every((path) => path === undefined || tree.pillarRootOf(path) === undefined);
  return states.length > 0 && states.every(({ id }) => id?.texts.every(isOther));
}

/** Whether a call's function matches `glob`, or Jinja could make it so. */
export function couldCall(tree: SaltTree, call: StateCall, glob: string): boolean {
  const isTemplated = call.functionPattern.length > 1;
  return (
    new CompiledSelector({ function: glob }).couldPick(call) &&
    !(isTemplated && isKnownToDiffer(tree, call, glob))
  );
}

function selectPrinted(
  tree: SaltTree,
  document: SaltDocument,
  body: Body,
  selector: CompiledSelector,
  mention: RegExp | undefined,
  { calls, notes }: Selection,
): void {
  const picked: StateCall[] = [];
  const sections = document.sections(body, mention);
  const found = document.callsInSections(body, sections);
  const { whole, arg } = selector.selector;
  const withEntries = (call: StateCall): StateCall[] =>
    selector.couldPick(call) ? [call, ...call.namesEntries] : [];
  for (const call of whole ? found.flatMap((each) => withEntries(wholeCall(each, tree))) : found) {
    const isPrinted = (): boolean =>
      selector.couldPick(call) && tree.index.arguments.printedFor(call, arg).length > 0;
    const printed = {
      code: "hidden-arguments",
      reason: `a macro, a fragment or an alias gives it \`${arg}\``,
    };
    const isNamed = (): boolean => selector.couldPick(call) && selector.mayTakeId(call.idPattern);
    const unfollowed = isNamed() && unfollowedFlowOf(tree, call);
    const verdict =
      unfollowed || selector.verdict(call) || (!whole && arg !== undefined && isPrinted() && printed);
    if (verdict === true) picked.push(call);
    else if (verdict) {
      if (verdict.code === "templated-function" && isKnownToDiffer(tree, call, selector.selector.function))
        continue;
      if (verdict.code === "templated-id" && hasOnlyOtherIds(tree, call, selector)) continue;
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
  const locate = memoized(locator);
  for (const section of sections) {
    const note = unseenNote(
      document,
      section,
      selector,
      picked,
      (offset) => locate(document.source)(offset).line,
    );
    if (note) notes.push(note);
  }
}

/** The text of a state that no view shows. Lines that are indented with a tab are read as broken entries after it. */
export function unseenIn(document: SaltDocument, section: Section): Section["content"]["unseen"] {
  const { source } = document;
  const unseen = [...section.content.unseen];
  for (let [last, next] = [section, document.sectionAt(section.limit)]; next && next.start > last.start; ) {
    if (!/^ *\t/.test(source.slice(source.lastIndexOf("\n", next.start) + 1, next.end))) break;
    unseen.push(...next.content.unseen);
    [last, next] = [next, document.sectionAt(next.limit)];
  }
  return unseen;
}

/** Says so if a part of a section that no view shows could hold a target, or arguments of a call that is picked. */
function unseenNote(
  document: SaltDocument,
  section: Section,
  { spelling, selector: { arg = "" } }: CompiledSelector,
  picked: readonly StateCall[],
  lineOf: (offset: number) => number,
): Note | undefined {
  const unseen = unseenIn(document, section);
  const [first] = unseen;
  if (!first) return undefined;
  const [text, whole] = [unseen.map((span) => document.textOf(span)).join("\n"), document.textOf(section)];
  const isTabbed = unseen.length > section.content.unseen.length;
  const why = `no choice of Jinja branches shows it as valid YAML (line ${lineOf(first.reasonOffset)}: ${first.reason})`;
  const note = (severity: Note["severity"], message: string): Note => ({
    at: { path: document.path, start: first.start },
    severity,
    code: "invalid-yaml",
    message,
  });
  const couldHideCall = spelling.test(text) && (whole + text).includes(arg);
  const couldHideArgument = arg !== "" && text.includes(arg) && spelling.test(whole);
  if (couldHideCall || couldHideArgument)
    return note("error", `a state here was left alone, because ${why}. Mend it, or edit it by hand`);
  const call = picked[firstIndex(picked, ({ start }) => start >= section.start)];
  if ((arg !== "" && !isTabbed) || !call || call.start >= section.end || !/\w["']?:/.test(text))
    return undefined;
  return note(
    "warning",
    `arguments of ${labelOf(call)} here were not seen, because ${why}. Check them by hand`,
  );
}

/** A warning for each state that no choice of Jinja branches shows as valid YAML. `mention` narrows the states. */
export function unreadableNotes(document: SaltDocument, mention?: RegExp): Note[] {
  const { path } = document;
  return document.sections(document.main, mention).flatMap(({ content }) =>
    content.unseen.slice(0, 1).map(({ reason, reasonOffset }) => ({
      at: { path, start: reasonOffset },
      severity: "warning" as const,
      code: "invalid-yaml",
      message: `this was not looked at, since it is not valid YAML as it is written: ${reason}. Mend it, or check it by hand`,
    })),
  );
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

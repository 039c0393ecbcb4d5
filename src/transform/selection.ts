import { memoized } from "../base/maps.ts";
import type { Body } from "../document/context.ts";
import { locator } from "../jinja/source.ts";
import { blockFillerOf } from "../model/states/inherited-blocks.ts";
import { isPrintedAsText } from "../model/states/printed-as-text.ts";
import type { State } from "../model/states/states.ts";
import { wholeCall } from "../model/states/whole-call.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { type PartialString, patternOf, saysSomething, sourceFileOf } from "../model/values/text.ts";
import type { StateCall } from "../salt/call.ts";
import { isPrinted, type SaltDocument } from "../salt/document.ts";
import { isGlob } from "../salt/globs.ts";
import { CompiledSelector, matchesGlob, type Selector } from "../salt/selector.ts";
import { labelOf } from "./reading.ts";
import type { Note } from "./transform.ts";
import { capturedNotes, unseenNote } from "./unseen-notes.ts";

interface Selection {
  readonly calls: StateCall[];
  /** One for each thing that could match and was not picked. */
  readonly notes: Note[];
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
    if (isPrinted(body) && !isPrintedAsText(tree, document, body))
      selectPrinted(tree, document, body, selector, mention, selection);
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

/** Whether one ID is asked for, and nothing that is known of a call's ID points to it: `{{ pillar.dir }}` could be anything. */
function couldHaveAnyId(tree: SaltTree, call: StateCall, selector: CompiledSelector): boolean {
  const { id } = selector.selector;
  const fits = (text: PartialString): boolean => saysSomething(text) && selector.mayTakeId(patternOf(text));
  return (
    id !== undefined &&
    !isGlob(id) &&
    call.idPattern.every((part) => part === "") &&
    !tree.index.statesAt(call).some((state) => state.id?.texts.some(fits))
  );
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
    const child = isNamed() && blockFillerOf(tree, call);
    const inherited = child && {
      code: "inherited-block",
      reason: `${child} extends this file, and may give it other arguments in a \`block\``,
    };
    const verdict =
      inherited || selector.verdict(call) || (!whole && arg !== undefined && isPrinted() && printed);
    if (verdict === true) picked.push(call);
    else if (verdict) {
      if (verdict.code === "templated-function" && isKnownToDiffer(tree, call, selector.selector.function))
        continue;
      if (verdict.code === "templated-id" && hasOnlyOtherIds(tree, call, selector)) continue;
      const message = `${labelOf(call)} could match and was left alone: ${verdict.reason}. Check it by hand`;
      const isUnlikely =
        (verdict.code === "no-function" && selector.selector.arg === undefined) ||
        (verdict.code === "templated-id" && couldHaveAnyId(tree, call, selector));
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

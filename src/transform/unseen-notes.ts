// What could hold a target, and cannot be seen or is not taken for states.

import type { Body } from "../document/context.ts";
import type { Section } from "../document/section.ts";
import { firstIndex } from "../jinja/source.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { StateCall } from "../salt/call.ts";
import { isPrinted, type SaltDocument } from "../salt/document.ts";
import { callsKnownModule, isKnownModule } from "../salt/modules.ts";
import type { CompiledSelector } from "../salt/selector.ts";
import { labelOf } from "./reading.ts";
import type { Note } from "./transform.ts";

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
export function unseenNote(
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

export function capturedNotes(document: SaltDocument, body: Body, selector: CompiledSelector): Note[] {
  if (!selector.spelling.test(document.source.slice(body.start, body.end))) return [];
  const place = isPrinted(body)
    ? "Jinja prints it as text"
    : `it is inside a \`${body.scope?.tag.name}\` block, whose text may be used for anything`;
  return document
    .callsIn(body, selector.mention)
    .filter(
      (call) => selector.verdict(call) === true && (isKnownModule(call.module) || call.args().length > 0),
    )
    .map((call) => ({
      at: { path: call.path, start: call.start },
      severity: "warning",
      code: "captured-states",
      message: `${labelOf(call)} was left alone: ${place}. Edit it by hand if it is a state`,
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

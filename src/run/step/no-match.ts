import { unknownFunction } from "../../model/tree/functions.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { UsageError } from "../../transform/diagnostic.ts";
import type { Note, Transform } from "../../transform/transform.ts";
import { unreadNotes } from "../../transform/unread.ts";
import type { Options } from "./part.ts";

interface Outcome {
  readonly isMatched: boolean;
  /** Whether the step has no change, and nothing to say but that nothing matches. */
  readonly isIdle: boolean;
  readonly isRequired: boolean;
  /** Whether a file is a target of which nothing has been said. */
  isUnreported(path: string): boolean;
}

/** An ID that Jinja could make into anything is only noted where some call has the one asked for. Where none has, it may well be meant. */
export function weighedByMatch<Each extends Note>(notes: readonly Each[], isPicked: boolean): Each[] {
  return notes.map((note) =>
    !isPicked && note.code === "templated-id" && note.severity === "info"
      ? { ...note, severity: "warning" }
      : note,
  );
}

/** What to say of a step's selector once it has been through the tree. Throws if a match is required and there is none. */
export function selectorNotes(
  { name, select }: Transform,
  options: Options,
  tree: SaltTree,
  { isMatched, isIdle, isRequired, isUnreported }: Outcome,
): Note[] {
  if (!select && isRequired && isIdle)
    throw new UsageError(`${name} found nothing to change, and --require-match was given`);
  if (!select) return [];
  const selector = typeof select === "function" ? select(options) : select;
  // A fixed selector may well name a function that Salt has dropped.
  const unknown = typeof select === "function" ? unknownFunction(tree, selector.function) : undefined;
  const conditions = [
    selector.id !== undefined && `the ID ${selector.id}`,
    selector.arg !== undefined && `the argument ${selector.arg}`,
    ...Object.entries(selector.where ?? {}).map(([argument, value]) => `${argument}=${value}`),
    ...Object.entries(selector.whereLike ?? {}).map(([argument, glob]) => `${argument} like ${glob}`),
    ...(selector.exceptId ?? []).map((glob) => `an ID other than ${glob}`),
  ].filter(Boolean);
  const none = `no call matches ${selector.function}${conditions.length > 0 ? ` with ${conditions.join(" and ")}` : ""}`;
  if (!isMatched && isRequired)
    throw new UsageError(`${none}, and --require-match was given${unknown ? `: ${unknown}` : ""}`);
  const at = { path: "." };
  const unread = unreadNotes(tree, selector, isUnreported);
  if (unknown) return [...unread, { at, severity: "warning", code: "unknown-function", message: unknown }];
  return isMatched ? unread : [...unread, { at, severity: "info", code: "no-match", message: none }];
}

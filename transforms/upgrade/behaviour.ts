import type { Note, Place } from "salt-codemod/internal";

export const CHANGES_BEHAVIOUR = "changes-behaviour";

/** The note for a change that restores what was meant, and so alters what Salt does today. */
export function behaviourNote(at: Place, message: string): Note {
  return { at, severity: "warning", code: CHANGES_BEHAVIOUR, message };
}

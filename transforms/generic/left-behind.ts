import { labelOf, type Note, type StateCall } from "salt-codemod/internal";

/** A requisite may name a state by its `name`, and the generic edits do not follow references. */
export function nameChangeNotes(call: StateCall, arg: string): Note[] {
  if (arg !== "name" || call.args(arg).every(({ value }) => value === call.id)) return [];
  const message = `requisites that point at ${labelOf(call)} by its \`name\` will no longer find it. Search for them`;
  return call.has(arg) ? [{ at: call, severity: "warning", code: "reference-left", message }] : [];
}

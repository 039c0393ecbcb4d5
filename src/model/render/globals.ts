import { LOCATION_NAMES, slsVariables } from "../tree/location.ts";
import { keyRoot, textValue, unknown, type Value } from "../values/value.ts";
import type { Entry } from "./render.ts";

/** A reactor is given these. It cannot be told from an SLS of states by its text. */
export const REACTOR_NAMES = new Set(["data", "tag"]);

/**
 * The variables that Salt gives an entry at `location`. Unless the caller says so, only an SLS of states is known
 * to have no others. `given` has what states hand to a template.
 */
export function globalsOf(
  { path, kind, macro }: Entry,
  location: string | undefined,
  given: (name: string) => Value,
  isClosed = path.endsWith(".sls") && kind === "states" && macro === undefined,
): (name: string) => Value | undefined {
  const own: Record<string, string> = location === undefined ? {} : slsVariables(location);
  const isSls = path.endsWith(".sls");
  // In any other template, the rest describe whichever SLS imports it.
  const isOwn = (name: string): boolean =>
    Object.hasOwn(own, name) && ((isSls && macro === undefined) || name.startsWith("tpl"));
  return (name) => {
    if (name === "salt") return [{ kind: "function", name: "" }];
    if (name === "pillar" || name === "grains" || name === "opts") return keyRoot(name);
    const handed = given(name);
    if (handed.length > 0) return handed;
    if (isClosed && !isSls) return undefined;
    if (isOwn(name)) return textValue(own[name] ?? "");
    if (name === "tplpath") return unknown(name, textValue(location ?? path));
    // Salt does not set this one. Formulas do, always thus, and hand it on to what they import.
    if (name === "tplroot" && !isClosed && own.tpldir) return textValue(own.tpldir.split("/")[0] ?? "");
    return isClosed && !LOCATION_NAMES.has(name) && !REACTOR_NAMES.has(name)
      ? undefined
      : unknown(`${name} in ${LOCATION_NAMES.has(name) ? path : ""}`);
  };
}

import { suggestion } from "../base/suggest.ts";
import type { CheckSettings } from "../model/tree/settings.ts";
import { CODES } from "./codes.ts";

/** Why one of these names cannot be selected or ignored, if one cannot. */
export function problemWithCodes(
  names: readonly string[],
  { rules = [] }: CheckSettings,
): string | undefined {
  const known = [...Object.keys(CODES), ...rules.map(({ name }) => name)];
  const stray = names.find((name) => !known.includes(name));
  return stray === undefined
    ? undefined
    : `check has no rule ${stray}. ${suggestion(stray, known, "`salt-codemod explain check` lists them")}`;
}

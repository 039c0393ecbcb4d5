import { suggestion } from "../base/suggest.ts";
import { CODES, isCode } from "./codes.ts";

/** Why a name cannot be selected or ignored, if it cannot. */
export function problemWithCode(name: string): string | undefined {
  const advice = suggestion(name, Object.keys(CODES), "`salt-codemod explain check` lists them");
  return isCode(name) ? undefined : `check has no rule ${name}. ${advice}`;
}

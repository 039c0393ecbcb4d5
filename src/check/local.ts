import type { Checker } from "./checker.ts";
import type { Finding } from "./finding.ts";
import { checkArguments } from "./rules/arguments.ts";
import { checkStateFunctions } from "./rules/functions.ts";
import { checkJinja } from "./rules/jinja.ts";
import { checkMacroCalls } from "./rules/macro-calls.ts";
import { checkOtherShapes } from "./rules/other-shapes.ts";
import { checkShapes } from "./rules/state-shapes.ts";
import { checkNames } from "./rules/undefined-names.ts";
import { checkYaml } from "./rules/yaml.ts";

/** The rules that ask only about the renders that they are given. */
const LOCAL_RULES = [
  checkJinja,
  checkNames,
  checkMacroCalls,
  checkYaml,
  checkShapes,
  checkOtherShapes,
  checkStateFunctions,
  checkArguments,
];

export function localFindings(checker: Checker): Finding[] {
  for (const rule of LOCAL_RULES) rule(checker);
  return checker.findings.map((finding) => ({ ...finding, isLocal: true }));
}

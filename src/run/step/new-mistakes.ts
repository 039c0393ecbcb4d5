import { groupBy } from "../../base/maps.ts";
import type { Finding } from "../../check/finding.ts";
import { findMistakesNear } from "../../check/index.ts";
import { CONTEXT_ARGUMENTS } from "../../model/states/template-variables.ts";
import type { Problem } from "../../refactor/proof/problem.ts";
import type { Snapshots } from "../../refactor/proof/snapshots.ts";
import type { Intent } from "../../salt/intent.ts";
import { GLOBAL_ARGUMENTS } from "../../salt/signature.ts";
import { vocabularyOf } from "../../salt/vocabulary.ts";
import type { Change } from "../../transform/transform.ts";

const kindOf = ({ code, severity, at }: Finding): string => `${code} ${severity} ${at.path}`;

/** What `check` would find around these files after the edits, and does not find now. */
export function newMistakes(snapshots: Snapshots, paths: readonly string[]): Problem[] {
  const found = findMistakesNear(snapshots.after, paths);
  const known = groupBy(found.length > 0 ? findMistakesNear(snapshots.before, paths) : [], kindOf);
  // An old finding in text that is written anew has no place to be known by, so they are counted.
  return [...groupBy(found, kindOf)].flatMap(([kind, findings]) => {
    const old = known.get(kind) ?? [];
    return (findings.length > old.length ? findings : [])
      .map(({ at, code, message, severity }) => ({
        at: snapshots.oldPlace(at),
        related: [],
        code,
        isDoubt: severity === "warning",
        reason: message.split(/\n|\. [A-Z]/, 1)[0] ?? "",
      }))
      .filter(({ at }) => !old.some((each) => each.at.start === at.start));
  });
}

/** Whether a change could give `check` something to find. An optional parameter of a known function cannot. */
export function mayMakeMistake({ edits, notes = [] }: Change): boolean {
  // Its transform has said already what it breaks.
  if (notes.some(({ severity }) => severity === "warning")) return false;
  const isHarmless = (intent: Intent): boolean => {
    if (intent.kind !== "arguments") return false;
    const { names = [], required = [] } = vocabularyOf(undefined).signatureOf(intent.function) ?? {};
    const isOptional = (name: string): boolean =>
      (names.includes(name) || GLOBAL_ARGUMENTS.includes(name)) && !required.includes(name);
    return intent.names.every(
      (name) => isOptional(name) && name !== "template" && !CONTEXT_ARGUMENTS.includes(name),
    );
  };
  return edits.some(({ intents = [] }) => !intents.every(isHarmless));
}

/** An extension may have the function or the name that the user asked for, and a template may read the argument. */
const ASKED_FOR: ReadonlySet<string> = new Set(["unknown-function", "external-name"]);

/** As `newMistakes`, after an edit to calls. A later step may mend the rest, so only a requisite of the wrong shape is held back. */
export function newMistakesInCalls(snapshots: Snapshots, paths: readonly string[]): Problem[] {
  return newMistakes(snapshots, paths)
    .filter(({ code, isDoubt }) => !ASKED_FOR.has(code) && !(isDoubt && code === "unknown-argument"))
    .map((problem) => ({
      ...problem,
      subject: problem.reason,
      isDoubt: problem.isDoubt === true || problem.code !== "invalid-requisite",
    }));
}

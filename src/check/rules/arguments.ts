import { memoized } from "../../base/maps.ts";
import { nearestNames } from "../../base/suggest.ts";
import { mayBeAmended, mayBeOverridden } from "../../model/states/amendments.ts";
import { argumentsOf } from "../../model/states/printed-lines.ts";
import type { State } from "../../model/states/states.ts";
import { templatesMayRead } from "../../model/states/template-variables.ts";
import { customModules } from "../../model/tree/custom-modules.ts";
import type { DataNode } from "../../model/values/node.ts";
import { isRequisiteKeyword, REQUISITE_KEYWORDS } from "../../salt/requisites.ts";
import { GLOBAL_ARGUMENTS, loosest, PASSED_ON_ARGUMENTS, type Signature } from "../../salt/signature.ts";
import type { Checker } from "../checker.ts";
import { didYouMean, respelling } from "../finding.ts";
import { checkTemplating } from "./templating.ts";

export function checkArguments(checker: Checker): void {
  const signatureOf = memoized((name: string) => signatureIn(checker, name));
  for (const render of checker.stateRenders) {
    for (const state of render.states) {
      const name = state.isDead ? undefined : (state.function ?? extendedFunction(checker, state));
      const signature = name && signatureOf(name);
      if (!signature) continue;
      checkTemplating(checker, state);
      const given = argumentsOf(state);
      const strays = given.filter(
        ({ name = "name", isDead }) => !isDead && !signature.names.includes(name) && !isGlobal(name),
      );
      const meant = strays.flatMap((stray) =>
        mayBeOverridden(checker.tree, state) ? [] : checkStray(checker, state, name, signature, stray),
      );
      const missing = signature.required.filter(
        (name) => !isGlobal(name) && !meant.includes(name) && !given.some(({ key }) => key?.canBe(name)),
      );
      if (missing.length === 0 || state.inExtend || mayBeAmended(checker.tree, state)) continue;
      const message = `\`${state.function}\` needs ${missing.map((name) => `\`${name}\``).join(" and ")}, so this state fails. Add ${missing.length > 1 ? "them" : "it"}`;
      checker.report({ code: "missing-argument", severity: "error", at: state, message }, render);
    }
  }
}

/** The function that an `extend` which names only a module adds to. */
function extendedFunction({ index }: Checker, state: State): string | undefined {
  const uses = state.inExtend
    ? state.render.uses.filter(({ owner, via }) => owner === state && via === "extend")
    : [];
  const bases = uses
    .flatMap((use) => index.definitionsOf(use).certain)
    .filter(({ module }) => module === state.module);
  const [only, other] = new Set(bases.map((base) => base.function));
  return other ? undefined : only;
}

const isGlobal = (name: string): boolean =>
  GLOBAL_ARGUMENTS.includes(name) || isRequisiteKeyword(name) || name.startsWith("__");

function signatureIn(checker: Checker, name: string): Signature | undefined {
  const [module = "", short = ""] = name.split(".");
  if (checker.isExternal(name, module)) return undefined;
  const custom = customModules(checker.tree).filter(
    (each) => each.loader === "states" && each.name === module,
  );
  if (
    custom.some((each) => each.mayDefine(short) || (each.functions.has(short) && !each.functions.get(short)))
  )
    return undefined;
  const all = [checker.salt.signatureOf(name), ...custom.map(({ functions }) => functions.get(short))].filter(
    (each) => each !== undefined,
  );
  return all.length > 0 ? loosest(all) : undefined;
}

/** Reports an argument that is in no signature. Gives the names that it may be a slip for. */
function checkStray(
  checker: Checker,
  state: State,
  called: string,
  signature: Signature,
  node: DataNode,
): string[] {
  const { name = "", key } = node;
  if (!key) return [];
  const unused = (names: readonly string[]): string[] =>
    names.filter((each) => state.args(each).length === 0);
  const globals = [...GLOBAL_ARGUMENTS, ...REQUISITE_KEYWORDS].filter(
    (each) => each.length > 3 && each[0] === name[0],
  );
  const isWord = checker.salt.parameters().has(name);
  if (!signature.takesAny) {
    const near = nearestNames(name, [...signature.names, ...globals]);
    const message = `\`${called}\` has no argument \`${name}\`, so the run stops at this state. ${didYouMean(near, "Remove it")}`;
    const fix = respelling(
      key,
      name,
      unused(nearestNames(name, near, 1)),
      isWord ? `other functions take \`${name}\`, so it may be no slip` : undefined,
    );
    checker.report({ code: "unknown-argument", severity: "error", at: node, message, fix }, state.render);
    return near;
  }
  // One that lines up with an empty `context` is reported as that.
  const [head] = node.parent?.nested ?? [];
  if (head && head !== node && head.written.length + head.nested.length === 0) return [];
  const { salt } = checker;
  if (PASSED_ON_ARGUMENTS.includes(name) || salt.keywordsOf(state.module ?? "").includes(name)) return [];
  // A name that other functions take is a slip only for a parameter that this state lacks.
  const most = name.length < 10 ? 1 : 2;
  const candidates = isWord ? unused(signature.names) : [...signature.names, ...globals];
  const near = nearestNames(
    name,
    candidates.filter((each) => each.length > 3 && Math.abs(each.length - name.length) <= most),
    most,
  );
  if (near.length === 0 || templatesMayRead(checker.tree, state, name)) return [];
  const message = `\`${called}\` has no argument \`${name}\`, and Salt passes over it in silence. ${didYouMean(near, "")}`;
  const fix = respelling(
    key,
    name,
    near.length === 1 ? unused(near) : [],
    "Salt passes over it today, so the state would start to act on it",
  );
  checker.report({ code: "unknown-argument", severity: "warning", at: node, message, fix }, state.render);
  return near;
}

// Requisites and extensions whose target is missing, or is not applied with them.
import { groupBy, memoized } from "../../base/maps.ts";
import { nearestNames } from "../../base/suggest.ts";
import type { Render } from "../../model/render.ts";
import { couldBeMeantBy, labelsOf } from "../../model/state-index.ts";
import type { State } from "../../model/states.ts";
import { isKnown } from "../../model/text.ts";
import { targetLacking } from "../../model/unresolved.ts";
import type { Use } from "../../model/uses.ts";
import { isGlob } from "../../salt/globs.ts";
import { isForward, isRequisiteKeyword, isReverse } from "../../salt/requisites.ts";
import type { Checker } from "../checker.ts";
import { didYouMean, respelling, severityIf } from "../finding.ts";

export function checkRequisites(checker: Checker): void {
  const { index } = checker;
  const statesWith = memoized((render: Render) =>
    checker
      .stateRenders()
      .flatMap((other) => (index.runs.together(render.path, other.path) ? other.states : [])),
  );
  for (const render of checker.stateRenders()) {
    const uses = render.uses.filter(
      ({ via, isDead }) => !isDead && (isRequisiteKeyword(via) || via === "extend"),
    );
    // Where Jinja picks among several texts, the one that is missing may never be picked.
    for (const choices of groupBy(uses, ({ at }) => at).values()) {
      const [use] = choices as [Use];
      if (!choices.every((each) => isUnmet(checker, each)) || checker.isExternal(use.name.text)) continue;
      const homes = homesOf(checker, use);
      if (use.kind === "sls" && homes.length > 0) reportElsewhere(checker, use, homes);
      else if (use.kind === "state") checkUnmet(checker, use, homes, statesWith(render));
    }
  }
}

/** The SLS files that have what a use names. */
function homesOf({ index }: Checker, use: Use): readonly string[] {
  return use.kind === "sls"
    ? index.filesOf(use).certain
    : index.definitionsOf(use).certain.map(({ render }) => render.path);
}

function isUnmet(checker: Checker, use: Use): boolean {
  const { name, node, render, via } = use;
  // A requisite that is not a list is reported for its shape.
  const isMisshapen = node?.name === via || (node?.name?.includes(".") && isForward(via));
  if (!isKnown(name) || isMisshapen) return false;
  return !homesOf(checker, use).some(
    (path) => path === render.path || checker.index.runs.together(render.path, path),
  );
}

const describe = ({ via, kind, module, name }: Use): string =>
  `\`${via}\` names \`${kind === "sls" ? "sls: " : module && via !== "extend" ? `${module}: ` : ""}${name.text}\``;

/** Salt passes over `use`, and over an `_in` form with no module. */
const fails = ({ via, module, kind }: Use): boolean =>
  !via.startsWith("use") && (!isReverse(via) || (module !== undefined && kind === "state"));

function effectOf(use: Use): string {
  if (!fails(use)) return "Salt passes over it";
  if (use.via.startsWith("listen")) return "the run reports a failure";
  return isForward(use.via)
    ? "nothing runs on 3008, and this state fails on earlier releases"
    : "nothing runs";
}

/** `around` are the states that some run has together with the use. */
function checkUnmet(checker: Checker, use: Use, homes: readonly string[], around: readonly State[]): void {
  const { index } = checker;
  const { name, module, via, render } = use;
  const declared = around.filter(({ inExtend }) => !inExtend);
  const kin = declared.filter((state) => !module || !state.module || state.module === module);
  // Failing an ID, these take a state that has any argument with this value.
  if (
    !isForward(via) &&
    kin.some((state) => state.args().some(({ scalars }) => scalars.some((at) => at.canBe(name.text))))
  )
    return;
  const textsOf = (state: State): string[] =>
    labelsOf(state).flatMap(({ text }) => (isKnown(text) ? text.text : []));
  const withoutDigits = (text: string): string => text.replace(/\d+/g, "");
  const near = isGlob(name.text)
    ? []
    : nearestNames(
        name.text,
        (via === "extend" ? declared : kin).flatMap((state) => (state === use.owner ? [] : textsOf(state))),
        2,
      ).filter((text) => withoutDigits(text) !== withoutDigits(name.text));
  const together = new Set(around);
  const { possible } = index.definitionsOf(use);
  const mayBeMet =
    possible.some(
      (state) =>
        together.has(state) ||
        (homes.length === 0 &&
          couldBeMeantBy(state, use) &&
          checker.tree.stateRootOf(state.path) === checker.tree.stateRootOf(render.path)),
    ) || index.runs.isInOpenRun(render.path, (path) => index.isRead(path));
  if (homes.length > 0 && near.length === 0) {
    if (!mayBeMet) reportElsewhere(checker, use, homes);
    return;
  }
  const namesake = declared.find(
    (state) => state.module !== module && state !== use.owner && textsOf(state).includes(name.text),
  );
  const ignored = kin.find(
    (state) =>
      state.args("names").length > 0 &&
      state.args("name").some(({ scalars }) => scalars.some((at) => at.canBe(name.text))),
  );
  const isLikely = near.length > 0 || namesake !== undefined || ignored !== undefined;
  const isSlip = nearestNames(name.text, near, 1).length > 0;
  if (mayBeMet && !(homes.length === 0 && (isSlip || namesake))) return;
  const advice = ignored
    ? `The \`name\` of the state at ${checker.place(ignored)} does not count beside its \`names\``
    : namesake
      ? `Did you mean \`${namesake.module}: ${name.text}\`, at ${checker.place(namesake)}?`
      : didYouMean(near, "Add that state, or remove this");
  const isCertain =
    !mayBeMet &&
    homes.length === 0 &&
    fails(use) &&
    (isLikely || targetLacking(checker.tree, use, homes)?.isSure === true);
  checker.report(
    {
      code: "missing-state",
      severity: severityIf(isCertain),
      at: use,
      message: `${describe(use)}, which no state ${mayBeMet ? "that can be seen " : ""}in the same run is, so ${effectOf(use)}. ${advice}`,
      fix:
        namesake || ignored
          ? undefined
          : respelling(use.at, name.text, near, "another state may have been meant"),
    },
    render,
  );
}

function reportElsewhere(checker: Checker, use: Use, homes: readonly string[]): void {
  const { tree, index } = checker;
  const { render } = use;
  if (index.runs.isInOpenRun(render.path, (path) => index.isRead(path))) return;
  const [home = ""] = homes;
  const lacking = targetLacking(tree, use, homes);
  const who = lacking
    ? `The minions of \`${lacking.target.key?.source}\` ${lacking.isSure ? "do" : "may"} not get it`
    : "No include or top file brings the two together";
  checker.report(
    {
      code: "not-included",
      severity: severityIf(lacking?.isSure === true && fails(use)),
      at: use,
      message: `${describe(use)}, which is in ${home}. ${who}, and without it ${effectOf(use)}. Add \`${tree.slsNameOf(home) ?? home}\` to the \`include\` of this SLS`,
    },
    render,
  );
}

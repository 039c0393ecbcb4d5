// Requisites and extensions whose target is missing, or is not applied with them.
import { groupBy } from "../../base/maps.ts";
import { nearestNames } from "../../base/suggest.ts";
import { isInUnreadSls, targetLacking } from "../../model/references/unresolved.ts";
import type { Use } from "../../model/references/uses.ts";
import { labelsOf } from "../../model/states/state-index.ts";
import type { State } from "../../model/states/states.ts";
import type { DataNode } from "../../model/values/node.ts";
import { isKnown, patternOf } from "../../model/values/text.ts";
import { isGlob, overlap, widenGlob } from "../../salt/globs.ts";
import { isForward, isRequisiteKeyword, isReverse } from "../../salt/requisites.ts";
import type { Checker } from "../checker.ts";
import { didYouMean, nearMisses, respelling, severityIf } from "../finding.ts";

const MOST_SLIPS = 2;

export function checkRequisites(checker: Checker): void {
  for (const render of checker.stateRenders) {
    const uses = render.uses.filter(
      ({ via, isDead }) => !isDead && (isRequisiteKeyword(via) || via === "extend"),
    );
    // Where Jinja picks among several texts, the one that is missing may never be picked.
    for (const choices of groupBy(uses, ({ at }) => at).values()) {
      const [use] = choices as [Use];
      if (!choices.every((each) => isUnmet(checker, each)) || checker.isExternal(use.name.text)) continue;
      const homes = homesOf(checker, use);
      if (use.kind === "sls" && homes.length > 0) reportElsewhere(checker, use, homes);
      else if (use.kind === "state") checkUnmet(checker, use, homes);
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
  // `- {{ x }}` may print a whole `module: name`.
  const isPrintedWhole = use.at.style === "plain" && name.text.includes(": ");
  if (!isKnown(name) || isMisshapen || isPrintedWhole) return false;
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

/** Whether an SLS may be applied with states that the tree does not show, or in runs that it does not. */
function isInUnseenRun({ index }: Checker, { render: { path } }: Use): boolean {
  return index.runs.isInOpenRun(path, (each) => index.isRead(each)) || index.runs.mayBeInOtherRuns(path);
}

function checkUnmet(checker: Checker, use: Use, homes: readonly string[]): void {
  const { tree, index } = checker;
  const { name, module, via, render } = use;
  const companions = [...index.runs.companionsOf(render.path)];
  const statesIn = (path: string): readonly State[] =>
    index.isRead(path) ? index.loads.renderer.of(path).states : [];
  const isKin = (state: State): boolean =>
    !state.inExtend && (!module || !state.module || state.module === module);
  // Failing an ID, these take a state that has any argument with this value.
  if (
    !isForward(via) &&
    companions.some((path) =>
      statesIn(path).some((state) => isKin(state) && hasValue(state.args(), name.text)),
    )
  )
    return;
  // Telling by its labels whether a file matters spares a later run its render.
  const having = (accept: (label: string) => boolean): string[] =>
    companions.filter((path) => index.labelsIn(path).some(accept));
  const around = having((label) => nearestNames(name.text, [label], MOST_SLIPS).length > 0)
    .flatMap(statesIn)
    .filter(({ inExtend }) => !inExtend);
  const isInSameRoot = ({ path }: State): boolean => tree.stateRootOf(path) === tree.stateRootOf(render.path);
  const mayBeMet =
    isInUnseenRun(checker, use) ||
    index.states.respeltFor(use).some((state) => companions.includes(state.render.path)) ||
    having((text) => !isKnown({ text }) && overlap(widenGlob([name.text]), patternOf({ text }))).some(
      (path) => statesIn(path).some((state) => index.states.couldMean(use, state)),
    ) ||
    (homes.length === 0 &&
      (isInUnreadSls(tree, name.text) || index.states.resembling(use).some(isInSameRoot)));
  const hint = hintFor(checker, use, around, via === "extend" ? around : around.filter(isKin));
  if (homes.length > 0 && !hint?.isStrong) {
    if (!mayBeMet) reportElsewhere(checker, use, homes);
    return;
  }
  if (mayBeMet && (homes.length > 0 || !hint?.isStrong)) return;
  const isCertain =
    !mayBeMet &&
    homes.length === 0 &&
    fails(use) &&
    (hint !== undefined || targetLacking(tree, use, homes)?.isSure === true);
  checker.report(
    {
      code: "missing-state",
      severity: severityIf(isCertain),
      at: use,
      via,
      message: `${describe(use)}, but no such state ${mayBeMet ? "can be seen" : "is"} in the same run, so ${effectOf(use)}. ${hint?.advice ?? "Add that state, or remove this"}`,
      fix: respelling(use.at, name.text, hint?.names ?? [], "another state may have been meant"),
    },
    render,
  );
}

const hasValue = (args: readonly DataNode[], text: string): boolean =>
  args.some(({ scalars }) => scalars.some((at) => at.canBe(text)));

const textsOf = (state: State): string[] =>
  labelsOf(state).flatMap(({ text }) => (isKnown(text) ? text.text : []));

/** What was probably meant. It is strong if that is likelier than a state which cannot be seen. */
interface Hint {
  readonly advice: string;
  readonly isStrong: boolean;
  readonly names?: readonly string[];
}

/** `around` are the states of the same runs that may be named so, and `kin` those of them that have the right module. */
function hintFor(
  checker: Checker,
  { name: { text }, module = "", owner }: Use,
  around: readonly State[],
  kin: readonly State[],
): Hint | undefined {
  const ignored = kin.find((state) => state.args("names").length > 0 && hasValue(state.args("name"), text));
  if (ignored)
    return {
      advice: `The \`name\` of the state at ${checker.place(ignored)} does not count beside its \`names\``,
      isStrong: true,
    };
  const known = isGlob(text) ? [] : kin.flatMap((state) => (state === owner ? [] : textsOf(state)));
  const names = nearMisses(text, known, MOST_SLIPS);
  if (names.length > 0)
    return { advice: didYouMean(names, ""), isStrong: nearMisses(text, names, 1).length > 0, names };
  const namesakes = around.filter(
    (state) => state.module && state.module !== module && state !== owner && textsOf(state).includes(text),
  );
  const [nearest] = nearestNames(
    module,
    namesakes.map((state) => state.module ?? ""),
  );
  const namesake = namesakes.find((state) => state.module === nearest) ?? namesakes[0];
  return (
    namesake && {
      advice: `Did you mean \`${namesake.module}: ${text}\`, at ${checker.place(namesake)}?`,
      isStrong: true,
    }
  );
}

function reportElsewhere(checker: Checker, use: Use, homes: readonly string[]): void {
  const { tree } = checker;
  const { render } = use;
  if (isInUnseenRun(checker, use)) return;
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

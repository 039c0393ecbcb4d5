import {
  covers,
  defineTransform,
  edit,
  groupBy,
  type Intent,
  intentsOfSls,
  isFixed,
  isRequisiteKeyword,
  isReverse,
  itemOf,
  namesSls,
  patternOf,
  RedirectedRuns,
  Refactoring,
  relativeInclude,
  type SaltTree,
  siteKey,
  slsUses,
  type TransformContext,
  UsageError,
  type Use,
  warnOfWrittenOut,
  type YamlNode,
} from "salt-codemod/internal";
import { lossesOf } from "../states/gates.ts";
import { lostAmendmentNotes } from "../states/lost-amendments.ts";
import { slsNameFrom } from "./names.ts";
import { describeNeed, describeUse, reportLeft } from "./reports.ts";

export default defineTransform({
  name: "replace-include",
  summary: "Point includes, top files and sls: requisites at another SLS",
  description: `No file moves, and either SLS may lie outside the tree. To rename one, use \`move-sls\`.

Each item keeps its place, and a relative name stays relative where it can. A list that has the new name already only loses the old one. The new SLS, and what it includes, keep their references to the old one, since they may be built on it.

It is one change. That is unsafe if a requisite or an \`extend\` needs a state that the old SLS has and the new one lacks, in all Jinja branches or in some. It is a warning if the new one lies outside the tree, or if other conditions decide which minions need the state.

It warns where a state that stays loses an \`onchanges\`, \`onfail\`, \`prereq\` or \`use\` that only the old SLS gave it. So it does where only the old one's \`extend\` set an argument or the function of such a state, or its \`exclude\` kept one from running.`,
  example: {
    command: "salt-codemod apply replace-include --from core.apt --to apt",
    before: "include:\n  - core.apt\n\nnginx:\n  pkg.installed:\n    - require:\n      - sls: core.apt\n",
    after: "include:\n  - apt\n\nnginx:\n  pkg.installed:\n    - require:\n      - sls: apt\n",
  },
  limits: [
    "Globs, `exclude`, orchestrations, calls such as `state.apply`, and names that Jinja builds from unknown values are reported and left.",
    "A name that comes from a variable, a loop's list or pillar is changed there, and only under `--unsafe`.",
    "An `sls:` requisite on an SLS that only includes others does nothing before Salt 3008, and gets a warning. An `_in` requisite on it, or any on an empty SLS, needs `--unsafe`.",
    "It goes by the name, in every environment of the paths given.",
    "Pillar's own includes and top file are not edited.",
  ],
  options: {
    from: { type: "string", required: true, placeholder: "a.b", description: "The SLS that is named now" },
    to: { type: "string", required: true, placeholder: "c.d", description: "The SLS to name instead" },
  },
  check({ from, to }) {
    if (slsNameFrom("--from", from) === slsNameFrom("--to", to))
      throw new UsageError("--from and --to are the same name");
  },
  plan(_, context) {
    const { tree, options } = context;
    const [from, to] = [slsNameFrom("--from", options.from), slsNameFrom("--to", options.to)];
    const uses = slsUses(tree);
    reportLeft(from, uses, context);
    const named = uses.filter((use) => namesSls(tree, use, from) && context.mayEdit(use.path));
    const chosen = new Set(named.filter((use) => shouldFollow(use, to, context)));
    const [first] = chosen;
    if (named.length === 0)
      context.warn({ path: "." }, "no-match", `nothing in the paths given names ${from}`);
    if (!first) return;

    const draft = new Refactoring(context);
    const twins = groupBy(
      uses.filter((use) => namesSls(tree, use, to)),
      ({ path }) => path,
    );
    const removed = new Set<string>();
    for (const [place, copies] of groupBy(uses, siteKey)) {
      const [use] = copies as [Use];
      const isPlain = copies.every((each) => chosen.has(each) && isFixed(tree, each));
      const item = isPlain && repeatedItem(tree, use, twins.get(use.path) ?? []);
      if (item && removed.add(place)) draft.add(edit.remove(item));
    }
    const rewrites = uses.map((use) => ({
      ...use,
      newValue: chosen.has(use) && !removed.has(siteKey(use)) ? spelt(tree, use, to) : use.name.text,
    }));
    for (const at of draft.repoint(tree, rewrites, (fixed) => warnOfWrittenOut(context, fixed)))
      draft.doubt(
        at,
        "templated-reference",
        `\`${at.source}\` is built in a way that cannot be rewritten. Change it by hand`,
      );

    for (const use of chosen) weighSlsRequisite(use, from, to, draft, context);
    const runs = new RedirectedRuns(tree, new Map([...chosen].map((use) => [use, to])));
    const stranded = runs.starts.flatMap((start) => runs.strandedIn(start));
    for (const needs of groupBy(stranded, ({ use }) => siteKey(use)).values()) {
      const broken = needs.find(
        ({ mayBeGiven, isPartlyMet, isSure }) => !mayBeGiven && (isSure || !isPartlyMet),
      );
      const need = broken ?? needs.find(({ isSure, isPartlyMet }) => isSure || isPartlyMet);
      if (!need) continue;
      const message = `${describeNeed(need)} ${from}`;
      const partly = `${message}, and afterwards its target is there in only some Jinja branches`;
      if (broken)
        draft.doubt(
          need.use,
          "dangling-reference",
          need.isPartlyMet ? partly : `${message}, and ${to} does not satisfy it`,
        );
      else if (need.isPartlyMet)
        context.warn(
          need.use,
          "dangling-reference",
          `${partly}. Check that no minion gets the one without the other`,
        );
      else context.warn(need.use, "dangling-reference", `${message}. Check that ${to} has that state too`);
    }
    for (const use of runs.starts.flatMap((start) => runs.unmetIn(start)))
      draft.doubt(
        use,
        "dangling-reference",
        `${describeUse(use)} would come with ${to} into a run that lacks its target`,
      );
    const losses = [
      ...lossesOf(
        tree,
        runs.starts.flatMap((start) => runs.withdrawnIn(start)),
      ),
      ...lostAmendmentNotes(runs.starts.flatMap((start) => runs.amendmentsLostIn(start))),
    ];
    for (const { at, code, message } of losses) context.warn(at, code, message);
    const intents = [from, to].flatMap((name) => intentsOfSls(tree, first.render.path, name));
    draft.submit(
      `replace ${from} with ${to}`,
      first.path,
      ...intents,
      ...[...chosen].flatMap(intentsOfRequisite),
    );
  },
});

/** Reports a reference to the old name that is to stay. */
function shouldFollow(
  use: Use,
  to: string,
  { tree, index, info, warn, isIgnored }: TransformContext,
): boolean {
  const { via, render, at } = use;
  const successor = tree.resolveSls(render.path, to);
  if (isIgnored(use)) info(use, "ignored", `an ignore comment covers \`${at.source}\`, which was left`);
  else if (via !== "include" && via !== "top" && !isRequisiteKeyword(via))
    warn(
      use,
      "reference-left",
      `\`${at.source}\` is no include, top file entry or requisite, and was left. Change it if it should follow`,
    );
  else if (successor && index.runs.includes(successor, render.path))
    warn(
      use,
      "reference-left",
      `\`${at.source}\` was left, since this file is part of ${to}, which would then refer to itself`,
    );
  else return true;
  return false;
}

/** Whether an SLS is seen to have no state of its own. */
function isStateless({ index }: SaltTree, path: string | undefined): boolean {
  const render = path !== undefined && index.isRead(path) ? index.loads.renderer.of(path) : undefined;
  return render?.isWhole === true && render.states.every(({ inExtend, isDead }) => inExtend || isDead);
}

/** Reports an `sls:` requisite that is to name an SLS without states. Only a forward one, from 3008 on, looks into includes. */
function weighSlsRequisite(
  use: Use,
  from: string,
  to: string,
  draft: Refactoring,
  { tree, index, warn }: TransformContext,
): void {
  if (!isRequisiteKeyword(use.via) || use.isDead) return;
  const [old, successor] = [from, to].map((name) => tree.resolveSls(use.render.path, name));
  if (successor === undefined || !isStateless(tree, successor)) return;
  const isEmpty = (path: string | undefined): boolean =>
    path !== undefined &&
    [...index.runs.below(path)].every(
      (each) =>
        isStateless(tree, each) &&
        index.loads.renderer
          .of(each)
          .uses.every((item) => item.via !== "include" || index.filesOf(item).certain.length > 0),
    );
  const opening = `${describeUse(use)} would name ${to}, which has no states`;
  const advice = "Name the SLS files that it includes";
  if (isEmpty(successor) && !isEmpty(old) && !isReverse(use.via))
    draft.doubt(
      use,
      "empty-sls",
      `${opening}. Salt 3008 then runs nothing, and 3006 passes over the requisite`,
    );
  else if (isStateless(tree, old)) return;
  else if (isReverse(use.via))
    draft.doubt(use, "empty-sls", `${opening} of its own, and so would do nothing. ${advice}`);
  else
    warn(
      use,
      "empty-sls",
      `${opening} of its own. Before Salt 3008, the requisite then does nothing. ${advice}`,
    );
}

function spelt(tree: SaltTree, { name, render }: Use, to: string): string {
  return relativeInclude(tree, render.path, to, name.text.search(/[^.]|$/)) ?? to;
}

/** The item of a reference, if its list has one of `twins` wherever it has that. */
function repeatedItem(tree: SaltTree, use: Use, twins: readonly Use[]): YamlNode | undefined {
  const item = twins.length > 0 ? itemOf(tree, use) : undefined;
  const others = twins
    .filter((twin) => twin.environment === use.environment && isFixed(tree, twin))
    .flatMap((twin) => itemOf(tree, twin) ?? [])
    .filter(({ parents }) => parents[0] === item?.parents[0]);
  return item && covers(others, item.context) ? item : undefined;
}

const intentsOfRequisite = ({ owner, via }: Use): Intent[] =>
  (owner?.id?.texts ?? []).map((id) => ({
    kind: "arguments",
    id: patternOf(id),
    function: owner?.function ?? owner?.module ?? "",
    names: [via],
  }));

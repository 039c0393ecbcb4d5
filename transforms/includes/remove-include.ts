import {
  type Amendment,
  addTo,
  defineTransform,
  describePlace,
  edit,
  groupBy,
  includeRemoval,
  intentsOfSls,
  isClosed,
  isContinued,
  isFixed,
  itemOf,
  type Note,
  namesSls,
  RedirectedRuns,
  type SaltTree,
  siteKey,
  slsUses,
  type UnmetRequisite,
  type Use,
} from "salt-codemod/internal";
import { lossesOf } from "../states/gates.ts";
import { lostAmendmentNotes } from "../states/lost-amendments.ts";
import { slsNameFrom } from "./names.ts";
import { describeNeed, reportLeft } from "./reports.ts";

export default defineTransform({
  name: "remove-include",
  summary: "Remove an SLS from includes, in every branch",
  description: `It finds the name however it is spelt: relative, with slashes, or built from \`tpldir\` and its kin. The \`include\` key goes with its last item, and so do Jinja blocks that held nothing else. If only the items of one \`if\` are left, the key moves into it.

An include stays, and is reported, while a requisite or an \`extend\` needs what it brings in. That holds in each Jinja branch, for each target of a top file, and for each SLS when it is applied alone. \`--unsafe\` removes it all the same.

It warns where a state that stays loses an \`onchanges\`, \`onfail\`, \`prereq\` or \`use\` that the SLS gave it, by \`_in\` or under \`extend\`. So it does where the SLS's \`extend\` changed such a state in another way, or its \`exclude\` kept one from running.`,
  example: {
    command: "salt-codemod apply remove-include --sls web.legacy",
    before: "include:\n  - .legacy\n\nnginx:\n  pkg.installed: []\n",
    after: "nginx:\n  pkg.installed: []\n",
  },
  limits: [
    "It refuses an item that also gives other names, as in a loop, a list that a macro or fragment starts and its caller goes on with, and a list that would be empty in some branches only.",
    "Globs, and names that Jinja builds from unknown values, are reported and left.",
    "If the SLS lies outside the tree, any requisite that names no state of the run is taken to need it.",
    "Top files and pillar are not edited.",
  ],
  options: {
    sls: { type: "string", required: true, placeholder: "a.b", description: "The SLS to stop including" },
  },
  check: ({ sls }) => void slsNameFrom("--sls", sls),
  plan(_, context) {
    const { tree, mayEdit, change, refuse, warn } = context;
    const name = slsNameFrom("--sls", context.options.sls);
    const includes = slsUses(tree).filter(({ via }) => via === "include");
    reportLeft(name, includes, context);

    const isNamed = (use: Use): boolean => namesSls(tree, use, name);
    const places = [...groupBy(includes, siteKey).values()].filter((copies) =>
      copies.some((use) => isNamed(use) && mayEdit(use.path)),
    );
    if (places.length === 0)
      return warn({ path: "." }, "no-match", `no file in the paths given includes ${name}`);
    const leaving = places.flatMap((copies) => {
      const [use] = copies as [Use];
      if (copies.some(isContinued)) {
        const message = `did not remove ${name}: a macro or fragment starts this \`include\`, and its caller goes on with it. Change it by hand`;
        refuse(use, "continued-elsewhere", message);
        return [];
      }
      if (
        copies.every((each) => isNamed(each) && isFixed(tree, each)) &&
        itemOf(tree, use)?.parents[0]?.name === "include"
      )
        return copies;
      const message = `did not remove ${name}: \`${use.at.source}\` may give other names too, or is no plain item of an \`include\`. Change it by hand`;
      refuse(use, "templated-reference", message);
      return [];
    });

    const going = leaving.filter((use) => !context.isIgnored(use));
    const needs = needsByFile(tree, going);
    const losses = lossesByFile(tree, going);
    for (const [path, uses] of groupBy(leaving, (use) => use.path)) {
      const [first, ...rest] = includeRemoval(
        [...new Set(uses.flatMap((use) => itemOf(tree, use) ?? []))],
        uses.every(isClosed),
      );
      const [need, ...more] = needs.get(path) ?? [];
      const others =
        more.length > 0
          ? `. So ${more.length === 1 ? "does 1 more reference" : `do ${more.length} more references`}`
          : "";
      const unsafe =
        need && `at ${describePlace(tree, need.use)}, ${describeNeed(need)} what it brings in${others}`;
      const notes = (needs.get(path) ?? []).map(
        (each): Note => ({
          at: each.use,
          severity: "warning",
          code: "dangling-reference",
          message: `${describeNeed(each)} ${name}, which ${path} no longer includes`,
        }),
      );
      if (first)
        change(
          `remove the include of ${name}`,
          [edit.intending(first, ...intentsOfSls(tree, path, name)), ...rest],
          {
            unsafe,
            notes: [...notes, ...(losses.get(path) ?? [])],
          },
        );
    }
  },
});

/** The references that need each file's include. Small runs come first, since an include that stays for one serves those above. */
function needsByFile(tree: SaltTree, leaving: readonly Use[]): Map<string, UnmetRequisite[]> {
  const redirects = new Map(leaving.map((use) => [use, undefined]));
  const runs = new RedirectedRuns(tree, redirects);
  const needs = new Map<string, UnmetRequisite[]>();
  for (const start of runs.starts) {
    const entries = runs.redirectedIn(start);
    const stranded = entries.length > 0 ? runs.strandedIn(start) : [];
    if (stranded.length === 0) continue;
    for (const entry of entries) redirects.delete(entry);
    for (const path of new Set(entries.map((entry) => entry.path)))
      for (const each of stranded) addTo(needs, path, each);
  }
  return needs;
}

/** The warnings for what states lose with each file's include: an `onchanges_in` or the like, an `extend` or an `exclude`. */
function lossesByFile(tree: SaltTree, leaving: readonly Use[]): Map<string, Note[]> {
  const runs = new RedirectedRuns(tree, new Map(leaving.map((use) => [use, undefined])));
  const requisites = new Map<string, Use[]>();
  const amendments = new Map<string, Amendment[]>();
  for (const start of runs.starts) {
    const paths = new Set(runs.redirectedIn(start).map(({ path }) => path));
    for (const use of runs.withdrawnIn(start)) for (const path of paths) addTo(requisites, path, use);
    for (const each of runs.amendmentsLostIn(start)) for (const path of paths) addTo(amendments, path, each);
  }
  return new Map(
    [...new Set(leaving.map(({ path }) => path))].map((path) => [
      path,
      [...lossesOf(tree, requisites.get(path) ?? []), ...lostAmendmentNotes(amendments.get(path) ?? [])],
    ]),
  );
}

import { posix } from "node:path";
import { GAP } from "../../salt/globs.ts";
import type { Answer } from "../answer.ts";
import { plainSlsName, slsUses } from "../references/includes.ts";
import type { Use } from "../references/uses.ts";
import { locationsOf } from "../tree/location.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isMadeFrom } from "../values/fingerprint.ts";
import { saysSomething } from "../values/text.ts";
import { mentionsOf } from "./mentions.ts";
import type { Occurrence } from "./occurrences.ts";
import { occurrenceAt, occurrencesOfUse, otherMentions } from "./written-uses.ts";

/** Text that leads up to the name of an SLS in the state tree. */
export const BEFORE_SLS =
  /(?:\bstate\.(?:apply|sls|show_\w*sls|sls_exists|orch\w*|(?:sls_id|id_exists)\W+[^\s,]+)|run_state_tests|\b(?:sls|mods|exclude)["']?\s*[:=])[\s"'[(,]*(?:mods=)?(?:[\w.-]+,\s*)*$/;

/** The file that each state or pillar root has for an SLS name. */
export function filesOfSls(tree: SaltTree, name: string, inPillar: boolean): string[] {
  const inRoot = (root: string): string | undefined =>
    locationsOf(name)
      .map((location) => tree.find(posix.join(root, location)))
      .find(Boolean);
  return [...new Set((inPillar ? tree.pillarRoots : tree.stateRoots).flatMap((root) => inRoot(root) ?? []))];
}

/** Each reference to an SLS of the state tree, or of the pillar tree. */
export const slsUsesIn = (tree: SaltTree, inPillar: boolean): readonly Use[] =>
  inPillar
    ? tree.index.renders.flatMap(({ uses }) => uses.filter((use) => use.kind === "sls" && use.inPillar))
    : slsUses(tree);

/** Where an SLS is, and what applies, names or loads it. The tree need not have it. */
export function occurrencesOfSls(tree: SaltTree, given: string, inPillar: boolean): Answer<Occurrence> {
  const { index } = tree;
  const name = plainSlsName(given);
  const files = filesOfSls(tree, given, inPillar);
  const loaders = files.map((path) => index.loadersOf(path));
  const named = slsUsesIn(tree, inPillar);
  const means = (use: Use): boolean =>
    files.length > 0
      ? index.filesOf(use).certain.some((path) => files.includes(path))
      : index.slsNames.namesOf(use).some((each) => plainSlsName(each) === name);
  const certain = [...named.filter(means), ...loaders.flatMap((each) => each.certain)];
  // Jinja is taken to print the path of an SLS file only if the end of it is written out.
  const open = loaders
    .flatMap(({ possible }) => possible)
    .filter((use) => use.kind === "sls" || !use.name.text.endsWith(GAP));
  const fitting = open.filter((use) => saysSomething(use.name) || isMadeFrom(use.name, name));
  const mentions = (inPillar ? [] : mentionsOf(tree, [name, name.replaceAll(".", "/")])).filter(
    ({ before, after, within }) => within !== "prose" && BEFORE_SLS.test(before) && !/^[./]\w/.test(after),
  );
  return {
    certain: [
      ...files.map((path) => occurrenceAt({ path, start: 0, end: 0 }, "definition", "file")),
      ...certain.flatMap(occurrencesOfUse),
    ],
    possible: [
      ...fitting.map((use) => occurrenceAt(use, "use", use.via)),
      ...otherMentions(mentions, [...named, ...certain]).map((each) => occurrenceAt(each, "use", "text")),
    ],
    complete: fitting.length === open.length,
  };
}

import { couldMatch } from "../../salt/globs.ts";
import { couldPrint } from "../../salt/intent.ts";
import { REQUISITE } from "../../salt/requisites.ts";
import type { Answer } from "../answer.ts";
import type { Use } from "../references/uses.ts";
import { isGlobUse } from "../states/state-index.ts";
import type { State } from "../states/states.ts";
import { surroundingsOf } from "../states/surroundings.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isMadeFrom } from "../values/fingerprint.ts";
import { isKnown, patternOf, type Site, saysSomething } from "../values/text.ts";
import { type Mention, mentionsOf } from "./mentions.ts";
import type { Occurrence } from "./occurrences.ts";
import { occurrenceAt, occurrencesOfUse, otherMentions } from "./written-uses.ts";

/** Text that leads up to an ID, and never to a name. */
const BEFORE_ID = /(?:sls_id|id_exists)\b[^\w]*(?:\w+=\W*)?(?:[\w-]+,)*$|^[^|]*_\|-$|exclude.*\bid\W*$/;
const IN_MACRO_CALL = /(?:\{\{-?|\bcall)\s*(?!salt\b|pillar\b|grains\b)[\w.]+(?<!\.get)\([^()]*$/;

/** The arguments that have an ID's text as their value. As an argument, `- user: nginx` only looks like a requisite. */
export function argumentsSpelling({ index }: SaltTree, id: string, mentions: readonly Mention[]): Site[] {
  return [...new Set(mentions.flatMap(({ path }) => index.rendersWith(path)))]
    .flatMap(({ states }) => states.flatMap((state) => state.args()))
    .flatMap(({ written }) => written.filter(({ source }) => source === id));
}

/**
 * Whether a mention of the ID of some states may be a reference that only Python, a script or some Jinja understands.
 * With `needsId`, one that a state's name would satisfy does not count.
 */
export function mayReferToId(
  tree: SaltTree,
  mention: Mention,
  states: readonly State[],
  needsId: boolean,
): boolean {
  const { path, before, isQuoted, within } = mention;
  if (within === "prose") return false;
  if (BEFORE_ID.test(before)) return true;
  const isPython = path.endsWith(".sls") && tree.roleOf(path) === "other";
  const isUnread = isPython || (path.endsWith(".sls") && tree.tryDocument(path, () => true) === undefined);
  // Under another renderer it may be an `exclude` or an `extend`, which a name does not satisfy.
  if (needsId && !isUnread) return false;
  const { isItem, isHeading, endsValue, key = "", isSetting, heading } = surroundingsOf(mention);
  if (isHeading) return isUnread;
  if (!isQuoted && (within === "jinja" || !endsValue)) return false;
  const isTyped = ["id", ...states.map(({ module }) => module)].includes(key.toLowerCase());
  if (isPython) return isTyped || isQuoted;
  if (isTyped && (!isSetting || REQUISITE.test(heading))) return true;
  if (within === "jinja" && IN_MACRO_CALL.test(before)) return true;
  return REQUISITE.test(before) || (isItem && REQUISITE.test(heading));
}

/** Where a state ID is defined, and what refers to it. The tree need not define it. */
export function occurrencesOfId(tree: SaltTree, id: string): Answer<Occurrence> {
  const { index } = tree;
  const withId = new Set(index.statesWithId(id).certain);
  const defined = [...withId].filter(({ inExtend }) => !inExtend);
  const definitionsIn = (states: readonly State[]): Occurrence[] =>
    states.flatMap((state) =>
      state.id && !state.inExtend ? occurrenceAt(state.id, "definition", state.function ?? "state") : [],
    );
  const meant = (use: Use): readonly State[] => index.definitionsOf(use).certain;
  const meansOurs = (use: Use): boolean => meant(use).some((state) => withId.has(state));
  const spelt = index.states.usesSpelling(id);
  const loose = index.states.looseUses.filter((use) =>
    (isGlobUse(use) ? couldMatch : couldPrint)(patternOf(use.name), id),
  );
  const certain = [
    ...spelt.filter((use) => meansOurs(use) || (withId.size === 0 && meant(use).length === 0)),
    ...loose.filter((use) => isKnown(use.name) && meansOurs(use)),
  ];
  // One that is worked out just as another state's ID or name is means that state.
  const open = loose.filter((use) => !isKnown(use.name) && meant(use).every((state) => withId.has(state)));
  const fitting = open.filter(({ name }) => saysSomething(name) || isMadeFrom(name, id));
  const built = index.states.couldHaveId(id).flatMap(({ state, text }) => (saysSomething(text) ? state : []));
  const mentions = mentionsOf(tree, [id]);
  const sure = [...definitionsIn(defined), ...certain.flatMap(occurrencesOfUse)];
  const understood = [...sure, ...spelt, ...argumentsSpelling(tree, id, mentions)];
  return {
    certain: sure,
    possible: [
      ...definitionsIn(built),
      ...fitting.map((use) => occurrenceAt(use, "use", use.via)),
      ...otherMentions(mentions, understood)
        .filter((mention) => mayReferToId(tree, mention, defined, false))
        .map((mention) => occurrenceAt(mention, "use", "text")),
    ],
    complete: fitting.length === open.length,
  };
}

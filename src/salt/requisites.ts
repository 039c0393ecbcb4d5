const FORWARD = "(?:require|watch|onchanges|onfail)(?:_any)?|onfail_all|prereq";
const REVERSE = "(?:require|watch|onchanges|onfail|prereq|listen|use)_in";

/** Matches any requisite keyword. */
export const REQUISITE = new RegExp(String.raw`\b(?:${REVERSE}|${FORWARD}|listen|use)\b`);

const matcher = (source: string): ((name: string | undefined) => boolean) => {
  const whole = new RegExp(`^(?:${source})$`);
  return (name) => whole.test(name ?? "");
};

export type RequisiteKeyword =
  `${"require" | "watch" | "onchanges" | "onfail" | "prereq" | "listen" | "use"}${"" | "_in" | "_any" | "_all"}`;

export const isRequisiteKeyword = matcher(REQUISITE.source) as (
  name: string | undefined,
) => name is RequisiteKeyword;

export const REQUISITE_KEYWORDS: readonly string[] = "require watch onchanges onfail prereq listen use"
  .split(" ")
  .flatMap((word) => ["", "_in", "_any", "_all"].map((suffix) => word + suffix))
  .filter(isRequisiteKeyword);

/** 3006 rejects these too unless they are lists. 3008 checks every forward requisite, and `listen`. */
export const isAlwaysVerified = matcher("require|watch|prereq|onchanges");

/** These take globs, and stop the run if they name nothing. */
export const isForward = matcher(FORWARD);

export const isReverse = matcher(REVERSE);

export const isPrereq = matcher("prereq(?:_in)?");

/** These name every state whose ID or name fits. The others, and `extend`, take a name only where no ID fits. */
export const matchesAll = matcher(`${FORWARD}|listen(?:_in)?`);

/** An `extend` adds to these lists, and replaces any other argument. */
export const isAppendedByExtend = matcher(`${FORWARD}|listen`);

/** Whether a requisite makes its state run `after` what it names, or `before`. */
export function orderOf(keyword: string): "after" | "before" | undefined {
  if (/^(?:listen|use)/.test(keyword) || !isRequisiteKeyword(keyword)) return undefined;
  return isPrereq(keyword) === isReverse(keyword) ? "after" : "before";
}

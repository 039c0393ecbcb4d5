import type { Mention } from "salt-codemod/transform";
import { keepsName, type Rename } from "./rename.ts";

/** Text that leads up to an ID, and never to a name. */
const BEFORE_ID = /(?:sls_id|id_exists)\b[^\w]*(?:\w+=\W*)?(?:[\w-]+,)*$|^[^|]*_\|-$|exclude.*\bid\W*$/;
const IN_MACRO_CALL = /(?:\{\{-?|\bcall)\s*(?!salt\b|pillar\b|grains\b)[\w.]+(?<!\.get)\([^()]*$/;
const REQUISITE = /\b(?:require|watch|onchanges|onfail|prereq|listen|use)(?:_in|_any|_all)?\b/;

/** Whether text ends in a key of plain data, like a map file's `pkg:`. A requisite is an item, or lies under its keyword. */
function isSetting(lead: string): boolean {
  const upToKey = /^(.*\W|)\w+["']?\s*:\s*["']?$/s.exec(lead)?.[1]?.replace(/\s*["']?$/, "");
  if (upToKey === undefined || /(?:-|[-[(,=]\s*\{)$/.test(upToKey)) return false;
  const heading = upToKey.split("\n").findLast((line) => /[:{]\s*$/.test(line)) ?? "";
  return !REQUISITE.test(heading);
}

/** Reports the old ID where it may be a reference that only Python, a script or some Jinja understands. */
export function reportMentions(mentions: readonly Mention[], rename: Rename): void {
  const { from, tree, renamed, draft } = rename;
  const staysAsName = renamed.every((state) => keepsName(state, from));
  const keys = ["id", ...renamed.flatMap(({ module }) => module ?? [])];
  const looksLikeRequisite = ({ path, above, before, after, isQuoted, within }: Mention): boolean => {
    if (/^ {0,2}$/.test(before) && /^:\s*$/.test(after)) return isUnread(path);
    if (!isQuoted && (within === "jinja" || !/^\s*(?:$|[,\]}#])/.test(after))) return false;
    const key = /(\w+)["']?\s*[:=(]\s*["']?$/.exec(before)?.[1] ?? "";
    const isTyped = keys.some((each) => each === key.toLowerCase());
    if (isPython(path)) return isTyped || isQuoted;
    if (isTyped && !isSetting(above + before)) return true;
    if (within === "jinja" && IN_MACRO_CALL.test(before)) return true;
    const heading = above.split("\n").findLast((line) => !/^\s*(?:- (?!.*:\s*$)|$)/.test(line)) ?? "";
    return REQUISITE.test(before) || (/^\s*- ["']?$/.test(before) && REQUISITE.test(heading));
  };
  const isPython = (path: string): boolean => path.endsWith(".sls") && tree.roleOf(path) === "other";
  const isUnread = (path: string): boolean =>
    path.endsWith(".sls") && (isPython(path) || tree.tryDocument(path, () => true) === undefined);

  for (const mention of draft.unsettled(mentions)) {
    const isLive = mention.within !== "prose";
    // Under another renderer it may be an `exclude` or an `extend`, which a name does not satisfy.
    const mayBeRequisite = (!staysAsName || isUnread(mention.path)) && looksLikeRequisite(mention);
    if (isLive && (mayBeRequisite || BEFORE_ID.test(mention.before))) {
      const message = `this may refer to the ID \`${from}\`, and was left. If it does, change it by hand`;
      draft.doubt(mention, "possible-reference", message);
    } else if (!isLive && !staysAsName && /[^a-z]/i.test(from) && !/[./]$/.test(mention.before))
      draft.note(mention, from);
  }
}

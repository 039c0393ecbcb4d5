import type { Mention } from "salt-codemod/internal";
import { isDataValue, REQUISITE, surroundingsOf } from "salt-codemod/internal";
import { keepsName, type Rename } from "./rename.ts";

/** Text that leads up to an ID, and never to a name. */
const BEFORE_ID = /(?:sls_id|id_exists)\b[^\w]*(?:\w+=\W*)?(?:[\w-]+,)*$|^[^|]*_\|-$|exclude.*\bid\W*$/;
const IN_MACRO_CALL = /(?:\{\{-?|\bcall)\s*(?!salt\b|pillar\b|grains\b)[\w.]+(?<!\.get)\([^()]*$/;

/** Reports the old ID where it may be a reference that only Python, a script or some Jinja understands. */
export function reportMentions(mentions: readonly Mention[], rename: Rename): void {
  const { from, tree, draft } = rename;
  const renamed = [...rename.renamed].filter(({ inExtend }) => !inExtend);
  // As an argument, `- user: nginx` only looks like a requisite.
  for (const render of new Set(mentions.flatMap(({ path }) => tree.index.rendersWith(path))))
    for (const { written } of render.states.flatMap((state) => state.args()))
      for (const value of written) if (value.source === from) draft.cover(value);
  const staysAsName = renamed.every((state) => keepsName(state, from));
  const keys = ["id", ...renamed.flatMap(({ module }) => module ?? [])];
  const looksLikeRequisite = (mention: Mention): boolean => {
    const { path, before, isQuoted, within } = mention;
    const { isItem, isHeading, endsValue, key = "", isSetting, heading } = surroundingsOf(mention);
    if (isHeading) return isUnread(path);
    if (!isQuoted && (within === "jinja" || !endsValue)) return false;
    const isTyped = keys.includes(key.toLowerCase());
    if (isPython(path)) return isTyped || isQuoted;
    if (isTyped && (!isSetting || REQUISITE.test(heading))) return true;
    if (within === "jinja" && IN_MACRO_CALL.test(before)) return true;
    return REQUISITE.test(before) || (isItem && REQUISITE.test(heading));
  };
  const isPython = (path: string): boolean => path.endsWith(".sls") && tree.roleOf(path) === "other";
  const isUnread = (path: string): boolean =>
    path.endsWith(".sls") && (isPython(path) || tree.tryDocument(path, () => true) === undefined);

  for (const mention of draft.unsettled(mentions)) {
    if (draft.hasUnknown && isDataValue(mention, tree)) draft.doubtUnknown("state", from, mention);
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

import { argumentsSpelling, isDataValue, type Mention, mayReferToId } from "salt-codemod/internal";
import { keepsName, type Rename } from "./rename.ts";

/** Reports the old ID where it may be a reference that only Python, a script or some Jinja understands. */
export function reportMentions(mentions: readonly Mention[], rename: Rename): void {
  const { from, tree, draft } = rename;
  const renamed = [...rename.renamed].filter(({ inExtend }) => !inExtend);
  for (const value of argumentsSpelling(tree, from, mentions)) draft.cover(value);
  const staysAsName = renamed.every((state) => keepsName(state, from));
  for (const mention of draft.unsettled(mentions)) {
    if (draft.hasUnknown && isDataValue(mention, tree)) draft.doubtUnknown("state", from, mention);
    if (mayReferToId(tree, mention, renamed, staysAsName)) {
      const message = `this may refer to the ID \`${from}\`, and was left. If it does, change it by hand`;
      draft.doubt(mention, "possible-reference", message);
    } else if (
      mention.within === "prose" &&
      !staysAsName &&
      /[^a-z]/i.test(from) &&
      !/[./]$/.test(mention.before)
    )
      draft.note(mention, from);
  }
}

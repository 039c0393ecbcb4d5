import { clue, covers, defineTransform, labelOf } from "salt-codemod/internal";

/** 3006 rejects an empty one of these too, so a tree that runs today fills them. */
const ALWAYS_CHECKED = ["require", "watch", "prereq", "onchanges"];
const CHECKED_BY_3008 = [
  "require_any",
  "watch_any",
  "onchanges_any",
  "onfail",
  "onfail_any",
  "onfail_all",
  "listen",
];
const MENTION = clue.any(clue.key(...CHECKED_BY_3008), clue.key(...ALWAYS_CHECKED));

export default defineTransform({
  name: "empty-requisites",
  summary: "Report requisites that are empty, or are not lists",
  description:
    "3006 passes over an `onfail`, `listen` or `_any` requisite that is empty or is a mapping. On 3008 nothing " +
    "compiles. This rule warns of each that is so in some Jinja branch, as under a loop that may run no times.",
  limits: ["It does not see what one Jinja expression prints for a whole list."],
  since: "3008",
  mentions: MENTION,
  file(document, { warn }) {
    for (const call of document.callsMentioning(MENTION)) {
      for (const list of call.args()) {
        const isNew = CHECKED_BY_3008.includes(list.name);
        const { node } = list;
        const isPrinted = node.holes.length > 0 || node.scalars.some(({ literal }) => literal === undefined);
        if (!(isNew || ALWAYS_CHECKED.includes(list.name)) || isPrinted || (node.flow && !node.isMapping))
          continue;
        const what = `\`${list.name}\` of ${labelOf(call)}`;
        if (node.items.length === 0)
          warn(
            list,
            "empty-requisite",
            `${what} is not a list, so nothing compiles on 3008. Make it one, or remove it`,
          );
        else if (isNew && !covers(node.items, node.context))
          warn(
            list,
            "empty-requisite",
            `${what} is empty where Jinja prints no item, and then nothing compiles on 3008. Put the key under the same condition`,
          );
      }
    }
  },
});

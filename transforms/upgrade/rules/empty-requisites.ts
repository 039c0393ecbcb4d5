import {
  type Argument,
  covers,
  type DataNode,
  defineTransform,
  isAlwaysVerified,
  isForward,
  labelOf,
  prefilter,
  REQUISITE,
  type TreeIndex,
  wholeCall,
} from "salt-codemod/internal";
import { printingsOf } from "../in-model.ts";

const MENTION = prefilter.key(REQUISITE);
const COMMENT_OR_STATEMENT = /#.*|\{#[\s\S]*?#\}|\{%(?![-+]?\s*(?:include|call)\b)[\s\S]*?%\}/g;
const STARTS_BY_PRINTING = /^\s*(?:\{%|\{\{.*\}\}[ \t]*(?:\r?\n|$))/;

export default defineTransform({
  name: "empty-requisites",
  summary: "Report requisites that are empty, or are not lists",
  description:
    "3006 passes over an `onfail`, `listen` or `_any` requisite that is empty or is a mapping. On 3008 nothing " +
    "compiles. This rule warns of each that is so in some Jinja branch, as under a loop that may run no times.",
  limits: ["It does not see what one Jinja expression prints for a whole list."],
  since: "3008",
  prefilter: MENTION,
  file(document, { tree, index, warn }) {
    for (const whole of document.callsMentioning(MENTION).map((call) => wholeCall(call, tree))) {
      for (const list of [whole, ...whole.namesEntries].flatMap((call) => call.args())) {
        const fault = isForward(list.name) || list.name === "listen" ? faultOf(list, index) : undefined;
        if (fault) warn(list, "empty-requisite", `\`${list.name}\` of ${labelOf(list.call)} ${fault}`);
      }
    }
  },
});

function faultOf(list: Argument, index: TreeIndex): string | undefined {
  const { node } = list;
  const isPrinted = node.holes.length > 0 || node.scalars.some(({ literal }) => literal === undefined);
  if (isPrinted || (node.flow && !node.isMapping)) return undefined;
  // 3006 rejects an empty one of these too, so a tree that runs today fills them.
  const isFilled = isAlwaysVerified(list.name) || covers(node.items, node.context);
  if (node.items.length > 0 && isFilled) return undefined;
  // A macro or a fragment at the margin may print the items.
  const printings = printingsOf(list, index);
  if (printings.some(({ holes }) => holes.length > 0)) return undefined;
  if (node.items.length === 0 && printings.every(({ items }) => items.length === 0)) {
    const isUnseen = node.children.length + node.scalars.length === 0 && printsNext(list);
    return isUnseen ? undefined : "is not a list, so nothing compiles on 3008. Make it one, or remove it";
  }
  return isFilled || (printings.length > 0 && printings.every(alwaysHasItems))
    ? undefined
    : "is empty where Jinja prints no item, and then nothing compiles on 3008. Put the key under the same condition";
}

function alwaysHasItems({ items, context }: DataNode): boolean {
  return covers(
    items.flatMap((item) => (item.isDead ? [] : item.context)),
    context,
  );
}

/** Whether a tag that prints lines comes next, such as a macro from outside the tree. */
function printsNext({ node }: Argument): boolean {
  return STARTS_BY_PRINTING.test(node.file.source.slice(node.end).replace(COMMENT_OR_STATEMENT, ""));
}

import { covers } from "../../document/logic.ts";
import type { YamlNode } from "../../document/node.ts";
import type { Argument } from "../../salt/argument.ts";
import { exactly, type Wanted } from "../../salt/where.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";
import { patternOf } from "../values/text.ts";
import { itemsBroughtInto } from "./printed-lines.ts";

/** Whether a value is this text. Absent where Jinja decides. */
export function hasValue(scalars: readonly NameValue[], value: Wanted): boolean | undefined {
  const verdicts = scalars.flatMap(({ texts }) =>
    texts.map((each) => value.matches(patternOf(each), each.text)),
  );
  return verdicts.some((verdict) => verdict !== false) && (verdicts.every(Boolean) || undefined);
}

function equals(node: DataNode, wanted: YamlNode): boolean | undefined {
  if (node.children.length !== wanted.children.length) return false;
  const verdicts = [
    !wanted.key || hasValue(node.key ? [node.key] : [], exactly(wanted.key.text)),
    !wanted.scalar || hasValue(node.scalars, exactly(wanted.scalar.text)),
    ...node.children.map((child, index) => equals(child, wanted.children[index] as YamlNode)),
  ];
  return !verdicts.includes(false) && (verdicts.every(Boolean) || undefined);
}

/** Whether a list has `wanted`, and nothing else. */
export function holdsOnly(list: DataNode, wanted: YamlNode): boolean {
  return list.scalars.length === 0 && list.children.every((item) => equals(item, wanted) === true);
}

/** Whether a list may have `wanted`. */
export function couldHold(list: DataNode, wanted: YamlNode): boolean {
  return list.children.some((item) => !item.isDead && equals(item, wanted) !== false);
}

interface PrintedItems {
  readonly certain: readonly DataNode[];
  readonly possible: readonly DataNode[];
  /** Whether every render has one of the certain. */
  readonly isAlways: boolean;
}

/** The items that a macro, a fragment, an alias or the caller brings into a list, and that print as `wanted`. */
export function printedItemsLike(list: Argument, wanted: YamlNode, { index }: SaltTree): PrintedItems {
  const { call, node } = list;
  const copies = index.arguments.mayGetLines(call.parent ?? call) ? index.arguments.copiesIn(call, node) : [];
  const like = (copy: DataNode, verdict: true | undefined): DataNode[] =>
    itemsBroughtInto(copy, node).filter((item) => !item.isDead && equals(item, wanted) === verdict);
  const isCovered = (copy: DataNode): boolean =>
    covers(
      like(copy, true).map(({ context }) => context),
      copy.context,
    );
  return {
    certain: copies.flatMap((copy) => like(copy, true)),
    possible: copies.flatMap((copy) => like(copy, undefined)),
    isAlways: copies.length > 0 && copies.every(isCovered),
  };
}

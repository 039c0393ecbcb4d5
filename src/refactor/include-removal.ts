// Takes items out of an `include`, and leaves no key without items.
import { groupBy } from "../base/maps.ts";
import { armsTo } from "../document/context.ts";
import { canCoexist, covers } from "../document/logic.ts";
import type { YamlNode } from "../document/node.ts";
import { joined, printedBy } from "../edit/emptied-blocks.ts";
import { fitted, ownLines, skipSpacesBack } from "../edit/lines.ts";
import {
  type Effect,
  insertAt,
  type Operation,
  type Placement,
  placement,
  type Refusal,
  ROOT,
  refusal,
} from "../edit/operation.ts";
import { placeRemoval } from "../edit/remove.ts";
import type { Splice } from "../edit/splice.ts";
import type { Span } from "../jinja/ast.ts";
import type { Use } from "../model/references/uses.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { type Edit, editAt } from "../salt/edit.ts";
import { scalarAt } from "./spelling.ts";

const COULD_BE_EMPTY = refusal(
  "could-be-empty",
  "that would leave `include` without items in some Jinja branches, which Salt rejects",
);

/** The item that a reference is the whole of, as in `- a` or `- sls: a`, if only one list has it. */
export function itemOf(tree: SaltTree, { path, start }: Use): YamlNode | undefined {
  const node = scalarAt(tree.document(path), start)?.node;
  const item = node?.kind === "entry" && node.parents[0]?.children.length === 1 ? node.parents[0] : node;
  return node?.scalar && item?.kind === "item" && item.parents.length === 1 ? item : undefined;
}

/** `items` are in the `include` keys of one file. `isClosed` says that no Jinja below a key prints more of it. */
export function includeRemoval(items: readonly YamlNode[], isClosed: boolean): Edit[] {
  const emptied: YamlNode[] = [];
  const edits = [...groupBy(items, ({ parents }) => parents[0] as YamlNode)].flatMap(([list, own]) => {
    const staying = list.children.filter((child) => !own.includes(child));
    const spelt = staying.filter(({ kind }) => kind !== "hole");
    if (staying.length === 0 && emptied.push(list)) return [];
    if (own.every(({ context }) => covers(spelt, context, list.context)))
      return own.map((item) => editAt(item, () => ({ kind: "remove", nodes: [item.id], isClosed })));
    return editAt(list, () => tidied(withKeyInArms(list, own, staying), own));
  });
  const [first, ...more] = emptied;
  return first
    ? [editAt(first, () => tidied(placeRemoval([first, ...more], false, { isClosed }), emptied)), ...edits]
    : edits;
}

/** Tries first to take with the nodes an `else` that held nothing more, and a blank line that no longer parts two others. */
function tidied(removal: Placement | Refusal, nodes: readonly YamlNode[]): Operation {
  const best = removal.kind === "placement" ? removal.attempts[0] : undefined;
  if (removal.kind === "refusal" || !best) return removal;
  const { source } = (nodes[0] as YamlNode).file;
  const withBlankLine = ({ start, end }: Span): Span => {
    const isSpaced = /(?:^\ufeff?|\n\r?\n)$/.test(source.slice(0, start));
    return { start, end: end + ((isSpaced && /^\r?\n/.exec(source.slice(end))?.[0].length) || 0) };
  };
  const cuts = best.splices.filter(({ text }) => text === "").map(withBlankLine);
  const splices = [
    ...joined([...cuts, ...nodes.flatMap(elseHoldingOnly)]).map(({ start, end }) => ({
      start,
      end,
      text: "",
    })),
    ...best.splices.filter(({ text }) => text !== ""),
  ];
  return { ...removal, attempts: [{ ...best, splices }, ...removal.attempts] };
}

function elseHoldingOnly({ context: { fork, index }, file: { source }, start, end }: YamlNode): Span[] {
  const arm = fork?.branch.arms[index];
  if (!fork || arm?.tag?.name !== "else") return [];
  const { endTag } = fork.branch;
  const isAlone = !(source.slice(arm.tag.end, start) + source.slice(end, endTag.start)).trim();
  return isAlone
    ? [{ start: skipSpacesBack(source, arm.tag.start), end: skipSpacesBack(source, endTag.start) }]
    : [];
}

/** Where the items that stay are in arms that exclude each other, each of those arms gets the key. */
function withKeyInArms(
  list: YamlNode,
  items: readonly YamlNode[],
  staying: readonly YamlNode[],
): Placement | Refusal {
  const { source } = list.file;
  const arms = [...groupBy(staying, ({ context }) => context)];
  const canHoldKey = arms.every(
    ([context], index) =>
      armsTo(context).every((arm) => arm.fork.branch.type === "If" || arm.fork.branch.start < list.start) &&
      arms.slice(index + 1).every(([other]) => !canCoexist(context, other)),
  );
  const lines = (span: Span | undefined): Span | undefined => span && ownLines(source, span);
  const cuts = [{ start: list.start, end: list.indicatorEnd }, ...items.flatMap(printedBy)].map(lines);
  if (!canHoldKey || staying.some(({ kind }) => kind !== "item")) return COULD_BE_EMPTY;
  const effects: Effect[] = [{ kind: "remove", node: list.id }];
  const splices: Splice[] = [];
  for (const [, group] of arms) {
    const [first] = group as [YamlNode];
    const at = lines(printedBy(first)[0])?.start;
    if (at === undefined) return COULD_BE_EMPTY;
    const yaml = ["include:", ...group.map((item) => `  ${item.source}`)].join("\n");
    effects.push({ kind: "insert", parent: ROOT, anchor: first.id, at, yaml });
    splices.push(insertAt(at, fitted(`${" ".repeat(list.column)}include:\n`, 0, source, at)));
  }
  return cuts.every((cut) => cut !== undefined)
    ? placement(effects, [...cuts.map((cut) => ({ ...cut, text: "" })), ...splices])
    : COULD_BE_EMPTY;
}

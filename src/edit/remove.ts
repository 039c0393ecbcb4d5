import { usedAnchor } from "../document/aliases.ts";
import { armsTo } from "../document/context.ts";
import { canCoexist, covers } from "../document/logic.ts";
import type { YamlNode } from "../document/node.ts";
import type { Span } from "../jinja/ast.ts";
import { emptiedBlocks, joined, printedBy, printingMutates } from "./emptied-blocks.ts";
import { gapsNear, isOpenEnded, isUnseenNext } from "./holes.ts";
import { isLineEnd, ownLines, skipSpaces, skipSpacesBack } from "./lines.ts";
import {
  type Effect,
  insertAt,
  type Placement,
  placement,
  type Refusal,
  type Removal,
  ROOT,
  refusal,
} from "./operation.ts";
import type { Splice } from "./splice.ts";

/** Removes children of one parent. `refilled` says that the same change gives the parent another. */
export function placeRemoval(
  nodes: readonly [YamlNode, ...YamlNode[]],
  refilled: boolean,
  { isClosed, leavesSome }: Omit<Removal, "kind" | "nodes">,
): Placement | Refusal {
  for (const node of nodes) {
    const obstacle = obstacleToDropping(node, isClosed);
    if (obstacle) return obstacle;
  }
  const [first] = nodes;
  const effects: Effect[] = nodes.map(({ id }) => ({ kind: "remove", node: id }));
  const claims = first.parents[0]?.id ?? ROOT;
  if (first.inFlow) return { ...placement(effects, flowCuts(nodes)), claims };

  const leaving = new Set(nodes);
  const brackets = first.kind === "item" ? "[]" : "{}";
  const fillers: Splice[] = [];
  const replaced = new Set<YamlNode>();
  for (const parent of refilled ? [] : new Set(nodes.flatMap((node) => node.parents))) {
    if (leavesSome) {
      effects.push({ kind: "open", node: parent.id });
      continue;
    }
    const staying = parent.children.filter((child) => !leaving.has(child));
    if (staying.length === 0 && !parent.flow) {
      fillers.push(insertAt(parent.indicatorEnd, ` ${brackets}`));
      effects.push({ kind: "empty", node: parent.id, brackets });
      continue;
    }
    for (const node of nodes) {
      if (!node.parents.includes(parent) || covers(staying, node.context, parent.context)) continue;
      if (!standsAlone(node, parent)) {
        return refusal(
          "could-be-empty",
          "that would leave a bare colon in some Jinja branches, which Salt rejects",
        );
      }
      replaced.add(node);
    }
  }

  const { source } = first.file;
  const doomed = joined(nodes.filter((node) => !replaced.has(node)).flatMap(printedBy));
  const emptied = emptiedBlocks(first.body.context.nodes, doomed, joined(nodes), source);
  for (const node of replaced) {
    const padding = node.column > (node.parents[0]?.column ?? 0) ? "" : "  ";
    fillers.push({ start: node.start, end: node.end, text: padding + brackets });
  }
  const followsDash = first.kind === "entry" && !ownLines(source, { start: first.start, end: source.length });
  const cuts = followsDash ? [cutForward, cutLines, cutBackward] : [cutLines, cutForward, cutBackward];
  const runs = [[...doomed, ...emptied], doomed].map((spans) =>
    joined(spans, (from, to) => !source.slice(from, to).trim()),
  );
  const ways = [
    ...runs.flatMap((spans) => cuts.map((cut) => joined(spans.map((span) => cut(source, span))))),
    doomed,
  ];
  return { ...placement(effects, ...ways.map((spans) => [...fillers, ...spans.map(erase)])), claims };
}

/** Why a node's value cannot be thrown away, if it cannot. */
export function obstacleToDropping(node: YamlNode, isClosed = false): Refusal | undefined {
  const anchor = usedAnchor(node.descendants());
  if (anchor) return refusal("anchor-in-use", `it holds the anchor &${anchor}, which an alias uses`);
  if (printingMutates(node))
    return refusal("side-effect", "its Jinja changes a variable that may be read later");
  const mayContinue = gapsNear(node).some((gap) => {
    if (gap.start <= node.start || gap.end < node.end || gap.start > (printedBy(node).at(-1)?.end ?? 0))
      return false;
    return gap.setApart || (isClosed && !gap.glued) ? isOpenEnded(node) : gap.glued || gap.atTop;
  });
  if (mayContinue)
    return refusal("opaque-value", "the Jinja expression below it may print more of its value");
  const unseen = node.file.sectionAt(node.start)?.content.unseen ?? [];
  const [parent] = node.parents;
  if (
    unseen.some(({ start }) => start > node.start && start < node.end) ||
    (parent && isUnseenNext(parent, node.end))
  ) {
    return refusal("invalid-yaml", "a Jinja branch in or just after it is not valid YAML");
  }
  return undefined;
}

/** Whether a node is its parent's only child whenever it is printed, so that `[]` can take its place. */
function standsAlone(node: YamlNode, parent: YamlNode): boolean {
  const repeats = armsTo(node.context).some(
    ({ fork }) => fork.branch.type === "For" && fork.branch.start > parent.start,
  );
  return (
    !repeats && parent.children.every((other) => other === node || !canCoexist(other.context, node.context))
  );
}

function flowCuts(nodes: readonly YamlNode[]): Splice[] {
  const siblings = nodes[0]?.parents[0]?.children ?? nodes;
  const lastStaying = siblings.findLastIndex((sibling) => !nodes.includes(sibling));
  const spans = nodes.map((node) => {
    const index = siblings.indexOf(node);
    if (index < lastStaying) return { start: node.start, end: siblings[index + 1]?.start ?? node.end };
    return { start: siblings[index - 1]?.end ?? node.start, end: node.end };
  });
  return joined(spans).map(erase);
}

const erase = ({ start, end }: Span): Splice => ({ start, end, text: "" });

function cutLines(source: string, span: Span): Span {
  const lines = ownLines(source, span);
  // A file that has no final line break keeps having none.
  if (lines) return source[lines.end - 1] === "\n" ? lines : cutBackward(source, { ...span, end: lines.end });
  return isLineEnd(source, skipSpaces(source, span.end))
    ? { ...span, start: skipSpacesBack(source, span.start) }
    : span;
}

function cutForward(source: string, { start, end }: Span): Span {
  let at = end;
  while (/\s/.test(source.charAt(at))) at++;
  return { start, end: at };
}

function cutBackward(source: string, { start, end }: Span): Span {
  const at = skipSpacesBack(source, start);
  return { start: source[at - 1] === "\n" ? at - (source[at - 2] === "\r" ? 2 : 1) : at, end };
}

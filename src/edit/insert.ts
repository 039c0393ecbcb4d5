import { canCoexist } from "../document/logic.ts";
import type { YamlNode } from "../document/node.ts";
import type { YamlTemplate } from "../document/template.ts";
import { gapsNear, isOpenEnded, isUnseenNext, keptLinesStart } from "./holes.ts";
import { fitted, lineEndIn, skipSpacesBack } from "./lines.ts";
import {
  type Attempt,
  type Insertion,
  insertAt,
  type Placement,
  type Refusal,
  ROOT,
  refusal,
} from "./operation.ts";
import { flowText } from "./snippet.ts";
import type { Splice } from "./splice.ts";
import { styleOf } from "./style.ts";

/** How many children, from the last, are tried as the one to follow. */
const MOST_PREDECESSORS = 4;

/** `leaving` holds the nodes that the same change removes. */
export function placeInsertion(
  file: YamlTemplate,
  insertion: Insertion,
  leaving: ReadonlySet<number>,
): Placement | Refusal {
  const { yaml, next } = insertion;
  const sibling = next && file.node(next.to);
  const anchor = file.node(insertion.anchor);
  const attempt = (at: number, ...splices: Splice[]): Attempt => ({
    proof: "data",
    splices,
    effects: [{ kind: "insert", parent: insertion.parent, anchor: anchor.id, at, yaml }],
  });
  const onNewLine = (at: number, column: number): Splice =>
    insertAt(at, fitted(`\n${yaml}`, column, file.source, at));

  if (insertion.parent === ROOT) {
    const at = lineEndIn(anchor.context, anchor.end, file.source);
    if (at === undefined) return { kind: "placement", attempts: [] };
    // A removal of the anchor's last line takes the line break too.
    const isCut = anchor.descendants().some(({ id, end }) => leaving.has(id) && end === anchor.end);
    const below = file.source.indexOf("\n", at) + 1;
    const onNextLine = insertAt(below, fitted(`${yaml}\n`, 0, file.source, at));
    const first = isCut && below > 0 && anchor.column === 0 ? [attempt(below, onNextLine)] : [];
    return { kind: "placement", attempts: [...first, attempt(at, onNewLine(at, anchor.column))] };
  }

  const parent = file.node(insertion.parent);
  const scalar = parent.scalars.find(({ context }) => canCoexist(context, anchor.context));
  if (scalar) return refusal("opaque-value", `the value is written as \`${scalar.source}\`, not spelt out`);

  const kind = /^(?:\{%.*%\}\n)?- /.test(yaml) ? "item" : "entry";
  const other = parent.children.find((child) => child.kind !== kind && child.kind !== "hole");
  if (other)
    return refusal(
      "wrong-kind",
      kind === "item" ? "the value is a mapping, not a list" : "the value is a list, not a mapping",
    );

  const column = childColumn(parent, anchor, kind);
  const { flow } = parent;
  const attempts: Attempt[] = [];
  if (flow && parent.children.length === 0 && !parent.inFlow) {
    const brackets = { start: skipSpacesBack(file.source, flow.start), end: flow.end, text: "" };
    const at = lineEndIn(anchor.context, flow.end, file.source);
    if (at !== undefined) attempts.push(attempt(at, brackets, onNewLine(at, column)));
  } else if (flow && parent.children.every((child) => child.inFlow)) {
    const text = flowText(yaml);
    if (!text)
      return refusal(
        "flow-style",
        "Jinja cannot be written safely inside `[ ]` or `{ }`; use block style there",
      );
    const staying = parent.children.filter((child) => !leaving.has(child.id));
    const [first, last] = [staying[0], staying.at(-1)];
    if (sibling && next?.side === "before")
      attempts.push(attempt(sibling.start, insertAt(sibling.start, `${text}, `)));
    else if (sibling) attempts.push(attempt(sibling.end, insertAt(sibling.end, `, ${text}`)));
    else if (first && insertion.first)
      attempts.push(attempt(first.start, insertAt(first.start, `${text}, `)));
    else if (last) attempts.push(attempt(last.end, insertAt(last.end, `, ${text}`)));
    else attempts.push(attempt(flow.start + 1, insertAt(flow.start + 1, text)));
  } else {
    const positions = next
      ? positionsNextTo(parent, anchor, next)
      : blockPositions(parent, anchor, insertion.first, leaving);
    // A child that is there whenever its parent is may as well have its neighbour above it.
    const isAlways = anchor.context === parent.context && anchor.parents.length === 1 && anchor !== parent;
    if (positions.length === 0 && !next && isAlways)
      positions.push(...blockPositions(parent, parent, true, leaving));
    for (const at of positions) attempts.push(attempt(at, onNewLine(at, column)));
    if (attempts.length === 0 && gapsNear(parent).length > 0) {
      return refusal("opaque-value", "a Jinja expression prints the value, so there is no line to follow");
    }
  }
  return { kind: "placement", attempts };
}

function childColumn(parent: YamlNode, anchor: YamlNode, kind: "item" | "entry"): number {
  const sibling = parent.children.findLast(
    (child) => child.kind === kind && canCoexist(child.context, anchor.context),
  );
  if (sibling) return sibling.column;
  const style = styleOf(parent.file);
  const followsDash = parent.parents[0]?.kind === "item";
  if (kind === "entry") return parent.column + (followsDash ? 2 : style.mapping);
  return parent.column + (followsDash ? style.nestedList : style.list);
}

/** The nearest line end of the anchor's own arm on one side of a child, unless something unseen may go on from there. */
function positionsNextTo(
  parent: YamlNode,
  anchor: YamlNode,
  { side, to }: NonNullable<Insertion["next"]>,
): number[] {
  const sibling = parent.file.node(to);
  const ends =
    side === "after"
      ? [sibling.end]
      : [anchor === parent ? parent.indicatorEnd : anchor.end, ...parent.children.map(({ end }) => end)];
  const at = ends
    .flatMap((end) => lineEndIn(anchor.context, end, parent.file.source) ?? [])
    .findLast((each) => side === "after" || each < sibling.start);
  const isFollowed = (offset: number): boolean =>
    parent.children.find(({ start }) => start > offset)?.kind !== "hole" &&
    offset < (parent.children.at(-1)?.start ?? 0);
  return at !== undefined && (isFollowed(at) || blockPositions(parent, anchor, false, new Set()).includes(at))
    ? [at]
    : [];
}

/** Line ends in the anchor's own arm: after the last child, after earlier ones, then after the parent's key. */
function blockPositions(
  parent: YamlNode,
  anchor: YamlNode,
  first: boolean,
  leaving: ReadonlySet<number>,
): number[] {
  const lineEnd = (offset: number): number[] => {
    const at = lineEndIn(anchor.context, offset, parent.file.source);
    return at === undefined || isUnseenNext(parent, at) ? [] : [at];
  };
  const gaps = gapsNear(parent);
  const gapsAt = (at: number): typeof gaps => gaps.filter(({ start, end }) => start <= at && at <= end);
  const predecessors = first
    ? []
    : parent.children.filter((child) => child.end >= anchor.start && !leaving.has(child.id));
  const isOnlyHoles = parent.children.every((child) => child.kind === "hole");
  const armEnd = anchor.context.nodes.at(-1)?.end ?? 0;
  const afterChildren = (isOnlyHoles ? [] : predecessors)
    .filter((child) => child.end <= armEnd)
    .slice(-MOST_PREDECESSORS)
    .reverse()
    .flatMap((child) =>
      lineEnd(child.end).filter((at) => gapsAt(at).every((gap) => gap.setApart && !isOpenEnded(child))),
    );
  // Straight after the key there is nothing for a top-level hole to continue.
  const afterKey = lineEnd(anchor === parent ? parent.indicatorEnd : anchor.end).filter((at) =>
    gapsAt(at).every(
      (gap) =>
        !isOnlyHoles && (anchor === parent ? gap.atTop && !gap.glued : gap.setApart && !isOpenEnded(anchor)),
    ),
  );
  // No set of views shows every way in which blank lines can come to follow it.
  const kept = keptLinesStart(parent) ?? Infinity;
  const closer = parent.children.find(({ start, context }) => start > kept && context === anchor.context);
  return [...new Set([...afterChildren, ...afterKey])].filter(
    (at) => at < kept || (closer && at > closer.start),
  );
}

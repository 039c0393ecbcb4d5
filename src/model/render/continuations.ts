import { appended } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import { canCoexist, covers } from "../../document/logic.ts";
import type { Span } from "../../jinja/ast.ts";
import type { DataNode } from "../values/node.ts";
import type { Site } from "../values/text.ts";
import type { Frame } from "./frame.ts";

type Line = Pick<DataNode, "kind" | "column"> & Partial<Pick<DataNode, "printsItems">>;

/** Whether a line is indented under a node. A list may stand at its key's column. */
export const holds = ({ kind, column }: Line, line: Line): boolean =>
  kind !== "hole" &&
  (column < line.column ||
    (column === line.column && kind === "entry" && (line.kind === "item" || line.printsItems === true)));

/** How many outputs may wait for their next line, and through how many branches that do not always print one. */
const MOST_OPEN = 16;

/** What one tag printed, and the branches in which a line has followed it. */
interface Output {
  readonly roots: readonly DataNode[];
  readonly context: Context;
  readonly followed: Context[];
}

/** Finds where the lines of one body go on with a node that a macro or fragment has opened. */
export class Continuations {
  #outputs: Output[] = [];
  /** For each node that a line goes on with, all that the same line does. */
  readonly #continued = new Map<DataNode, readonly DataNode[]>();

  /** If the body's own lines go on with a printed node: it, and those that stand in its place in other branches. */
  continuedLike(node: DataNode): DataNode[] {
    return (
      this.#continued.get(node)?.filter(({ kind, column }) => kind === node.kind && column === node.column) ??
      []
    );
  }

  /** A tag has printed these nodes, and they are in their places. */
  printed(tag: Site, roots: readonly DataNode[], { context }: Frame): void {
    for (const root of roots) {
      root.printedBy = appended(root.printedBy, tag);
      for (let at = root.parent; at; at = at.parent)
        if (at.continuedAt.at(-1) !== tag) at.continuedAt = appended(at.continuedAt, tag);
    }
    if (roots.length > 0) this.#outputs.push({ roots, context, followed: [] });
  }

  /** The body prints this source. It is read as text, since it may not be valid YAML without what it goes on with. */
  text({ start, end }: Span, frame: Frame): void {
    if (this.#outputs.length === 0) return;
    const { source } = frame.file.template;
    const first = start + (/^(?:\s+|#.*)*/.exec(source.slice(start, end))?.[0].length ?? 0);
    if (first >= end) return;
    const line = source.slice(source.lastIndexOf("\n", first) + 1, first + 2).replace(/\{%.*?%\}/g, "");
    const kind = /^ *-\s/.test(line) ? "item" : "entry";
    this.follow({ path: frame.file.path, start: first, end }, { kind, column: line.search(/[^ ]/) }, frame);
  }

  /** The body prints a line. */
  follow(site: Site, line: Line, { context }: Frame): void {
    const continued: DataNode[] = [];
    this.#outputs = this.#outputs.slice(-MOST_OPEN).filter((output) => {
      const { followed } = output;
      if (followed.includes(context) || !canCoexist(output.context, context)) return true;
      if (line.column > 0 && !covers(followed, output.context, context))
        continued.push(...lastAbove(line, output.roots, output.context));
      followed.push(context);
      return followed.length < MOST_OPEN && !covers(followed, output.context);
    });
    for (const node of continued) {
      node.continuedAt = appended(node.continuedAt, site);
      this.#continued.set(node, continued);
    }
  }
}

/** The nodes, at any depth, that some branch prints last and that a line is indented under. */
function lastAbove(line: Line, siblings: readonly DataNode[], context: Context): DataNode[] {
  const later: Context[] = [];
  const found: DataNode[] = [];
  for (const node of siblings.toReversed()) {
    if (covers(later, context)) break;
    if (holds(node, line) && !covers(later, node.context))
      found.push(node, ...lastAbove(line, node.nested, node.context));
    if (!node.isDead) later.push(node.context);
  }
  return found;
}

import { firstIndex } from "../jinja/source.ts";
import type { Chunk } from "./chunks.ts";
import { parseSimple } from "./parse-simple.ts";
import { parseYaml } from "./parse-yaml.ts";
import { loadedText } from "./scalar-units.ts";
import { type ChunkSyntax, type Syntax, syntax } from "./syntax.ts";

export function parseChunk(chunk: Chunk): ChunkSyntax {
  const text = masked(chunk);
  const { root, error } =
    parseSimple(text) ?? parseYaml(text, (offset) => chunk.view.sourceStart(chunk.from + offset));
  if (error) return { error };
  if (chunk.masks.length > 0) foldLines(root, text, chunk.view.text.slice(chunk.from, chunk.to));
  for (const { start, end, column } of chunk.holes) {
    const hole = syntax("hole", start - chunk.from, column, start - chunk.from, false);
    hole.end = end - chunk.from;
    hole.scalar = {
      start: hole.start,
      end: hole.end,
      style: "plain",
      text: chunk.view.text.slice(start, end),
    };
    adopt(root, hole);
  }
  return { root };
}

function masked({ view, from, to, masks }: Chunk): string {
  if (masks.length === 0) return view.text.slice(from, to);
  let text = "";
  let at = from;
  for (const { start, end, fill } of masks.toSorted((a, b) => a.start - b.start)) {
    text += view.text.slice(at, start) + fill.repeat(end - start);
    at = end;
  }
  return text + view.text.slice(at, to);
}

/** Line breaks inside quotes and brackets are parsed as spaces. This reads each scalar that had some as YAML folds it. */
function foldLines(node: Syntax, parsed: string, written: string): void {
  for (const part of ["key", "scalar"] as const) {
    const scalar = node[part];
    if (!scalar || scalar.style === "block") continue;
    const source = written.slice(scalar.start, scalar.end);
    if (source.includes("\n") && !parsed.slice(scalar.start, scalar.end).includes("\n"))
      node[part] = { ...scalar, text: loadedText(source, scalar.style) };
  }
  for (const child of node.children) foldLines(child, parsed, written);
}

/** Gives a hole to the deepest node above it that it is indented under. */
function adopt(parent: Syntax, hole: Syntax): void {
  const position = firstIndex(parent.children, (child) => child.start > hole.start);
  let above = position - 1;
  while (parent.children[above]?.kind === "hole") above--;
  const node = parent.children[above];
  if (node && !node.inFlow && holds(node, hole.column)) adopt(node, hole);
  else parent.children.splice(position, 0, hole);
  parent.end = Math.max(parent.end, hole.end);
}

function holds(node: Syntax, column: number): boolean {
  if (column !== node.column || node.kind !== "entry") return column > node.column;
  // A list may stand in its key's own column.
  const first = node.children[0];
  return first ? first.kind !== "entry" && first.column === column : !node.scalar && !node.flow;
}

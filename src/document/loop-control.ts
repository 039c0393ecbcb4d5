// Views print on past a `break` or `continue`. This tells which lines some turns of the loop skip.

import { closure } from "../base/maps.ts";
import type { Span } from "../jinja/ast.ts";
import { walkNodes } from "../jinja/walk.ts";
import type { YamlNode } from "./node.ts";
import type { YamlTemplate } from "./template.ts";

/** For each `break` and `continue`, the part of its loop that is printed before it. */
function cutsIn({ template: { tags, body } }: YamlTemplate): Span[] {
  const [cuts, loops]: [Span[], Span[]] = [[], []];
  if (tags.some(({ name }) => name === "break" || name === "continue"))
    walkNodes(body, (node) => {
      if (node.type === "For") loops.push(node);
      const loop = node.type === "LoopControl" && loops.findLast(({ end }) => end > node.start);
      if (loop) cuts.push({ start: loop.start, end: node.start });
    });
  return cuts;
}

export const hasLoopControl = (file: YamlTemplate): boolean => file.remembered(cutsIn).length > 0;

/** Whether some turn prints one of `holders`, or a node above it, and stops before an offset. */
export function stopsBefore(file: YamlTemplate, holders: readonly YamlNode[], offset: number): boolean {
  const cuts = file.remembered(cutsIn).filter(({ end }) => end < offset);
  const isPrinted = (node: YamlNode): boolean =>
    cuts.some(({ start, end }) => start < node.start && node.start < end);
  return cuts.length > 0 && [...closure(holders, ({ parents }) => parents)].some(isPrinted);
}

/** Whether some turn prints what holds a node, and not the node. */
export const maySkip = (node: YamlNode): boolean => stopsBefore(node.file, node.parents, node.start);

/** Whether a `break` or `continue` stands between two offsets of its loop. */
export const jumpsBetween = (file: YamlTemplate, a: number, b: number): boolean =>
  file.remembered(cutsIn).some(({ start, end }) => start < Math.min(a, b) && a < end !== b < end);

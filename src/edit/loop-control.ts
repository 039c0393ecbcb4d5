// Views print on past a `break` or `continue`, so no proof sees the turns that skip the lines below one.

import { closure } from "../base/maps.ts";
import type { YamlNode } from "../document/node.ts";
import type { YamlTemplate } from "../document/template.ts";
import type { Span } from "../jinja/ast.ts";
import { walkNodes } from "../jinja/walk.ts";
import { type Effect, type Placement, type Refusal, ROOT, refusal } from "./operation.ts";

const CUT_SHORT = refusal("loop-control", "a `break` or `continue` cuts its lines short in some branches");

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

/** Whether some turn prints one of `holders`, or a node above it, and stops before an offset. */
function stopsBefore(file: YamlTemplate, holders: readonly YamlNode[], offset: number): boolean {
  const cuts = file.remembered(cutsIn).filter(({ end }) => end < offset);
  const isPrinted = (node: YamlNode): boolean =>
    cuts.some(({ start, end }) => start < node.start && node.start < end);
  return cuts.length > 0 && [...closure(holders, ({ parents }) => parents)].some(isPrinted);
}

/** Whether some turn prints what holds a node, and not the node. */
export const maySkip = (node: YamlNode): boolean => stopsBefore(node.file, node.parents, node.start);

/** Leaves out the attempts that would miss some turns, or leave a list or mapping empty in them. */
export function reachingEveryTurn(file: YamlTemplate, placed: Placement): Placement | Refusal {
  if (file.remembered(cutsIn).length === 0) return placed;
  const attempts = placed.attempts.filter(
    ({ effects }) => !effects.some((each) => misses(file, each, effects)),
  );
  return attempts.length > 0 || placed.attempts.length === 0 ? { ...placed, attempts } : CUT_SHORT;
}

function misses(file: YamlTemplate, effect: Effect, all: readonly Effect[]): boolean {
  if (effect.kind === "insert")
    return effect.parent !== ROOT && stopsBefore(file, [file.node(effect.parent)], effect.at);
  if (effect.kind === "value" || effect.kind === "replace") return maySkip(file.node(effect.node));
  if (effect.kind !== "remove") return false;
  const node = file.node(effect.node);
  const goes = ({ id }: YamlNode): boolean => all.some((each) => each.kind === "remove" && each.node === id);
  const isEmptied = (parent: YamlNode): boolean => {
    const staying = parent.children.filter((child) => !goes(child));
    return (
      staying.length > 0 &&
      staying.every(({ start }) => start > node.start && stopsBefore(file, [node], start))
    );
  };
  return node.parents.some((parent) => stopsBefore(file, [parent], parent.end) && isEmptied(parent));
}

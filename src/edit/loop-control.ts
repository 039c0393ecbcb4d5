// Views print on past a `break` or `continue`, so no proof sees the turns that skip the lines below one.

import { hasLoopControl, maySkip, stopsBefore } from "../document/loop-control.ts";
import type { YamlNode } from "../document/node.ts";
import type { YamlTemplate } from "../document/template.ts";
import { type Effect, type Placement, type Refusal, ROOT, refusal } from "./operation.ts";

const CUT_SHORT = refusal("loop-control", "a `break` or `continue` cuts its lines short in some branches");

/** Leaves out the attempts that would miss some turns, or leave a list or mapping empty in them. */
export function reachingEveryTurn(file: YamlTemplate, placed: Placement): Placement | Refusal {
  if (!hasLoopControl(file)) return placed;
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

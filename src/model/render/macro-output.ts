// The lines that a macro or a block prints, on their way through expressions.

import { closure } from "../../base/maps.ts";
import type { Scope } from "../../jinja/ast.ts";
import { walkNodes } from "../../jinja/walk.ts";
import { lookUp } from "../values/collections.ts";
import { knownText, type Site } from "../values/text.ts";
import type { Shape, Value } from "../values/value.ts";
import type { Variables } from "./frame.ts";

/** Whether a block has a `{{ }}` tag that calls a macro. */
export function printsMacro({ body }: Scope, variables: Variables): boolean {
  let found = false;
  walkNodes(body, (node) => {
    let call = node.type === "Output" ? node.expression : undefined;
    while (call?.type === "Filter") call = call.operand;
    const callee = call?.type === "Call" ? call.callee : undefined;
    const root = callee?.type === "Attribute" ? callee.object : callee;
    const value = (root?.type === "Name" && variables.get(root.name)) || [];
    const targets = callee?.type === "Attribute" ? lookUp(value, knownText(callee.name)) : value;
    found ||= targets.some(({ kind }) => kind === "macro");
  });
  return found;
}

function operandsOf(shape: Shape): Value {
  if (shape.kind === "unknown") return shape.operands.flat();
  if (shape.kind === "list") return [...shape.items, ...shape.merged].flat();
  return shape.kind === "text" ? shape.pieces.flatMap(({ unknown }) => unknown ?? []) : [];
}

/** The macros and blocks whose YAML went into a value through an operation that is not followed, such as `replace`. */
export function reworkedBodies(value: Value): Site[] {
  return [...closure(value.flatMap(operandsOf), operandsOf)].flatMap((shape) =>
    shape.kind === "yaml" ? (shape.body ?? []) : [],
  );
}

// The lines that a macro or a block prints, on their way through expressions.

import { closure } from "../../base/maps.ts";
import type { Scope } from "../../jinja/ast.ts";
import { walkNodes } from "../../jinja/walk.ts";
import { lookUp, turnsOver } from "../values/collections.ts";
import { partsOf } from "../values/fingerprint.ts";
import type { NameValue } from "../values/name-value.ts";
import { join, knownText, type PartialString, split } from "../values/text.ts";
import { combine, onlyText, type Shape, textsOf, type Value } from "../values/value.ts";
import type { Variables } from "./frame.ts";
import type { Builtin, Invocation } from "./invocation.ts";
import { joined, replace, trim } from "./text-builtins.ts";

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

/** `trim`, which takes the margin off the first line of YAML. */
export const trimmed: Builtin = (call) =>
  call.positional.length === 1 && call.subject.every((shape) => shape.kind === "yaml")
    ? call.subject.map((shape) => ({ ...shape, startsMidLine: true, indentsFirst: false, isTrimmed: true }))
    : trim(call);

/** Some values one after another, if they are YAML and blank text. */
export function linesOf(parts: readonly Value[]): Value | undefined {
  const lines = parts.flat().filter((shape) => shape.kind !== "text" || shape.text.trim() !== "");
  return lines.length > 0 && lines.every((shape) => shape.kind === "yaml")
    ? lines.map((shape, index) => (index === 0 ? shape : { ...shape, startsMidLine: false }))
    : undefined;
}

/** `join`, of texts or of the lines that macros print. */
export const joinedLines = (call: Invocation, list: Value, separator: Value): Value | undefined =>
  linesOf([separator, ...turnsOver(list, () => []).map(({ value }) => value)]) ??
  joined(call, list, separator);

/** `replace`, which in YAML is followed where it takes a word out of keys and scalars. */
export const replaced: Builtin = (call) => {
  const [subject = [], from = [], to = [], count] = call.positional;
  if (!subject.every((shape) => shape.kind === "yaml")) return replace(call);
  const word = onlyText(from);
  if (!word || count || /[\s:]/.test(word)) return undefined;
  const change = (at: NameValue): NameValue => {
    const results = at.texts.some(({ text }) => text.includes(word))
      ? combine([at.texts, textsOf(to, call.pillar)], ([text, other]) =>
          join(split(text as PartialString, word), other as PartialString),
        )
      : undefined;
    return results ? at.withData(results) : at;
  };
  return subject.map((shape) => ({ ...shape, roots: shape.roots.map((root) => root.copyWith(change)) }));
};

/** A mapping is not looked into, since that would load all of it. */
const operandsOf = (shape: Shape): Value =>
  shape.kind === "unknown" || shape.kind === "list" || shape.kind === "text" ? partsOf(shape).flat() : [];

/** The YAML that went into a value through an operation that is not followed, such as `regex_replace`. */
export function reworkedYaml(value: Value): Extract<Shape, { kind: "yaml" }>[] {
  return [...closure(value.flatMap(operandsOf), operandsOf)].filter((shape) => shape.kind === "yaml");
}

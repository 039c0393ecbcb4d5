import { lineageOf } from "../../document/lineage.ts";
import type { Scalar, YamlNode } from "../../document/node.ts";
import { type Operation, placement } from "../../edit/operation.ts";
import { yamlString } from "../../edit/quote.ts";
import { replaceText } from "../../edit/replace.ts";
import type { Expression, Span } from "../../jinja/ast.ts";
import { piecesOf } from "../../jinja/pieces.ts";
import { jinjaString } from "../../jinja/quote.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { aliasesOf } from "../anchors.ts";
import { type Edit, editAt } from "../edit.ts";
import { GAP } from "../globs.ts";
import { isRequisiteKeyword } from "./requisites.ts";

/**
 * An alias of what holds a reference repeats that reference, and should change with it. But a bare name, or a
 * list of them, may be aliased to mean something else, such as a package: the edit is then refused.
 */
function editReference(node: YamlNode, scalar: Scalar, make: () => Operation): Edit {
  if (scalar === node.key) return editAt(node, make, undefined, node.parents.flatMap(lineageOf));
  const isRepurposed = (holder: YamlNode): boolean =>
    aliasesOf(holder).some((alias) => !isAlike(alias, holder));
  const bare = node.kind === "item" ? [node, ...node.parents] : [node];
  return editAt(node, make, undefined, scalar.text.includes("salt://") ? [] : bare.filter(isRepurposed));
}

/** Whether two nodes give their values the same meaning: one key, two requisites, or two targets of a top file. */
function isAlike(a: YamlNode, b: YamlNode): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind === "item") return a.parents.every((list) => b.parents.every((other) => isAlike(list, other)));
  const isTarget = ({ path, parents }: YamlNode): boolean =>
    /(?:^|\/)top\.sls$/.test(path) && parents[0]?.parents.length === 0;
  return a.name === b.name || [a, b].every(isTarget) || [a, b].every(({ name }) => isRequisiteKeyword(name));
}

/** Replaces the first `from` in the literal text of a reference. */
export function respelt(node: YamlNode, scalar: Scalar, from: string, to: string): Edit {
  return { ...editReference(node, scalar, () => replaceText(scalar, from, to)), start: scalar.start };
}

/** Puts literal text in the place of a key or value, Jinja and all. */
export function overwritten(node: YamlNode, scalar: Scalar, to: string): Edit {
  const { start, end, style, sightings } = scalar;
  const effect = { kind: "text", scalar: start, from: sightings[0].syntax.text, to } as const;
  return editReference(node, scalar, () =>
    placement([effect], [{ start, end, text: yamlString(to, style, node.inFlow) }]),
  );
}

/** Whether YAML reads this text back when Jinja prints it into a scalar, where nothing quotes or escapes it. */
export function survivesPrinting(node: YamlNode, { style }: Scalar, text: string): boolean {
  const printed = text.replaceAll(GAP, "x");
  const quote = style === "single" ? "'" : style === "double" ? '"' : "";
  return style === "block" || yamlString(printed, style, node.inFlow) === quote + printed + quote;
}

export function operandsOf(expression: Expression): Expression[] {
  const node = ungrouped(expression);
  return node.type === "Binary" && "~+".includes(node.operator)
    ? piecesOf(node).flatMap(operandsOf)
    : [expression];
}

const startsWord = (text: string): boolean => /^[a-z\d]/i.test(text);
const endsWord = (text: string): boolean => /[a-z\d]$/i.test(text);

/** What `literal` could be changed to, if it is the part of `text` that keeps it from being `wanted`. */
export function variantsOf(literal: string, text: string, wanted: string): string[] {
  const segments = literal.split(/(%s|\{\}|\0)/);
  return segments.flatMap((segment, index) => {
    const variants: string[] = [];
    for (let at = text.indexOf(segment); at >= 0 && segment; at = text.indexOf(segment, at + 1)) {
      const [head, tail] = [text.slice(0, at), text.slice(at + segment.length)];
      const middle = wanted.slice(head.length, wanted.length - tail.length);
      // `{{ tplroot }}2.x` would give `web2.x`, but only by chance.
      const isGlued =
        (head && startsWord(middle) && !startsWord(segment)) ||
        (tail && endsWord(middle) && !endsWord(segment));
      if (middle && !middle.includes(GAP) && !isGlued && head + middle + tail === wanted)
        variants.push(segments.with(index, middle).join(""));
    }
    return variants;
  });
}

/** Two texts without the words that both start and end with. */
export function differingWords(a: string, b: string): [string, string] {
  const [left = [], right = []] = [a, b].map((text) => text.split(/([\s\0]+)/));
  const most = Math.min(left.length, right.length) - 1;
  let [head, tail] = [0, 0];
  while (head < most && left[head] === right[head]) head++;
  while (head + tail < most && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  return [left.slice(head, left.length - tail).join(""), right.slice(head, right.length - tail).join("")];
}

/** A Jinja string, in the quotes of the one that it replaces. */
export function stringLike(source: string, { start, end }: Span, text: string): string {
  const quote = /["']/.exec(source.slice(start, end))?.[0];
  return quote && !/["'\\\p{Cc}]/u.test(text) ? quote + text + quote : jinjaString(text);
}

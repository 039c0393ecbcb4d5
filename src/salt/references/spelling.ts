import type { Scalar, YamlNode } from "../../document/node.ts";
import { placement } from "../../edit/operation.ts";
import { yamlString } from "../../edit/quote.ts";
import type { Expression, Span } from "../../jinja/ast.ts";
import { jinjaString } from "../../jinja/quote.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { type Edit, editAt } from "../edit.ts";
import { GAP } from "./patterns.ts";
import { piecesOf } from "./pieces.ts";

/** Puts literal text in the place of a key or value, Jinja and all. */
export function overwritten(node: YamlNode, scalar: Scalar, to: string): Edit {
  const { start, end, style, sightings } = scalar;
  const effect = { kind: "text", scalar: start, from: sightings[0].syntax.text, to } as const;
  return editAt(node, () => placement([effect], [{ start, end, text: yamlString(to, style, node.inFlow) }]));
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

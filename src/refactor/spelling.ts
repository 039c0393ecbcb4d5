import { lineageOf } from "../document/lineage.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import { type Operation, placement } from "../edit/operation.ts";
import { yamlString } from "../edit/quote.ts";
import { replaceText, respellValue } from "../edit/replace.ts";
import type { Span } from "../jinja/ast.ts";
import { jinjaString } from "../jinja/quote.ts";
import { aliasesOf } from "../salt/anchors.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, editAt } from "../salt/edit.ts";
import { GAP } from "../salt/globs.ts";
import { isTopFile } from "../salt/paths.ts";
import { isRequisiteKeyword } from "../salt/requisites.ts";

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
    isTopFile(path) && parents[0]?.parents.length === 0;
  return a.name === b.name || [a, b].every(isTarget) || [a, b].every(({ name }) => isRequisiteKeyword(name));
}

/** Replaces the first `from` in the literal text of a reference. */
export function respelt(node: YamlNode, scalar: Scalar, from: string, to: string): Edit {
  return { ...editReference(node, scalar, () => replaceText(scalar, from, to)), start: scalar.start };
}

/** Puts a key or value that has no Jinja in quotes, so that it loads as the text that it is. */
export function quoted(node: YamlNode, scalar: Scalar): Edit {
  const yaml = yamlString(scalar.text, "single");
  const make = (): Operation =>
    scalar === node.key
      ? placement(
          [{ kind: "text", scalar: scalar.start, from: scalar.text, to: scalar.text }],
          [{ start: scalar.start, end: scalar.end, text: yaml }],
        )
      : respellValue(node, scalar, yaml);
  return { ...editAt(node, make, undefined, []), start: scalar.start };
}

/** Puts literal text in the place of a key or value, Jinja and all. */
export function overwritten(node: YamlNode, scalar: Scalar, to: string): Edit {
  const { start, end, style, occurrences } = scalar;
  const effect = { kind: "text", scalar: start, from: occurrences[0].syntax.text, to } as const;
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

const startsWord = (text: string): boolean => /^[a-z\d]/i.test(text);
const endsWord = (text: string): boolean => /[a-z\d]$/i.test(text);

/** What the part of `text` between two offsets would have to be, for the text to be `wanted`. */
export function middleFor(text: string, from: number, to: number, wanted: string): string | undefined {
  const [head, old, tail] = [text.slice(0, from), text.slice(from, to), text.slice(to)];
  const middle = wanted.slice(head.length, wanted.length - tail.length);
  // `{{ tplroot }}2.x` would give `web2.x`, but only by chance.
  const isGlued =
    (head && startsWord(middle) && !startsWord(old)) || (tail && endsWord(middle) && !endsWord(old));
  return middle && !middle.includes(GAP) && !isGlued && head + middle + tail === wanted ? middle : undefined;
}

/** The key or value that starts at an offset, with its node. */
export function scalarAt(
  document: SaltDocument,
  start: number,
): { node: YamlNode; scalar: Scalar } | undefined {
  const { nodes } = document.sectionAt(start)?.content ?? {};
  for (const node of nodes?.values() ?? []) {
    const scalar = [...node.scalars, node.key].find((each) => each?.start === start);
    if (scalar) return { node, scalar };
  }
  return undefined;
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

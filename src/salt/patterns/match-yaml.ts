import { FILLER } from "../../document/filler.ts";
import { maySkip } from "../../document/loop-control.ts";
import type { Scalar, YamlNode } from "../../document/node.ts";
import { TAG, withTags } from "../../edit/scalar-text.ts";
import { type Piece, sourceOf } from "../../edit/write-scalar.ts";
import type { TemplateNode } from "../../jinja/ast.ts";
import type { CallParts } from "../call.ts";
import { keyIdentity, plainScalarType } from "../scalars.ts";
import {
  type Capture,
  type Found,
  inTurn,
  matchInOrder,
  matchText,
  type Step,
  textCapture,
} from "./captures.ts";
import { TagMatcher } from "./match-tags.ts";
import { asVariable, partsOf, type Variable } from "./source.ts";

/** `- $$$A` in a list, and `$$$A` as a key in a mapping. */
export function restIn({ kind, key, scalar }: YamlNode): Variable | undefined {
  const variable = asVariable((kind === "item" ? scalar : key)?.literal);
  return variable?.isSequence ? variable : undefined;
}

/** Whether a pattern is an ID over functions. It matches whatever other functions the ID has. */
export const isState = ({ isRoot, children, key }: YamlNode): boolean =>
  isRoot && key !== undefined && children.length > 0 && children.every(namesFunction);

/** The call whose `node` this is, where that is not written as `module.function:`. */
export type CallAt = (node: YamlNode) => CallParts | undefined;

/** Whether an entry of a pattern or a template has a key such as `cmd.run` or `cmd.$F`. */
export const namesFunction = ({ key }: YamlNode): boolean => /^\S+\.\S+$/.test(key?.literal ?? "");

/** Each way that an entry or item of a pattern matches one of a file. */
export function matchNode(pattern: YamlNode, node: YamlNode, found: Found, callAt: CallAt): Iterable<Found> {
  if (pattern.kind !== node.kind) return [];
  const placed = found.placing(pattern, node);
  const key: Step = (from) =>
    pattern.key && node.key ? matchScalar(pattern.key, node.key, from) : pattern.key ? [] : [from];
  const asWritten = inTurn([key, (from) => matchValue(pattern, node, from, callAt)], placed);
  const call = pattern.key && callAt(node);
  if (!call) return asWritten;
  const [only, other] = pattern.children.filter((child) => !restIn(child));
  const rest = pattern.children.find(restIn);
  const isOverId = call.form === "short" && only !== undefined && !other && namesFunction(only);
  const steps: Step[] = isOverId
    ? [
        key,
        (from) => matchInAnyOrder([], rest ?? true, [], () => [], from),
        (from) => matchCall(only, call, from, callAt),
      ]
    : [(from) => matchCall(pattern, call, from, callAt)];
  return eitherOf(asWritten, inTurn(steps, placed));
}

function* eitherOf(...ways: Iterable<Found>[]): Generator<Found> {
  for (const way of ways) yield* way;
}

/** Matches `cmd.run: [...]` to `cmd:` over `- run`, and to `id: cmd.run`. The pattern's key is noted to stand for the call. */
function matchCall(pattern: YamlNode, call: CallParts, found: Found, callAt: CallAt): Iterable<Found> {
  const { form, node, name, holder } = call;
  const halves = form === "split" ? [node.key?.literal, name.literal] : [name.literal];
  const isInEveryBranch =
    holder.scalar === name &&
    name.context === node.context &&
    (form === "short" || isAlwaysUnder(holder, node));
  if (!pattern.key || !namesFunction(pattern) || halves.includes(undefined) || !isInEveryBranch) return [];
  const text = halves.join(".");
  const parts = partsOf(pattern.key.literal ?? "");
  return inTurn(
    [
      (from) => matchText(parts, text, (start, end) => textCapture(text.slice(start, end), false), from),
      (from) => matchValue(pattern, node, from, callAt, call),
    ],
    found.placing<object>(pattern.key, call),
  );
}

/** With `call`, the value is that call's list of arguments. */
function matchValue(
  pattern: YamlNode,
  node: YamlNode,
  found: Found,
  callAt: CallAt,
  call?: CallParts,
): Iterable<Found> {
  const children = call ? node.children.filter((child) => child !== call.holder) : node.children;
  const variable = pattern.scalar?.style === "plain" ? asVariable(pattern.scalar.literal) : undefined;
  if (variable && call)
    return found.bind(variable, {
      kind: "value",
      node,
      without: call.holder,
      text: children.length > 0 ? nodesCapture(children).text : "[]",
    });
  if (variable && (!node.scalar || node.scalar.varies || node.scalar.style === "alias"))
    return found.bind(variable, {
      kind: "value",
      node,
      text: node.file.source.slice(node.indicatorEnd, node.end).trim(),
    });
  if (pattern.scalar) return node.scalar && !call ? matchScalar(pattern.scalar, node.scalar, found) : [];
  const opener = (each: YamlNode): string =>
    each.flow
      ? each.file.source.charAt(each.flow.start)
      : each.items.length > 0
        ? "["
        : each.entries.length > 0
          ? "{"
          : "";
  const isOnlyHoles = node.children.length > 0 && opener(node) === "";
  const isAlike = call
    ? opener(pattern) === "["
    : node.scalars.length === 0 &&
      (opener(pattern) === opener(node) || (isOnlyHoles && pattern.children.length > 0));
  if (!isAlike) return [];
  const rests = pattern.children.filter(restIn);
  const fixed = pattern.children.filter((child) => !restIn(child));
  // The keys of a mapping have no order, and nor have the arguments of a state.
  const isUnordered =
    rests.length < 2 && fixed.every((child) => child.kind === "entry" || child.entries.length > 0);
  const one = (part: YamlNode, child: YamlNode, from: Found): Iterable<Found> =>
    isAlwaysUnder(child, node) ? matchNode(part, child, from, callAt) : [];
  if (isUnordered)
    return matchInAnyOrder(fixed, rests[0] ?? (isState(pattern) && node.isRoot), children, one, found);
  return matchInOrder(
    pattern.children,
    children,
    {
      sequenceOf: restIn,
      one,
      note: (part, capture, from) => from.resting(part, capture),
      some: (from, to) => nodesCapture(children.slice(from, to)),
    },
    found,
  );
}

/** A pattern must hold in every branch that prints its match. */
const isAlwaysUnder = (child: YamlNode, parent: YamlNode): boolean =>
  child.context === parent.context && child.parents.length === 1 && !maySkip(child);

const nodesCapture = (nodes: readonly YamlNode[]): Capture => ({
  kind: "nodes",
  nodes,
  text: nodes.map(({ source }) => source).join("\n"),
});

function* matchInAnyOrder(
  [part, ...later]: readonly YamlNode[],
  /** The sequence that takes the other nodes, or whether there may be any. */
  rest: YamlNode | boolean,
  nodes: readonly YamlNode[],
  one: (part: YamlNode, node: YamlNode, found: Found) => Iterable<Found>,
  found: Found,
): Generator<Found> {
  if (!part)
    yield* typeof rest === "object"
      ? found.resting(rest, nodesCapture(nodes)).bind(restIn(rest) as Variable, nodesCapture(nodes))
      : rest || nodes.length === 0
        ? [found]
        : [];
  else if (rest || nodes.length === later.length + 1)
    for (const node of nodes)
      for (const next of one(part, node, found))
        yield* matchInAnyOrder(
          later,
          rest,
          nodes.filter((other) => other !== node),
          one,
          next,
        );
}

/** Quotes do not count, nor how a boolean is spelt, and a tag matches as a tag. */
function matchScalar(pattern: Scalar, scalar: Scalar, found: Found): Iterable<Found> {
  if (scalar.varies || (pattern.style === "alias") !== (scalar.style === "alias")) return [];
  const truthOf = ({ style, literal = "" }: Scalar): string | false =>
    style === "plain" && plainScalarType(literal) === "boolean" && keyIdentity(literal);
  if (truthOf(pattern) && truthOf(pattern) === truthOf(scalar)) return [found];
  const viewText = scalar.occurrences[0].syntax.text;
  const text = viewText.replace(FILLER, TAG);
  const pieces = withTags(scalar.file, viewText);
  const characters = pieces.flatMap((piece): Piece[] =>
    typeof piece === "string" ? piece.split("") : [piece],
  );
  const captureOf = (from: number, to: number): Capture => {
    const own = characters.slice(from, to);
    return {
      kind: "text",
      text: sourceOf(own),
      pieces: own,
      style: scalar.style,
      whole: own.length === characters.length ? scalar : undefined,
    };
  };
  const matcher = new TagMatcher(pattern.file.source, scalar.file.source);
  /** For each offset of the text, how a tag of the pattern matches there. */
  const stepsFor = (tag: TemplateNode): Step[] => {
    const tags = (scalar.spellings[0] ?? []).filter((part) => typeof part !== "string");
    return characters.map((each) => {
      const node = typeof each === "string" ? undefined : tags.shift();
      return (from) => (node ? matcher.node(tag, node, from) : []);
    });
  };
  const parts = (pattern.spellings[0] ?? []).flatMap((part): (string | Variable | Step[])[] =>
    typeof part === "string" ? partsOf(part) : [stepsFor(part)],
  );
  return matchText(parts, text, captureOf, found);
}

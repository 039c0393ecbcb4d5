// What Jinja prints into a scalar is read as YAML, so a change to a string far away can break that scalar.
import { groupBy } from "../../base/maps.ts";
import type { Render } from "../../model/render/render.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import type { NameValue } from "../../model/values/name-value.ts";
import type { DataNode } from "../../model/values/node.ts";
import { isBroughtInto, isKnown, type PartialString, siteKey } from "../../model/values/text.ts";
import { plainScalarType, printedNumber } from "../../salt/scalars.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

const QUOTING_FILTER = /\|\s*(?:json|tojson|yaml\w*)\b/;
const PLAIN = String.raw`:(?=\s|$)|(?<=^|\s)#|\n|^[[\]{}&*!|>'"%@${"`"},]|^[-?](?=\s)`;
/** What YAML does not take as text, in each style. */
const SYNTAX: Partial<Record<NameValue["style"] | "flow", RegExp>> = {
  plain: new RegExp(PLAIN, "g"),
  flow: new RegExp(`${PLAIN}|[,[\\]{}]`, "g"),
  single: /'|\n/g,
  double: /["\\\n]/g,
  block: /\n/g,
};
const ADVICE = "Print it through `| yaml_encode`, without quotes";

interface Printed {
  readonly at: NameValue;
  readonly inFlow: boolean;
}

const isInFlow = ({ parent }: DataNode): boolean => parent?.summary?.opener !== undefined;

function printedIn({ nodes }: Render): Printed[] {
  return nodes.flatMap((node) =>
    (node.isDead ? [] : node.key ? [node.key, ...node.written] : node.written)
      .filter(({ source }) => /\{\{|\{%[-+]?\s*block\b/.test(source))
      .filter(
        ({ printed }) => !printed?.some(({ kind }) => kind === "list" || kind === "map" || kind === "yaml"),
      )
      .map((at) => ({ at, inFlow: isInFlow(node) })),
  );
}

/** Why YAML would not read a text as Jinja prints it, if it would not. */
function faultIn({ at, inFlow }: Printed, whole: PartialString): string | undefined {
  if (QUOTING_FILTER.test(at.source))
    return at.style === "plain" && !at.printed
      ? "a value that Jinja prints in quotes would have other text beside it here"
      : undefined;
  if (/\|\s*indent\b/.test(at.source)) return undefined;
  for (const { index, 0: character } of whole.text.matchAll(
    SYNTAX[inFlow && at.style === "plain" ? "flow" : at.style] ?? /(?!)/g,
  )) {
    if (isBroughtInto(at, whole, index))
      return `Jinja would print text with ${character === "\n" ? "a line break" : `\`${character}\``} here, which YAML takes for syntax. ${ADVICE}`;
  }
  return undefined;
}

/** What a text loads as without quotes. A number that loses digits, as `1.10` does, is a type of its own. */
function typeOf({ text }: PartialString): string {
  const type = text === "" ? "null" : plainScalarType(text);
  return (printedNumber(text) ?? text) === text ? type : `${type} with other digits`;
}

/** Whether a text is a number or a boolean where it comes from, so that YAML reads back what Jinja has. */
function keepsItsType(tree: SaltTree, { printed }: NameValue, whole: PartialString): boolean {
  const [only, other] = whole.pieces;
  if (!printed || !only || other || only.derivedFrom) return false;
  const { literal } = only;
  if (!literal) return !printed.some((shape) => shape.kind === "text" && shape.text === whole.text);
  return tree.read(literal.path).slice(literal.start, literal.end) === whole.text;
}

function retyping(
  tree: SaltTree,
  before: readonly Printed[],
  { at }: Printed,
  text: PartialString,
): string | undefined {
  if (at.style !== "plain" || QUOTING_FILTER.test(at.source) || !isKnown(text)) return undefined;
  const types: string[] = before.flatMap((each) => each.at.texts.filter(isKnown).map(typeOf));
  const type = typeOf(text);
  const isWorse =
    type.endsWith("digits") ||
    (type !== "string" && !types.some((each) => each !== "string") && !keepsItsType(tree, at, text));
  return isWorse && types.length > 0 && !types.includes(type)
    ? `YAML would read what Jinja prints here as ${type === "null" ? type : `${type.startsWith("i") ? "an" : "a"} ${type}`}. ${ADVICE}`
    : undefined;
}

/** The scalars that YAML would misread once Jinja has printed into them, and does not now. */
export function misprinted(snapshots: Snapshots, before: Render | undefined, after: Render): Problem[] {
  const earlier = groupBy(before ? printedIn(before) : [], ({ at }) => siteKey(at));
  const restructured = after.nodes
    .flatMap(({ written, isDead }) => (isDead ? [] : written))
    .filter(
      (at) =>
        at.printed?.some(({ kind }) => kind === "yaml") &&
        earlier.has(siteKey(snapshots.oldPlace(at))) &&
        !snapshots.isWritten(at),
    )
    .map(
      (at): Problem => ({
        at: snapshots.oldPlace(at),
        related: [],
        code: "misprinted-value",
        reason: `Jinja would print text here that YAML takes for a list or a mapping. ${ADVICE}`,
      }),
    );
  const misread = printedIn(after).flatMap((printed) => {
    const at = snapshots.oldPlace(printed.at);
    const old = earlier.get(siteKey(at)) ?? [];
    return printed.at.texts.flatMap((text) => {
      const reason = faultIn(printed, text) ?? retyping(snapshots.after, old, printed, text);
      if (!reason || old.some((each) => each.at.texts.some((was) => faultIn(each, was)))) return [];
      const related = text.pieces.flatMap(({ literal }) => (literal ? snapshots.oldPlace(literal) : []));
      return { at, related, code: "misprinted-value", reason };
    });
  });
  return [...restructured, ...misread];
}

import { methodCall } from "../../jinja/access.ts";
import type { CallArgument, Expression, Span, Tag, Template } from "../../jinja/ast.ts";
import { MUTATORS } from "../../jinja/mutators.ts";
import { childrenOf, walkExpression, walkNodes } from "../../jinja/walk.ts";
import { GAP } from "../../salt/globs.ts";
import { couldPrint } from "../../salt/intent.ts";
import type { FileSummary } from "../tree/summary.ts";
import { patternOf, saysSomething } from "../values/text.ts";
import { compoundReads, overlapsKey } from "./key-paths.ts";
import { delimiterOf, type LookUp, lookUpAt } from "./look-ups.ts";
import type { Observations } from "./observations.ts";
import type { MapExport, PillarOrigin } from "./origins.ts";

/** One place where Jinja makes use of the value under a pillar key. It is plain data. */
export interface PillarUse extends Span {
  readonly path: string;
  /**
   * `read`: a look-up that gives the value. `index`: a look-up of one of its items. `join`: a merge that joins it to
   * another list. `escape`: a mapping above it goes where it cannot be followed, a look-up may give it or something
   * else, or its key is handed to a call that is not understood.
   */
  readonly kind: "read" | "index" | "join" | "escape";
  readonly code: string;
  /** For each way that the value gets here, the map file's variable that it comes through, if any. */
  readonly routes: readonly (MapExport | undefined)[];
  /** For a read: the file asks whether the value is a mapping, or only whether it is there. */
  readonly isTested: boolean;
}

/** `change`: a method that changes the value in place, such as `append`. */
export type UseOrChange = Omit<PillarUse, "kind"> & { readonly kind: PillarUse["kind"] | "change" };

type Start = Pick<PillarOrigin, "depth" | "via">;
const WHOLE_PILLAR: readonly Start[] = [{ depth: 0, via: undefined }];

/** `isFollowed` takes the tags that print a value for a template which is observed too. */
export function usesIn(
  { path, template }: FileSummary,
  seen: Observations,
  isFollowed: (tag: Tag) => boolean,
): UseOrChange[] {
  const { key } = seen;
  const isTested = testedReads(template, seen);
  const uses: UseOrChange[] = [];
  const add = (kind: UseOrChange["kind"], node: Expression, origins: readonly Start[]): void => {
    if (origins.length === 0) return;
    const { start, end } = node;
    const routes = [...new Set(origins.map(({ via }) => via))];
    uses.push({
      kind,
      path,
      start,
      end,
      code: template.source.slice(start, end),
      routes,
      isTested: isTested(node),
    });
  };
  const above = (node: Expression): PillarOrigin[] =>
    seen.originsOf(node).filter(({ depth }) => depth > 0 && depth < key.length);

  function classify(node: Expression, isCallee: boolean): void {
    const lookUp = lookUpAt(node, seen);
    const starts = lookUp?.object ? seen.originsOf(lookUp.object) : WHOLE_PILLAR;
    const values = starts.filter(({ depth }) => depth === key.length);
    if (lookUp?.keys.some((name) => MUTATORS.has(name))) add("change", node, values);
    if (isCallee) return;

    const origins = seen.originsOf(node);
    const reached = origins.filter(({ source, depth }) => source === node && depth === key.length);
    // An edit here would also reach whatever else it looks up.
    const isShared = seen.isShared(node) || (lookUp?.keys.length ?? 1) > 1;
    add(isShared && reached.some(({ via }) => !via) ? "escape" : "read", node, reached);
    if (joinsLists(node, reached.length > 0)) add("join", node, origins);
    if (lookUp) {
      const rest = ({ depth }: Start): readonly string[] => key.slice(depth);
      add(
        "index",
        node,
        starts.filter((start) => indexes(lookUp, rest(start))),
      );
      const isLost = (start: Start): boolean =>
        couldLead(lookUp, rest(start), start.depth === 0) ||
        passesThrough(lookUp, rest(start)) ||
        (leads(lookUp, rest(start)) && !origins.some(({ depth }) => depth > start.depth));
      add("escape", node, starts.filter(isLost));
    } else if (reached.length === 0 && isGivenKey(node, seen)) add("escape", node, WHOLE_PILLAR);
    for (const operand of operandsAtRisk(node, lookUp, seen))
      add(
        "escape",
        operand,
        above(operand).filter((origin) => !seen.keeps(node, origin)),
      );
  }

  for (const tag of template.tags) {
    for (const root of tag.expressions) {
      if (tag.name === "set" && root === tag.expressions[0]) continue;
      if (!onlyBinds(tag) && !isFollowed(tag)) add("escape", root, above(root));
      walkExpression(root, (node, parent) =>
        classify(node, parent?.type === "Call" && parent.callee === node),
      );
    }
  }
  return uses;
}

/** Whether a tag only binds or tests a value, and so hands it to nothing unseen. */
function onlyBinds({ name, expressions: [first] }: Tag): boolean {
  return name === "set" ? first?.type === "Name" : /^(?:if|elif|do|with|macro)$/.test(name);
}

/** The operands that go where they cannot be followed, unless the expression is seen to keep them. */
function operandsAtRisk(node: Expression, lookUp: LookUp | undefined, seen: Observations): Expression[] {
  if (["Test", "Compare", "Unary", "Conditional"].includes(node.type)) return [];
  if (node.type === "Binary" && (node.operator === "or" || node.operator === "and")) return [];
  if (node.type === "Filter" && /^(?:d|default|length|count)$/.test(node.name)) return [];
  if (node.type !== "Call")
    return childrenOf(node).filter((operand) => operand !== lookUp?.object && operand !== lookUp?.fallback);
  if (lookUp) return [];
  const args = seen.runsMacro(node) ? node.args.filter(({ spread }) => spread) : node.args;
  const method = methodCall(node);
  const object = method && !/^(?:keys|update)$/.test(method.name) ? [method.object] : [];
  return [...object, ...args.map(({ value }) => value)];
}

/** Whether a call is told to join the lists that it merges. */
function joinsLists(node: Expression, isRead: boolean): boolean {
  const isOn = ({ keyword, value }: CallArgument): boolean =>
    (/^merge_(?:nested_)?lists$/.test(keyword ?? "") || (isRead && keyword === "merge")) &&
    !(value.type === "Literal" && !value.value);
  return node.type === "Call" && node.args.some(isOn);
}

/** Whether a call that is not followed is given the key or, if it reads pillar, a key above it. */
function isGivenKey(node: Expression, seen: Observations): boolean {
  if ((node.type !== "Call" && node.type !== "Filter") || seen.runsMacro(node)) return false;
  const { key } = seen;
  const called = seen.functionOf(node) ?? "";
  const operand = node.type === "Filter" && node.operand ? seen.originsOf(node.operand) : [];
  const readsPillar =
    /^(?:pillar\.(?:items?|data|obfuscate)|config\.merge)$/.test(called) ||
    operand.some(({ depth }) => depth === 0);
  const isPillarFunction = /^(?:match\.)?pillar/.test(called);
  const delimiter = delimiterOf(node.args, seen);
  return node.args
    .flatMap(({ value }) => seen.textsOf(value))
    .some((text) => {
      if (compoundReads(text, key)) return true;
      const path = text.split(delimiter);
      if (!overlapsKey(path, key)) return false;
      const isWhole = path.length >= key.length;
      return readsPillar || (isWhole && (isPillarFunction || (key.length > 1 && !text.includes(GAP))));
    });
}

const POSITION = /^(?:-?\d+(?::|$)|\0)/;

/** What a look-up's paths have after `rest`, for those that go on past it. */
function beyond({ keys, isPath }: LookUp, rest: readonly string[]): string[] {
  const prefix = rest.map((part) => `${part}:`).join("");
  return keys.flatMap((text) =>
    (isPath || rest.length === 0) && text.startsWith(prefix) ? text.slice(prefix.length) : [],
  );
}

/** Whether a look-up, from where `rest` leads to the list, picks items by their position. */
function indexes(lookUp: LookUp, rest: readonly string[]): boolean {
  return beyond(lookUp, rest).some((text) => POSITION.test(text));
}

/** In a path, a word after a list is a key of the first item that has it. */
function passesThrough(lookUp: LookUp, rest: readonly string[]): boolean {
  return lookUp.isPath && beyond(lookUp, rest).some((text) => !POSITION.test(text));
}

/** The keys by which a look-up comes nearer to the value, or reaches it. */
function keysTowards({ isPath }: LookUp, rest: readonly string[]): string[] {
  return rest.slice(0, isPath ? undefined : 1).map((_, at) => rest.slice(0, at + 1).join(":"));
}

function leads(lookUp: LookUp, rest: readonly string[]): boolean {
  return keysTowards(lookUp, rest).some((text) => lookUp.keys.includes(text));
}

/** Whether a key that Jinja builds could lead to the value. From the top, one that says nothing of it does not count. */
function couldLead(lookUp: LookUp, rest: readonly string[], isFromTop: boolean): boolean {
  return lookUp.keys.some(
    (text) =>
      text.includes(GAP) &&
      (!isFromTop || saysSomething({ text })) &&
      keysTowards(lookUp, rest).some((wanted) => couldPrint(patternOf({ text }), wanted)),
  );
}

/** Tells whether a read is tested for being a mapping, or lies under such a test, or is only tested for being there. */
function testedReads(template: Template, seen: Observations): (read: Expression) => boolean {
  const reads = new Set<Expression>();
  const spans: Span[] = [];
  const asksForMapping = (test: Expression): boolean => {
    let asks = false;
    walkExpression(test, (node) => {
      if (node.type !== "Test" || node.name !== "mapping") return;
      for (const { depth, source } of seen.originsOf(node.operand)) {
        asks ||= depth === seen.key.length;
        reads.add(source);
      }
    });
    return asks;
  };
  walkNodes(template.body, (node) => {
    if (node.type === "If" && node.arms.some(({ test }) => test && asksForMapping(test))) spans.push(node);
  });
  for (const root of template.tags.flatMap(({ expressions }) => expressions)) {
    walkExpression(root, (node) => {
      if (node.type === "Conditional" && asksForMapping(node.test)) spans.push(node);
      if (node.type === "Test" && /^(?:defined|undefined|none)$/.test(node.name)) reads.add(node.operand);
    });
  }
  return (read) => reads.has(read) || spans.some(({ start, end }) => start <= read.start && read.end <= end);
}

// Whether a mapping that a file exports stays as that file leaves it, and is never seen as a whole.

import { closure } from "../../base/maps.ts";
import { argumentAt, DICT_METHODS, methodCall } from "../../jinja/access.ts";
import type { Expression, Tag } from "../../jinja/ast.ts";
import { BEYOND, holds, spanAt } from "../../jinja/source.ts";
import { childrenOf, ungrouped } from "../../jinja/walk.ts";
import { changedArgument, MERGES_INTO } from "../../salt/changed-arguments.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import { occurrencesOf } from "../occurrences/subjects.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";
import { jinjaFiles } from "../variables/files.ts";
import { type VariableSymbol, variablesNamed } from "../variables/symbols.ts";
import type { NameOccurrence } from "../variables/words.ts";

type Call = Extract<Expression, { type: "Call" }>;

/** An expression that reads a variable, and the one that takes its value. */
interface Reading {
  readonly tag: Tag;
  readonly node: Expression;
  readonly parent: Expression | undefined;
}

/**
 * Whether nothing else holds the mapping that a file exports as `name`, and all that is done with it after the offset
 * `from` is to look up single keys. Then a key that is added there is seen only by name, and the others keep their values.
 */
export function isPrivateMapping(tree: SaltTree, path: string, name: string, from = BEYOND): boolean {
  const symbolsOf = ({ name, path, start }: NameOccurrence): VariableSymbol[] =>
    variablesNamed(tree, name).filter(({ occurrences }) =>
      occurrences.some((each) => each.path === path && each.start === start),
    );
  const own = variablesNamed(tree, name).filter(({ definitions }) =>
    definitions.some((word) => word.path === path && word.kind === "bound" && !word.binding.scope.parent),
  );
  // An import may give it another name.
  const symbols = closure(own, ({ occurrences }) =>
    occurrences.flatMap((word) => (word.kind === "imported" && word.bound ? symbolsOf(word.bound) : [])),
  );
  const isEarlier = (word: NameOccurrence): boolean =>
    word.path === path &&
    word.start < from &&
    jinjaFiles(tree).byPath.get(path)?.bindings.scopes.searchedFor("", word.start).isLate === false;
  const keepsItPrivate = (word: NameOccurrence): boolean => {
    if (word.kind === "bound")
      return word.path !== path || (isEarlier(word) && (bindsNew(word) || bindsUnsharedPillar(tree, word)));
    if (word.kind !== "read") return word.kind === "imported";
    const reading = readingAt(tree, word);
    return reading !== undefined && (looksUp(reading) || (isEarlier(word) && builds(reading, name)));
  };
  // A file under no root, such as a README that quotes a state, is never rendered.
  const counts = (site: Pick<Site, "path">): boolean =>
    isUnderRoot(tree, site.path) || !isUnderRoot(tree, path);
  const unseen = [
    ...tree.index.loadersOf(path).certain.filter(({ via }) => via !== "load"),
    ...[...symbols].flatMap(({ doubts }) => doubts),
  ];
  return (
    own.length > 0 &&
    !unseen.some(counts) &&
    [...symbols].every(({ occurrences }) => occurrences.filter(counts).every(keepsItPrivate))
  );
}

const isUnderRoot = (tree: SaltTree, path: string): boolean =>
  (tree.stateRootOf(path) ?? tree.pillarRootOf(path)) !== undefined;

function readingAt(tree: SaltTree, word: NameOccurrence): Reading | undefined {
  const tag = spanAt(jinjaFiles(tree).byPath.get(word.path)?.template.tags ?? [], word.start);
  const line: Expression[] = [];
  const inner = (parts: readonly Expression[]): Expression | undefined =>
    parts.find((part) => holds(part, word));
  for (let part = inner(tag?.expressions ?? []); part; part = inner(childrenOf(part)))
    // The literal is the name in `module['name']`.
    if (part.type !== "Group" && part.type !== "Literal") line.unshift(part);
  const [node, parent] = line;
  return tag && node && { tag, node, parent };
}

/** Whether it asks for one key, or only whether the mapping is there. */
function looksUp({ tag, node, parent }: Reading): boolean {
  const is = (operand: Expression | undefined): boolean => !!operand && ungrouped(operand) === node;
  switch (parent?.type) {
    case undefined:
      return tag.name === "if" || tag.name === "elif";
    case "Attribute":
      return parent.name === "get" || !(DICT_METHODS.has(parent.name) || parent.name.startsWith("__"));
    case "Item":
      return is(parent.object);
    case "Filter":
      return parent.name === "traverse" && is(parent.operand);
    case "Compare":
      return parent.comparisons.every(({ operator, right }) => operator.endsWith("in") && is(right));
    case "Test":
      return parent.args.length === 0;
    case "Conditional":
      return is(parent.test);
    case "Binary":
      return parent.operator === "and" && is(parent.left);
    default:
      return parent?.type === "Unary";
  }
}

/** Whether it reads or changes the mapping on the spot, and gives it to no other variable. */
function builds({ tag, node, parent }: Reading, name: string): boolean {
  const [first, second] = tag.expressions;
  const target = tag.name === "set" && first?.type === "Name" ? first.name : undefined;
  const isResultDropped = tag.name === "do" ? parent === first : target === "_" && parent === second;
  const isMergedInto = parent?.type === "Call" && changedArgument(parent) === node;
  return parent?.type === "Attribute" || target === name || (isMergedInto && isResultDropped);
}

function bindsNew({ name, binding: { node } }: Extract<NameOccurrence, { kind: "bound" }>): boolean {
  if (node.type === "Set") return node.target.type === "Name" && isNew(node.value, name);
  return "tag" in node && /^(?:import|load)_(?:yaml|json)$/.test(node.tag.name);
}

const READS_ALL_PILLAR = /\bpillar(?:\s*(?:\||-?[}%]\})|\.(?:items|raw|data|values)\b)/;

/** Whether it is set to a top-level key of pillar that no other tag or state reads. */
function bindsUnsharedPillar(
  tree: SaltTree,
  { name, path, binding: { node } }: Extract<NameOccurrence, { kind: "bound" }>,
): boolean {
  if (node.type !== "Set" || node.target.type !== "Name" || node.value.type !== "Call") return false;
  const { args } = node.value;
  const [key, fallback] = [argumentAt(args, 0, "key"), argumentAt(args, 1, "default")];
  const text = key?.type === "Literal" ? String(key.value) : "";
  if (
    saltFunctionOf(node.value) !== "pillar.get" ||
    !/^[\w-]+$/.test(text) ||
    (fallback && !isNew(fallback, name))
  )
    return false;
  if (tree.search(READS_ALL_PILLAR).length > 0) return false;
  const { certain, possible } = occurrencesOf(tree, { kind: "key", name: text });
  return [...certain, ...possible].every(
    (each) => each.role === "definition" || (each.path === path && holds(node, each)),
  );
}

/** Whether an expression gives a mapping that nothing but the variable `name` holds. A look-up gives pillar's own. */
function isNew(expression: Expression | undefined, name: string): boolean {
  const node = expression && ungrouped(expression);
  switch (node?.type) {
    case "Dict":
      return true;
    case "Name":
      return node.name === name;
    case "Conditional":
      return isNew(node.consequent, name) && isNew(node.alternate, name);
    case "Filter":
      return /^load_(?:yaml|json)$/.test(node.name);
    case "Call":
      return returnsNew(node, name);
    default:
      return false;
  }
}

function returnsNew(call: Call, name: string): boolean {
  const { callee, args } = call;
  const called = saltFunctionOf(call);
  if (called === undefined)
    return callee.type === "Name" ? /^o?dict$/.test(callee.name) : methodCall(call)?.name === "copy";
  if (args.some(({ spread }) => spread)) return false;
  if (called === "grains.filter_by") return picksNewRow(call, name);
  if (called === "pillar.get") {
    // With `merge`, Salt merges into a copy of the default.
    const merge = argumentAt(args, 2, "merge");
    return merge?.type === "Literal" && merge.value === true && isNew(argumentAt(args, 1, "default"), name);
  }
  const changed = changedArgument(call);
  const merges = MERGES_INTO.test(called) || /^slsutil\.merge(?:_all)?$/.test(called);
  return called === "defaults.deepcopy" || (merges && (!changed || isNew(changed, name)));
}

/** `filter_by` gives a row of its table or, where no row fits, `merge` itself. */
function picksNewRow({ args }: Call, name: string): boolean {
  const table = argumentAt(args, 0, "lookup_dict");
  if (table?.type !== "Dict") return false;
  const textOf = (node: Expression | undefined): unknown => node?.type === "Literal" && node.value;
  const fallback = argumentAt(args, 3, "default");
  const sure = [fallback ? textOf(fallback) : "default", textOf(argumentAt(args, 4, "base"))].filter(Boolean);
  return (
    table.pairs.every(({ value }) => isNew(value, name)) &&
    (!argumentAt(args, 2, "merge") || table.pairs.some(({ key }) => sure.includes(textOf(key))))
  );
}

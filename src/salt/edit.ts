import { usedAnchor } from "../document/aliases.ts";
import type { Context } from "../document/context.ts";
import { changesLevel, lineageOf } from "../document/lineage.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import type { YamlTemplate } from "../document/template.ts";
import {
  appendStatements,
  foldBranch,
  guardSpan,
  isInsideTag,
  prependStatement,
  replaceExpression,
  touchesCode,
} from "../edit/jinja.ts";
import { type Attempt, type Operation, ROOT, refusal } from "../edit/operation.ts";
import { yamlString } from "../edit/quote.ts";
import { nestValue, replaceNode, replaceText, setValue, valueToList } from "../edit/replace.ts";
import { entrySnippet, itemSnippet, valueProblem } from "../edit/snippet.ts";
import type { Splice } from "../edit/splice.ts";
import { styleOf } from "../edit/style.ts";
import type { Branch, Span } from "../jinja/ast.ts";
import type { Intent } from "./intent.ts";

export type FileOperation =
  | { readonly kind: "create"; readonly text: string }
  | { readonly kind: "delete" }
  | { readonly kind: "move"; readonly to: string };

/** Plain data that says what to write. It does nothing until it is passed to `change`. */
export interface Edit {
  readonly path: string;
  /** Where reports and ignore comments take it to be. */
  readonly start: number;
  /** @internal */
  readonly operation: Operation | FileOperation;
  readonly intents?: readonly Intent[];
  /** @internal For text that several calls share: the call it is made for, and all that must ask for it. */
  readonly sharing?: {
    readonly owner: Owner;
    readonly owners: readonly Owner[];
    readonly isPrinted?: boolean;
  };
}

/** Where a call names its function. */
export interface Owner {
  readonly path: string;
  readonly start: number;
}

interface InsertOptions {
  /** Puts it before the other children. */
  readonly first?: boolean;
  /** A child, or a child's entry: the new node is printed in exactly the branches that print this one. */
  readonly beside?: YamlNode;
}

/** An edit to a node, unless an alias would carry it to other places too, or `value` is not YAML. */
export function editAt(
  node: YamlNode,
  make: () => Operation,
  value?: string,
  holders = lineageOf(node),
): Edit {
  const anchor = usedAnchor(holders);
  const problem = value === undefined ? undefined : valueProblem(value);
  const obstacle =
    (anchor && refusal("anchor-in-use", `it is under the anchor &${anchor}, so an alias would change too`)) ||
    (changesLevel(node) &&
      refusal("shifting-indentation", "Jinja gives its line a different meaning in another branch")) ||
    (problem && refusal("bad-value", `the new value is not valid: ${problem}`));
  return { path: node.path, start: node.start, operation: obstacle || make() };
}

/** Adds `yaml()`, an entry or item at column 0, to the value of `parent`. */
export function insertion(
  parent: YamlNode,
  yaml: () => string,
  value: string,
  { first = false, beside }: InsertOptions,
): Edit {
  return editAt(
    parent,
    () => ({ kind: "insert", parent: parent.id, anchor: (beside ?? parent).id, first, yaml: yaml() }),
    value,
  );
}

function inFile({ path }: YamlTemplate, start: number, operation: Operation): Edit {
  return { path, start, operation };
}

function spliced(file: YamlTemplate, proof: Attempt["proof"], splices: readonly Splice[]): Edit {
  return inFile(file, splices[0]?.start ?? 0, {
    kind: "placement",
    attempts: [{ proof, splices, effects: [] }],
  });
}

function misplaced(file: YamlTemplate, splices: readonly Splice[], what: string): Edit {
  return inFile(file, splices[0]?.start ?? 0, refusal("unproved", `it changes text that is ${what}`));
}

/** Edits to any YAML or Jinja. A `value` is YAML source: it may be several lines long and hold Jinja. */
export const edit = {
  /** Adds an item to the list that is the value of `parent`. */
  addItem: (parent: YamlNode, value: string, options: InsertOptions = {}): Edit =>
    insertion(parent, () => itemSnippet(value), value, options),

  /** Adds `key: value` to the mapping that is the value of `parent`. */
  addEntry: (parent: YamlNode, key: string, value: string, options: InsertOptions = {}): Edit =>
    insertion(
      parent,
      () => entrySnippet(yamlString(key), value, styleOf(parent.file), parent.kind === "item"),
      value,
      options,
    ),

  /** Adds `key: value` to the top-level mapping, after `sibling` and in its branch. */
  addTopLevelEntry: (sibling: YamlNode, key: string, value: string): Edit => {
    const yaml = (): string => entrySnippet(yamlString(key), value, styleOf(sibling.file), false);
    return editAt(
      sibling,
      () => ({ kind: "insert", parent: ROOT, anchor: sibling.id, first: false, yaml: yaml() }),
      value,
      [],
    );
  },

  /** Removes an entry or item, with the Jinja blocks that this empties. */
  remove: (node: YamlNode): Edit => editAt(node, () => ({ kind: "remove", nodes: [node.id] })),

  /** Puts one or more entries or items, as the node is, in its place: `a: 1`, or `- a\n- b`. */
  replace: (node: YamlNode, yaml: string): Edit => editAt(node, () => replaceNode(node, yaml), yaml),

  setValue: (node: YamlNode, value: string): Edit => editAt(node, () => setValue(node, value), value),

  /** Turns the value of an entry into a list of that value and `item`. */
  makeList: (node: YamlNode, item: string, position: "first" | "last" = "last"): Edit =>
    editAt(node, () => valueToList(node, item, position), item),

  /** Moves the value of an entry one level down, under `key`, which is YAML source. */
  nest: (node: YamlNode, key: string): Edit => editAt(node, () => nestValue(node, key)),

  /** Replaces the first `from` in the literal text of a node's key or value, quoting it if need be. */
  replaceText: (node: YamlNode, scalar: Scalar, from: string, to: string): Edit => {
    const holders = scalar === node.key ? node.parents.flatMap(lineageOf) : lineageOf(node);
    return { ...editAt(node, () => replaceText(scalar, from, to), undefined, holders), start: scalar.start };
  },

  /** Writes `{% if condition %}` around a node, or around an `if` or `for` that stands in `context`. */
  guard: (file: YamlTemplate, target: Span, context: Context, condition: string): Edit =>
    inFile(file, target.start, guardSpan(file, context, target, condition)),

  /** Drops the arms of an `if` that cannot be taken. With `exact`, it prints the same bytes as before. */
  fold: (
    file: YamlTemplate,
    branch: Branch,
    outcomes: readonly (boolean | undefined)[],
    exact = false,
  ): Edit => inFile(file, branch.start, foldBranch(file, branch, outcomes, exact)),

  /** Puts Jinja code in the place of an expression, in brackets if precedence calls for them. */
  replaceExpression: (file: YamlTemplate, expression: Span, code: string): Edit =>
    inFile(file, expression.start, replaceExpression(expression, code)),

  /** Writes `{% statement %}` at the top of a file, after its opening imports. */
  prependStatement: (file: YamlTemplate, statement: string): Edit =>
    inFile(file, 0, prependStatement(file, statement)),

  /** Writes lines of Jinja that print nothing at the end of a file. */
  appendStatements: (file: YamlTemplate, code: string): Edit =>
    inFile(file, file.source.length, appendStatements(file, code)),

  /** Splices inside tags that leave each tag's meaning as it was. */
  reformatTags: (file: YamlTemplate, splices: readonly Splice[]): Edit =>
    splices.every((splice) => isInsideTag(file, splice))
      ? spliced(file, "tags", splices)
      : misplaced(file, splices, "outside a tag"),

  /** Splices outside tags that leave the data of every valid view as it was. */
  reformatYaml: (file: YamlTemplate, splices: readonly Splice[]): Edit =>
    splices.some((splice) => touchesCode(file, splice))
      ? misplaced(file, splices, "Jinja code")
      : spliced(file, "data", splices),

  /** Splices that are only checked to parse. The report says so. */
  raw: (file: YamlTemplate, splices: readonly Splice[]): Edit => spliced(file, "syntax", splices),

  createFile: (path: string, text: string): Edit => ({ path, start: 0, operation: { kind: "create", text } }),
  deleteFile: (path: string): Edit => ({ path, start: 0, operation: { kind: "delete" } }),
  /** Other edits to the file still go by its old path. */
  moveFile: (path: string, to: string): Edit => ({ path, start: 0, operation: { kind: "move", to } }),

  /** Says what an edit does to the compiled states, so that `--verify` expects it. */
  intending: (made: Edit, ...intents: readonly Intent[]): Edit => ({
    ...made,
    intents: [...(made.intents ?? []), ...intents],
  }),
};

/** For an edit to a config or a data file: a state may deliver it or load it, and `--verify` is to expect that. */
export const intendingFile = (made: Edit): Edit => edit.intending(made, { kind: "file", path: made.path });

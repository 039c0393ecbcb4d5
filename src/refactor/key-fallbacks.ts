// Look-ups that allow for a missing key, and how to keep them so.
import type { Splice } from "../edit/splice.ts";
import { DICT_METHODS } from "../jinja/access.ts";
import type { Expression } from "../jinja/ast.ts";
import { spanAt } from "../jinja/source.ts";
import type { LookUp } from "../model/keys/accesses.ts";
import { mayBeNoMapping } from "../model/keys/parents.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { variableAt } from "../model/variables/symbols.ts";
import type { SaltDocument } from "../salt/document.ts";
import { JinjaCode } from "../salt/jinja-code.ts";
import { stringLike } from "./spelling.ts";

/** Every expression of the tag that holds an offset. */
export function expressionsAt(document: SaltDocument, offset: number): Expression[] {
  const code = JinjaCode.of(document);
  return (
    spanAt(document.template.tags, offset)?.expressions.flatMap((root) => code.expressionsIn(root)) ?? []
  );
}

/** The document's own node for one that a render saw. */
const ownNode = (document: SaltDocument, node: Expression): Expression | undefined =>
  expressionsAt(document, node.start).find(({ start, end }) => start === node.start && end === node.end);

const isDefault = (name: string): boolean => /^d(?:efault)?$/.test(name);

/** Asked of a value that a tag stores, with the offset of its variable if it has one. */
type IsStoredLeniently = (path: string, variable: number | undefined) => boolean;

function mayBeUndefined(document: SaltDocument, own: Expression, isStored: IsStoredLeniently): boolean {
  const parent = JinjaCode.of(document).parentOf(own);
  if (!parent) {
    const tag = spanAt(document.template.tags, own.start);
    if (!tag || !/^(?:set|with|do|macro|call)$/.test(tag.name)) return false;
    const offset = document.source.slice(tag.start, own.start).search(/\w\s*=[\s(]*$/);
    return isStored(document.path, offset < 0 ? undefined : tag.start + offset);
  }
  if (parent.type === "Filter") return parent.operand !== own || isDefault(parent.name);
  if (parent.type === "Call") return parent.callee !== own;
  const isResult =
    parent.type === "Group" ||
    (parent.type === "Conditional" && parent.test !== own) ||
    (parent.type === "Binary" && /^(?:and|or)$/.test(parent.operator) && parent.right === own);
  return isResult
    ? mayBeUndefined(document, parent, isStored)
    : /^(?:Test|List|Tuple|Dict)$/.test(parent.type);
}

/** Whether a look-up goes on when the key is missing. */
export function isLenient(
  tree: SaltTree,
  { at, node }: LookUp,
  isStored: IsStoredLeniently = () => true,
): boolean {
  if (node?.type !== "Attribute" && node?.type !== "Item") return true;
  const document = tree.document(at.path);
  const own = ownNode(document, node);
  return own !== undefined && mayBeUndefined(document, own, isStored);
}

/** Judges a stored value by whether some use of its variable allows for it to be undefined. */
function byUses(tree: SaltTree): IsStoredLeniently {
  const seen = new Set<unknown>();
  const isStored: IsStoredLeniently = (path, offset) => {
    const variable = offset === undefined ? undefined : variableAt(tree, path, offset);
    if (!variable || variable.doubts.length > 0) return true;
    if (seen.has(variable)) return false;
    seen.add(variable);
    return variable.occurrences.some((word) => {
      if (word.kind === "imported") return isStored(word.path, word.bound?.start);
      if (word.kind !== "read") return false;
      const document = tree.document(word.path);
      const own = expressionsAt(document, word.start).findLast(({ end }) => end === word.end);
      return !own || own.type === "Literal" || mayBeUndefined(document, own, isStored);
    });
  };
  return isStored;
}

/** Whether a look-up that allows for a missing key would find a method instead, as `a['keys']` does. */
export function findsMethod(tree: SaltTree, lookUp: LookUp, name: string): boolean {
  const { node, via } = lookUp;
  const isByJinja = /^(?:Attribute|Item|Filter)$/.test(node?.type ?? "") && via !== "traverse";
  return DICT_METHODS.has(name) && isByJinja && isLenient(tree, lookUp, byUses(tree));
}

export const methodReason = (name: string): string =>
  `where the key is missing, Jinja would find the mapping's method \`${name}\` here`;

/** `a.b | default(1)` as `a.get('keys', 1)`, and `a.b is defined` as `'keys' in a`. Absent for any other form. */
export function withoutMethod(
  tree: SaltTree,
  lookUp: LookUp,
  name: string,
): { expression: Expression; splices: Splice[] } | undefined {
  const document = tree.document(lookUp.at.path);
  const code = JinjaCode.of(document);
  const node = lookUp.node && ownNode(document, lookUp.node);
  const isSpelt = node?.type === "Attribute" || (node?.type === "Item" && node.key.type === "Literal");
  const expression = node && code.parentOf(node);
  if (!isSpelt || !expression || mayBeNoMapping(tree, lookUp)) return undefined;
  const key = stringLike(document.source, node.type === "Item" ? node.key : node, name);
  const start = node.object.end;

  if (expression.type === "Filter" && expression.operand === node && isDefault(expression.name)) {
    const [first, second] = expression.args;
    if (!first) return { expression, splices: [{ start, end: expression.end, text: `.get(${key}, '')` }] };
    if (first.keyword || first.spread) return undefined;
    if (!second) return { expression, splices: [{ start, end: first.start, text: `.get(${key}, ` }] };
    const isForEmpty = second.value.type === "Literal" && second.value.value === true;
    return isForEmpty ? { expression, splices: [{ start, end: node.end, text: `.get(${key})` }] } : undefined;
  }
  if (expression.type !== "Test" || !/^(?:un)?defined$/.test(expression.name)) return undefined;
  const operator = (expression.name === "defined") === !expression.negated ? "in" : "not in";
  const outer = code.parentOf(expression);
  const isLoose =
    !outer || /^(?:and|or|not|Group|Conditional)$/.test("operator" in outer ? outer.operator : outer.type);
  return {
    expression,
    splices: [
      { start: node.start, end: node.start, text: `${isLoose ? "" : "("}${key} ${operator} ` },
      { start, end: expression.end, text: isLoose ? "" : ")" },
    ],
  };
}

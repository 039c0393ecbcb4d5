// Rewrites a look-up for a key that goes to another parent or depth.
import { methodCall } from "../jinja/access.ts";
import type { Expression } from "../jinja/ast.ts";
import { spanAt } from "../jinja/source.ts";
import type { LookUp } from "../model/keys/accesses.ts";
import { isAlias } from "../model/keys/aliases.ts";
import { keyFlow } from "../model/keys/flow.ts";
import type { Store } from "../model/keys/holders.ts";
import { listedBy } from "../model/keys/operations.ts";
import { type PathSegment, spellingOf } from "../model/keys/path-segments.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { siteKey } from "../model/values/text.ts";
import { JinjaCode } from "../salt/jinja-code.ts";
import { attributeCode, expressionsAt, type KeyEdits } from "./key-renames.ts";
import { stringLike } from "./spelling.ts";

/** `a:b:c` to `a:d` keeps `a`, and has `b:c` and `d`. */
export interface KeyMove {
  readonly store: Store;
  readonly kept: readonly string[];
  readonly from: readonly string[];
  readonly to: readonly string[];
}

export function keyMove(store: Store, from: readonly string[], to: readonly string[]): KeyMove {
  let depth = 0;
  while (depth < Math.min(from.length, to.length) - 1 && from[depth] === to[depth]) depth++;
  return { store, kept: from.slice(0, depth), from: from.slice(depth), to: to.slice(depth) };
}

/** What a look-up of one key looks in. */
function objectOf(node: Expression | undefined): Expression | undefined {
  if (node?.type === "Attribute" || node?.type === "Item") return node.object;
  if (node?.type === "Compare") return node.comparisons.length === 1 ? node.comparisons[0]?.right : undefined;
  const method = node && methodCall(node);
  return method?.name === "get" ? method.object : undefined;
}

export class LookUpMover {
  readonly #tree: SaltTree;
  readonly #move: KeyMove;
  readonly #edits: KeyEdits;
  readonly #lookUps = new Map<string, LookUp>();

  constructor(tree: SaltTree, move: KeyMove, edits: KeyEdits) {
    this.#tree = tree;
    this.#move = move;
    this.#edits = edits;
    for (const each of keyFlow(tree).accesses)
      if (each.kind === "look-up" && each.node) this.#lookUps.set(`${siteKey(each.at)} ${each.at.end}`, each);
  }

  /** Returns false if the look-up cannot be rewritten. */
  move({ lookUp, level }: PathSegment): boolean {
    const { from, to } = this.#move;
    // A filter's `attribute` may be missing from an item, but a parent on its way may not.
    if (lookUp.node?.type === "Filter" && lookUp.via !== "traverse" && to.length > 1) return false;
    if (lookUp.delimiter)
      return level + 1 >= from.length && this.#respell(lookUp, level + 1 - from.length, level + 1, to);
    const { at, node } = lookUp;
    const object = objectOf(node);
    if (!node || !object || listedBy(object) || /^(?:pillar|grains|config)\./.test(lookUp.via)) return false;
    const key =
      node.type === "Item"
        ? node.key
        : node.type === "Compare"
          ? node.left
          : node.type === "Call"
            ? node.args[0]?.value
            : undefined;
    if (key && key.type !== "Literal") return false;
    if (!this.#moveParents(lookUp, object)) return false;
    const name = to.at(-1) ?? "";
    const splice = key
      ? { start: key.start, end: key.end, text: stringLike(this.#tree.read(at.path), key, name) }
      : { start: object.end, end: node.end, text: attributeCode(name) };
    this.#edits.splice(at.path, node, splice);
    return true;
  }

  /** Puts other parts in the place of some of a path's, where one literal has them all. */
  #respell({ path, delimiter = "" }: LookUp, start: number, end: number, parts: readonly string[]): boolean {
    const spellings = path.slice(start, end).map(spellingOf);
    const [first] = spellings;
    const old = path
      .slice(start, end)
      .map(({ text }) => text)
      .join(delimiter);
    if (!first || spellings.some((each) => each?.literal !== first.literal)) return false;
    if (!first.literal.text.startsWith(old, first.offset) || parts.some((part) => part.includes(delimiter)))
      return false;
    // A slot goes on with dots after its call.
    const between = first.literal.text[first.offset - 1] === "." ? "." : delimiter;
    this.#edits.respell(first, old.length, parts.join(between));
    return true;
  }

  /** Makes `object`, which gives the key's old parent, give the new one. */
  #moveParents(last: LookUp, object: Expression): boolean {
    const { store, kept, from, to } = this.#move;
    const { at, node = object } = last;
    const source = this.#tree.read(at.path);
    const parents = to.slice(0, -1);
    const isLenient = this.#isLenient(last);
    const quoted = (name: string): string => stringLike(source, node, name);
    const write = (start: number, head: string, names: readonly string[], like: Expression): true => {
      const link = (name: string): string =>
        isLenient
          ? `.get(${quoted(name)}, {})`
          : like.type === "Attribute"
            ? attributeCode(name)
            : `[${quoted(name)}]`;
      this.#edits.splice(at.path, node, { start, end: object.end, text: head + names.map(link).join("") });
      return true;
    };
    let [base, left, like] = [object, from.length - 1, node];
    while (left > 0) {
      const link = this.#lookUps.get(`${siteKey({ path: at.path, start: base.start })} ${base.end}`);
      const fallback = base.type === "Call" ? base.args[1]?.value : undefined;
      // A default that has keys is a default for the old parent alone.
      if (fallback?.type === "Dict" ? fallback.pairs.length > 0 : fallback && fallback.type !== "Literal")
        return false;
      if (
        link?.delimiter &&
        base === object &&
        link.path.length >= left &&
        link.path.length + parents.length > left &&
        (fallback?.type === "Dict" || !isLenient) &&
        parents.length > 0
      )
        return this.#respell(link, link.path.length - left, link.path.length, parents);
      const inner =
        link && !link.delimiter && !/^(?:pillar|grains|config)\./.test(link.via) ? objectOf(base) : undefined;
      if (!inner) break;
      [base, left, like] = [inner, left - 1, base];
    }
    if (left === 0)
      return /^(?:Name|Attribute|Item|Call|Group)$/.test(base.type) && write(base.end, "", parents, like);
    // A variable holds the old parent. If that is pillar and nothing more, the key can be read from the top.
    return (
      isAlias(this.#tree, at.path, object) &&
      !kept.includes("*") &&
      write(object.start, store, [...kept, ...parents], node)
    );
  }

  /** Whether a look-up goes on when the key is missing, so that it must when a new parent is. */
  #isLenient({ at, node }: LookUp): boolean {
    if (node?.type !== "Attribute" && node?.type !== "Item") return true;
    const document = this.#tree.document(at.path);
    const code = JinjaCode.of(document);
    const mayBeUndefined = (own: Expression): boolean => {
      const parent = code.parentOf(own);
      if (!parent)
        return /^(?:set|with|do|macro|call)$/.test(spanAt(document.template.tags, own.start)?.name ?? "");
      if (parent.type === "Filter") return parent.operand !== own || /^d(?:efault)?$/.test(parent.name);
      if (parent.type === "Call") return parent.callee !== own;
      const isResult =
        parent.type === "Group" ||
        (parent.type === "Conditional" && parent.test !== own) ||
        (parent.type === "Binary" && /^(?:and|or)$/.test(parent.operator) && parent.right === own);
      return isResult ? mayBeUndefined(parent) : /^(?:Test|List|Tuple|Dict)$/.test(parent.type);
    };
    const own = expressionsAt(document, node.start).find(
      ({ start, end }) => start === node.start && end === node.end,
    );
    return own !== undefined && mayBeUndefined(own);
  }
}

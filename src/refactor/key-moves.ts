// Rewrites a look-up for a key that goes to another parent or depth.
import { methodCall } from "../jinja/access.ts";
import type { Expression } from "../jinja/ast.ts";
import type { LookUp } from "../model/keys/accesses.ts";
import { isAlias } from "../model/keys/aliases.ts";
import type { KeyMove } from "../model/keys/displaced.ts";
import { keyFlow } from "../model/keys/flow.ts";
import type { Store } from "../model/keys/holders.ts";
import { listedBy } from "../model/keys/operations.ts";
import { mayBeNoMapping } from "../model/keys/parents.ts";
import { type PathSegment, spellingOf } from "../model/keys/path-segments.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { siteKey } from "../model/values/text.ts";
import { findsMethod, isLenient, methodReason, withoutMethod } from "./key-fallbacks.ts";
import { attributeCode, BUILT_NAME, delimiterReason, type KeyEdits } from "./key-renames.ts";
import { stringLike } from "./spelling.ts";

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

const NO_PARENT = "it is looked up in a value that is not always just its old parent";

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

  /** Rewrites a look-up, or returns why it cannot. */
  move({ lookUp, level }: PathSegment): string | undefined {
    const { from, to } = this.#move;
    const name = to.at(-1) ?? "";
    const isMethod = findsMethod(this.#tree, lookUp, name);
    if (lookUp.node?.type === "Filter" && lookUp.via !== "traverse" && to.length > 1)
      return "a filter's attribute may be missing from an item, and its new parent may not";
    if (lookUp.delimiter) {
      if (isMethod) return methodReason(name);
      if (level + 1 < from.length) return "the path here starts below the parents that change";
      return this.#respell(lookUp, level + 1 - from.length, level + 1, to);
    }
    const { at, node } = lookUp;
    const object = objectOf(node);
    if (!node || !object || listedBy(object) || /^(?:pillar|grains|config)\./.test(lookUp.via))
      return "this takes one key, and no path";
    const key =
      node.type === "Item"
        ? node.key
        : node.type === "Compare"
          ? node.left
          : node.type === "Call"
            ? node.args[0]?.value
            : undefined;
    if (key && key.type !== "Literal") return "its name comes from a variable or an expression";
    if (isMethod && !withoutMethod(this.#tree, lookUp, name)) return methodReason(name);
    const obstacle = this.#moveParents(lookUp, object);
    if (obstacle) return obstacle;
    if (isMethod) return this.#edits.avoidMethod(lookUp, name);
    const splice = key
      ? { start: key.start, end: key.end, text: stringLike(this.#tree.read(at.path), key, name) }
      : { start: object.end, end: node.end, text: attributeCode(name) };
    this.#edits.splice(at.path, node, splice);
    return undefined;
  }

  /** Puts other parts in the place of some of a path's, where one literal has them all. */
  #respell(
    { path, delimiter = "" }: LookUp,
    start: number,
    end: number,
    parts: readonly string[],
  ): string | undefined {
    const spellings = path.slice(start, end).map(spellingOf);
    const [first] = spellings;
    const old = path
      .slice(start, end)
      .map(({ text }) => text)
      .join(delimiter);
    if (!first || spellings.some((each) => each?.literal !== first.literal)) return BUILT_NAME;
    if (!first.literal.text.startsWith(old, first.offset)) return BUILT_NAME;
    if (parts.some((part) => part.includes(delimiter))) return delimiterReason(delimiter);
    // A slot goes on with dots after its call.
    const between = first.literal.text[first.offset - 1] === "." ? "." : delimiter;
    this.#edits.respell(first, old.length, parts.join(between));
    return undefined;
  }

  /** Makes `object`, which gives the key's old parent, give the new one. */
  #moveParents(last: LookUp, object: Expression): string | undefined {
    const { store, kept, from, to } = this.#move;
    const { at, node = object } = last;
    const source = this.#tree.read(at.path);
    const parents = to.slice(0, -1);
    // If it goes on when the key is missing, it must when a new parent is.
    const mayMiss = isLenient(this.#tree, last);
    const isBare = node.type === "Attribute" || node.type === "Item";
    const quoted = (name: string): string => stringLike(source, node, name);
    const write = (start: number, head: string, names: readonly string[], like: Expression): undefined => {
      const link = (name: string): string =>
        mayMiss
          ? `.get(${quoted(name)}, {})`
          : like.type === "Attribute"
            ? attributeCode(name)
            : `[${quoted(name)}]`;
      this.#edits.splice(at.path, node, { start, end: object.end, text: head + names.map(link).join("") });
    };
    // Null and text allow `a.b`, and have no `get`.
    if (mayMiss && isBare && parents.length > 0 && from.length === 1 && mayBeNoMapping(this.#tree, last)) {
      this.#edits.splice(at.path, node, {
        start: object.start,
        end: object.start,
        text: "(".repeat(parents.length),
      });
      return write(
        object.end,
        parents.map((name) => `${attributeCode(name)} | default({}))`).join(""),
        [],
        node,
      );
    }
    let [base, left, like] = [object, from.length - 1, node];
    while (left > 0) {
      const link = this.#lookUps.get(`${siteKey({ path: at.path, start: base.start })} ${base.end}`);
      const fallback = base.type === "Call" ? base.args[1]?.value : undefined;
      // A default that has keys is a default for the old parent alone.
      if (fallback?.type === "Dict" ? fallback.pairs.length > 0 : fallback && fallback.type !== "Literal")
        return "its old parent has a default here, which the new one would not get";
      if (
        link?.delimiter &&
        base === object &&
        link.path.length >= left &&
        link.path.length + parents.length > left &&
        (fallback?.type === "Dict" || !mayMiss) &&
        parents.length > 0
      )
        return this.#respell(link, link.path.length - left, link.path.length, parents);
      const inner =
        link && !link.delimiter && !/^(?:pillar|grains|config)\./.test(link.via) ? objectOf(base) : undefined;
      if (!inner) break;
      [base, left, like] = [inner, left - 1, base];
    }
    if (left === 0)
      return /^(?:Name|Attribute|Item|Call|Group)$/.test(base.type)
        ? write(base.end, "", parents, like)
        : NO_PARENT;
    // A variable holds the old parent. If that is pillar and nothing more, the key can be read from the top.
    if (!isAlias(this.#tree, at.path, object) || kept.includes("*")) return NO_PARENT;
    return write(object.start, store, [...kept, ...parents], node);
  }
}

// Writes other text in the place of a key's name, in YAML and in Jinja.
import { addTo } from "../base/maps.ts";
import { yamlString } from "../edit/quote.ts";
import { replaceText } from "../edit/replace.ts";
import { applySplices, type Splice } from "../edit/splice.ts";
import { DICT_METHODS } from "../jinja/access.ts";
import type { Expression, Span } from "../jinja/ast.ts";
import { isPlainName, jinjaString } from "../jinja/quote.ts";
import { holds } from "../jinja/source.ts";
import type { LookUp } from "../model/keys/accesses.ts";
import { type Spelling, spellingKey } from "../model/keys/path-segments.ts";
import type { KeyReference } from "../model/keys/references.ts";
import { isReadElsewhere } from "../model/readers/readers.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { isWithin, type Literal } from "../model/values/text.ts";
import { type Edit, editAt } from "../salt/edit.ts";
import { expressionsAt, findsMethod, methodReason, withoutMethod } from "./key-fallbacks.ts";
import { LiteralEdits } from "./literal-edits.ts";
import { overwritten, scalarAt, stringLike } from "./spelling.ts";

/** `.name`, or `['name']` where Jinja would not take the first for a key. */
export const attributeCode = (name: string): string =>
  isPlainName(name) && !DICT_METHODS.has(name) ? `.${name}` : `[${jinjaString(name)}]`;

export const BUILT_NAME = "Jinja builds its name from parts";

export const delimiterReason = (delimiter: string): string =>
  `the new name has \`${delimiter}\`, which divides the path here`;

/** Splices inside one expression, as one edit. */
export function editInExpression(path: string, source: string, span: Span, given: readonly Splice[]): Edit {
  const splices = given.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const code = applySplices(source.slice(0, span.end), splices).slice(span.start);
  const attempt = { proof: "tags", splices, effects: [{ kind: "expression", span, code }] } as const;
  return { path, start: span.start, operation: { kind: "placement", attempts: [attempt] } };
}

/** The edits of one rename, as they are gathered. */
export class KeyEdits {
  readonly #tree: SaltTree;
  readonly #literals = new LiteralEdits();
  readonly #spelt = new Set<string>();
  /** By file: splices in Jinja, each with the expression that it changes. */
  readonly #code = new Map<string, (Splice & { readonly expression: Span })[]>();

  constructor(tree: SaltTree) {
    this.#tree = tree;
  }

  /** Replaces `length` characters of a literal. */
  respell(spelling: Spelling, length: number, text: string): void {
    const { literal, offset } = spelling;
    if (!this.#spelt.has(spellingKey(spelling)) && this.#spelt.add(spellingKey(spelling)))
      this.#literals.add({ literal, from: offset, to: offset + length, text });
  }

  splice(path: string, expression: Span, splice: Splice): void {
    if (!this.#code.get(path)?.some(({ start, end }) => start === splice.start && end === splice.end))
      addTo(this.#code, path, { ...splice, expression });
  }

  /** Gives a reference another name, or returns why it cannot. */
  rename({ at, spelling, step }: KeyReference, from: string, to: string): string | undefined {
    const { node, delimiter, via } = step?.lookUp ?? {};
    if (!spelling) return BUILT_NAME;
    if (delimiter && to.includes(delimiter)) return delimiterReason(delimiter);
    if (via === "target" && /[\s*?[]/.test(to)) return "a target cannot match the new name as it is spelt";
    if (step && findsMethod(this.#tree, step.lookUp, to)) return this.avoidMethod(step.lookUp, to);
    if (node?.type === "Attribute") this.#renameAttribute(at.path, node, to);
    else if (!step && this.#isKeyword(spelling.literal)) return this.#renameKeyword(spelling.literal, to);
    else this.respell(spelling, from.length, to);
    return undefined;
  }

  /** Writes a look-up of a key that is named like a method, or returns why it cannot. */
  avoidMethod(lookUp: LookUp, name: string): string | undefined {
    const found = withoutMethod(this.#tree, lookUp, name);
    if (!found) return methodReason(name);
    for (const splice of found.splices) this.splice(lookUp.at.path, found.expression, splice);
    return undefined;
  }

  #isKeyword({ path, start, syntax }: Literal): boolean {
    return syntax === "jinja" && !/["']/.test(this.#tree.read(path).charAt(start));
  }

  #renameKeyword({ path, start, end }: Literal, to: string): string | undefined {
    const call = expressionsAt(this.#tree.document(path), start).find(
      (each) =>
        each.type === "Call" && each.args.some((argument) => argument.start === start && argument.keyword),
    );
    if (!call || !isPlainName(to)) return "the new name cannot be a keyword argument";
    this.splice(path, call, { start, end, text: to });
    return undefined;
  }

  #renameAttribute(path: string, node: Extract<Expression, { type: "Attribute" }>, to: string): void {
    const [code, start] = [attributeCode(to), node.end - node.name.length];
    const dot = this.#tree.read(path).lastIndexOf(".", start);
    this.splice(
      path,
      node,
      code.startsWith(".") ? { start, end: node.end, text: to } : { start: dot, end: node.end, text: code },
    );
  }

  /** The edits, and the literals that could not be written. */
  write(): { edits: Edit[]; failed: Literal[] } {
    const edits: Edit[] = [];
    const failed: Literal[] = [];
    for (const literal of this.#literals.literals) {
      const { path, start, end } = literal;
      const text = this.#literals.resultOf({
        kind: "text",
        text: literal.text,
        pieces: [{ text: literal.text, literal }],
      });
      if (text !== undefined && literal.syntax === "jinja") {
        this.splice(path, literal, { start, end, text: stringLike(this.#tree.read(path), literal, text) });
        continue;
      }
      const made = text === undefined ? undefined : this.#inYaml(literal, text);
      if (made) edits.push(...made);
      else failed.push(literal);
    }
    for (const path of this.#code.keys()) edits.push(...this.#inJinja(path));
    return { edits, failed };
  }

  #inYaml(literal: Literal, text: string): Edit[] | undefined {
    const { node, scalar } = scalarAt(this.#tree.document(literal.path), literal.start) ?? {};
    if (!node || !scalar || scalar.literal === undefined || scalar.style === "block")
      return this.#literals.write(this.#tree, literal);
    if (scalar.style === "plain" && yamlString(text) !== text) return [overwritten(node, scalar, text)];
    // An alias that puts the entry under another key has been reported as that.
    return [
      { ...editAt(node, () => replaceText(scalar, literal.text, text), undefined, []), start: scalar.start },
    ];
  }

  /** One edit for each outermost expression that changes, since the proof takes no expression inside another. */
  #inJinja(path: string): Edit[] {
    const source = this.#tree.read(path);
    const groups: { span: Span; splices: Splice[] }[] = [];
    const all = (this.#code.get(path) ?? []).toSorted(
      ({ expression: a }, { expression: b }) => a.start - b.start || b.end - a.end,
    );
    for (const {
      expression: { start, end },
      ...splice
    } of all) {
      const last = groups.at(-1);
      if (last && holds(last.span, { start, end })) last.splices.push(splice);
      else groups.push({ span: { start, end }, splices: [splice] });
    }
    return groups.map(({ span, splices }) => editInExpression(path, source, span, splices));
  }
}

/** Whether a name comes to its place through a variable, and something other than `references` reads it too. */
export function isBorrowed(
  tree: SaltTree,
  { at, spelling, step }: KeyReference,
  references: readonly KeyReference[],
): boolean {
  if (!spelling) return false;
  const { path, end } = spelling.literal;
  if (step ? isWithin(spelling.literal, at) : /^\s*(?::|=(?!=))/.test(tree.read(path).slice(end, end + 80)))
    return false;
  return isReadElsewhere(tree, spelling.literal, (place) =>
    references.some((each) => isWithin(place, each.at)),
  );
}

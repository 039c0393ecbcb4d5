import type { Scalar } from "../../document/node.ts";
import type { Expression, Span } from "../../jinja/ast.ts";
import { jinjaString } from "../../jinja/quote.ts";
import { walkExpression } from "../../jinja/walk.ts";
import { type Edit, edit } from "../edit.ts";
import { GAP } from "../globs.ts";
import type { Pattern } from "../intent.ts";
import { driftIn, type Variable } from "./drift.ts";
import type { References } from "./index.ts";
import type { Reference, Site } from "./phrase.ts";
import {
  differingWords,
  operandsOf,
  overwritten,
  respelt,
  stringLike,
  survivesPrinting,
  variantsOf,
} from "./spelling.ts";
import { Evaluator } from "./values.ts";

/** A reference, and what each value that it may have is to become. */
export interface Wish {
  readonly reference: Reference;
  become(value: Pattern): Pattern;
}

interface Rewriting {
  readonly edits: readonly Edit[];
  /** The Jinja strings that the edits replace. */
  readonly strings: readonly Span[];
  readonly failed: readonly Reference[];
  /** Other uses of variables, to which the file's new location gives other values. */
  readonly drifting: readonly Variable[];
}

type Part = string | Expression;
type ScalarSite = Extract<Site, { scalar: Scalar }>;

/**
 * Makes references say what is wished, once their file is at `location`. It edits the literal text that
 * they are built from, in a `set` if nothing else reads that. Failing that, it writes the value out.
 */
export function rewrite(
  references: References,
  wishes: readonly Wish[],
  location = references.location,
): Rewriting {
  const direct = new Rewriter(references, location, false).grant(wishes);
  if (wishes.every(({ reference }) => partsOf(reference.site).every((part) => typeof part === "string")))
    return direct;
  const indirect = new Rewriter(references, location, true).grant(wishes);
  const drifting = new Set(direct.drifting);
  const isContained =
    indirect.failed.length <= direct.failed.length && indirect.drifting.every((each) => drifting.has(each));
  return isContained ? indirect : direct;
}

function partsOf(site: Site): Part[] {
  return "expression" in site ? [site.expression] : (site.scalar.parts ?? [site.scalar.pattern.join(GAP)]);
}

class Rewriter {
  readonly #references: References;
  readonly #location: string | undefined;
  readonly #followsVariables: boolean;
  readonly #strings = new Map<Expression, string>();
  readonly #edits: Edit[] = [];
  /** Expressions that an edit removes, or that are meant to change. */
  readonly #intended = new Set<Expression>();
  #values: Evaluator;

  constructor(references: References, location: string | undefined, followsVariables: boolean) {
    this.#references = references;
    this.#location = location;
    this.#followsVariables = followsVariables;
    this.#values = this.#evaluator(this.#strings);
  }

  #evaluator(strings: ReadonlyMap<Expression, string>): Evaluator {
    return new Evaluator(this.#references.bindings, this.#location, strings);
  }

  grant(wishes: readonly Wish[]): Rewriting {
    const { document, values } = this.#references;
    const bySubject = new Map(wishes.map((wish) => [wish.reference.target.start, wish]));
    const results = [...bySubject.values()]
      .sort((a, b) => a.reference.target.start - b.reference.target.start)
      .map(({ reference, become }) => {
        const parts = partsOf(reference.site);
        const wanted = values.concatenation(parts).map((each) => become(each.join(GAP).split(GAP)).join(GAP));
        for (const part of parts) if (typeof part === "object") this.#intended.add(part);
        return { reference, wanted, parts: this.#respell(reference.site, parts, wanted) };
      });
    // A later edit to a variable may have undone an earlier one.
    const failed = results.filter(({ parts, wanted }) => !parts || this.#firstWrong(parts, wanted) >= 0);
    const strings = [...this.#strings].map(([expression, text]) =>
      edit.replaceExpression(document, expression, stringLike(document.source, expression, text)),
    );
    return {
      edits: [...this.#edits, ...strings],
      strings: [...this.#strings.keys()],
      failed: failed.map(({ reference }) => reference),
      drifting: driftIn(this.#references, values, this.#values, this.#intended),
    };
  }

  #texts(parts: readonly Part[], values = this.#values): string[] {
    return values.concatenation(parts).map((pattern) => pattern.join(GAP));
  }

  #firstWrong(parts: readonly Part[], wanted: readonly string[]): number {
    const texts = this.#texts(parts);
    return wanted.findIndex((text, index) => text !== texts[index]);
  }

  /** The parts that the site has once it is edited, unless it cannot be. */
  #respell(site: Site, old: readonly Part[], wanted: readonly string[]): readonly Part[] | undefined {
    const only = wanted.length === 1 ? wanted[0] : undefined;
    if ("scalar" in site && this.#needsQuotes(site, old, wanted))
      return only === undefined ? undefined : this.#overwrite(site, only);
    let parts: readonly Part[] | undefined = old;
    while (parts && this.#firstWrong(parts, wanted) >= 0) parts = this.#mend(parts, wanted);
    if (parts && ("expression" in site || this.#editText(site, old, parts))) return parts;
    return only === undefined ? undefined : this.#writeOut(site, old, only);
  }

  /** Whether Jinja could print the old values bare, but not the new: YAML would misread `yes` or `#1`. */
  #needsQuotes({ node, scalar }: ScalarSite, old: readonly Part[], wanted: readonly string[]): boolean {
    if (old.every((part) => typeof part === "string")) return false;
    const survives = (text = ""): boolean => survivesPrinting(node, scalar, text);
    return this.#texts(old, this.#references.values).some(
      (text, index) => survives(text) && !survives(wanted[index]),
    );
  }

  /** Changes one literal so that the first wrong value is right, and no other goes wrong. */
  #mend(parts: readonly Part[], wanted: readonly string[]): readonly Part[] | undefined {
    const texts = this.#texts(parts);
    const wrong = this.#firstWrong(parts, wanted);
    const isProgress = (result: readonly string[]): boolean =>
      result.length === wanted.length &&
      result.every((text, index) => text === wanted[index] || (index > wrong && text === texts[index]));
    const variants = (literal: string): string[] =>
      variantsOf(literal, texts[wrong] ?? "", wanted[wrong] ?? "");
    for (const [index, part] of parts.entries()) {
      if (typeof part !== "string") continue;
      const mended = variants(part)
        .map((variant) => parts.with(index, variant))
        .find((each) => isProgress(this.#texts(each)));
      if (mended) return mended;
    }
    for (const [literal, text] of this.#literalsIn(parts)) {
      for (const variant of variants(text)) {
        const values = this.#evaluator(new Map([...this.#strings, [literal, variant]]));
        if (!isProgress(this.#texts(parts, values))) continue;
        this.#strings.set(literal, variant);
        this.#values = values;
        return parts;
      }
    }
    return undefined;
  }

  /** The Jinja strings that the parts may be built from, nearest first. */
  #literalsIn(parts: readonly Part[]): Map<Expression, string> {
    const literals = new Map<Expression, string>();
    const sources = new Set(parts.filter((part) => typeof part === "object"));
    for (const source of sources) {
      walkExpression(source, (node) => {
        if (this.#strings.has(node) && node.type !== "Literal") return false;
        if (node.type === "Literal" && typeof node.value === "string")
          literals.set(node, this.#strings.get(node) ?? node.value);
        for (const value of this.#definitionsOf(node)) sources.add(value);
        return true;
      });
    }
    return literals;
  }

  #definitionsOf(node: Expression): Expression[] {
    if (node.type !== "Name" || !this.#followsVariables) return [];
    return this.#references.bindings.at(node.name, node.start).bindings.flatMap(({ value }) => value ?? []);
  }

  #editText({ node, scalar }: ScalarSite, old: readonly Part[], now: readonly Part[]): boolean {
    const [before = "", after = ""] = [old, now].map((parts) =>
      parts.map((part) => (typeof part === "string" ? part : GAP)).join(""),
    );
    if (before === after) return true;
    const [from, to] = differingWords(before, after);
    if (/[\0\n]/.test(from) || before.replace(from, () => to) !== after) return false;
    this.#edits.push(respelt(node, scalar, from, to));
    return true;
  }

  #overwrite({ node, scalar }: ScalarSite, wanted: string): readonly Part[] | undefined {
    if (scalar.style === "block" || scalar.varies || wanted.includes(GAP)) return undefined;
    this.#edits.push(overwritten(node, scalar, wanted));
    return [wanted];
  }

  /** Writes the known parts of the value as literal text, around the expressions that are not known. */
  #writeOut(site: Site, old: readonly Part[], wanted: string): readonly Part[] | undefined {
    const { document } = this.#references;
    const [sole] = old.length === 1 ? old.filter((part) => typeof part === "object") : [];
    const [definition, second] = sole ? this.#definitionsOf(sole) : [];
    const whole =
      definition && !second && this.#texts([definition])[0] === this.#texts(old)[0] ? definition : undefined;
    const replaced = whole ?? ("expression" in site ? site.expression : undefined);
    if (replaced && !wanted.includes(GAP)) {
      for (const inner of this.#strings.keys())
        if (inner.start >= replaced.start && inner.end <= replaced.end) this.#strings.delete(inner);
      this.#values = this.#evaluator(this.#strings.set(replaced, wanted));
      return old;
    }
    const unknown = old
      .flatMap((part) => (typeof part === "string" ? [] : operandsOf(part)))
      .filter((part) => !this.#values.knows(part));
    const texts = wanted.split(GAP);
    if (texts.length !== unknown.length + 1) return undefined;
    const parts = texts.flatMap((text, index) => [text || [], unknown[index] ?? []].flat());
    const code = ({ start, end }: Span): string => document.source.slice(start, end);
    if ("expression" in site) {
      const terms = parts.map((part) => (typeof part === "string" ? jinjaString(part) : code(part)));
      this.#edits.push(edit.replaceExpression(document, site.expression, terms.join(" ~ ")));
      return parts;
    }
    if (unknown.length === 0) return this.#overwrite(site, wanted);
    const { node, scalar } = site;
    if (scalar.style === "block" || scalar.varies || node.scalar !== scalar) return undefined;
    const quote = /^["']/.exec(scalar.source)?.[0] ?? "";
    const yaml = parts.map((part) => (typeof part === "string" ? part : `{{ ${code(part)} }}`)).join("");
    this.#edits.push(edit.setValue(node, quote + yaml + quote));
    return parts;
  }
}

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Scalar } from "../../document/node.ts";
import type { CallArgument, Expression } from "../../jinja/ast.ts";
import type { Bindings } from "../../jinja/scopes.ts";
import { ANYTHING, joinPatterns } from "../globs.ts";
import type { Pattern } from "../intent.ts";
import { saltFunctionOf } from "../salt-function.ts";
import {
  asText,
  combine,
  dirname,
  FILTERS,
  isList,
  itemOf,
  METHODS,
  MOST_ALTERNATIVES,
  type Operation,
  percent,
  sizeOf,
  type Value,
} from "./operations.ts";

const UNKNOWN: readonly Value[] = [ANYTHING];
/** Past these, a value counts as unknown. */
const MOST_DEPTH = 200;
const MOST_LENGTH = 4096;

/** The variables that Salt derives from a file's path under its root. */
function locationVariables(location: string): Readonly<Record<string, string>> {
  const folder = posix.dirname(location).replace(/^\.$/, "");
  const template = {
    tplfile: location,
    tpldir: folder || ".",
    tpldot: folder.replaceAll("/", "."),
    // Salt does not set this one. Formulas do, always thus, and hand it on to what they import.
    tplroot: folder.split("/")[0] || ".",
  };
  // In any other template, the rest describe whichever SLS imports it.
  if (!location.endsWith(".sls")) return template;
  return {
    ...template,
    sls: location.replace(/(?:\/init)?\.sls$/, "").replaceAll("/", "."),
    slspath: folder,
    sls_path: folder.replaceAll("/", "_"),
    slsdotpath: folder.replaceAll("/", "."),
    slscolonpath: folder.replaceAll("/", ":"),
  };
}

/** Works out what Jinja prints, as far as literals and the file's own location decide it. */
export class Evaluator {
  readonly location: string | undefined;
  readonly #bindings: Bindings;
  readonly #variables: Map<string, string>;
  readonly #known = new Map<Expression, readonly Value[]>();
  #depth = 0;

  /** `location` is the file's path under its root. `rewritten` gives some expressions other values. */
  constructor(bindings: Bindings, location?: string, rewritten: ReadonlyMap<Expression, string> = new Map()) {
    this.location = location;
    this.#bindings = bindings;
    this.#variables = new Map(Object.entries(location === undefined ? {} : locationVariables(location)));
    for (const [literal, text] of rewritten) this.#known.set(literal, [[text]]);
  }

  /** One pattern for each text that it may print. */
  patterns(subject: Scalar | Expression): Pattern[] {
    if ("type" in subject) return this.#evaluate(subject).map(asText);
    const { parts } = subject;
    return parts ? this.concatenation(parts) : [subject.pattern];
  }

  /** Whether literals and the location decide all of its value, be that a text or a list. */
  knows(expression: Expression): boolean {
    const isKnown = (value: Value): boolean =>
      isList(value) ? value.items.every(isKnown) : value.length === 1;
    return this.#evaluate(expression).every(isKnown);
  }

  agreesWith(other: Evaluator, expression: Expression): boolean {
    return isDeepStrictEqual(this.#evaluate(expression), other.#evaluate(expression));
  }

  concatenation(parts: readonly (string | Expression)[]): Pattern[] {
    const choices = parts.map((part) => (typeof part === "string" ? [[part]] : this.#evaluate(part)));
    return combine(choices, (values) => values.map(asText).reduce(joinPatterns, [""])).map(asText);
  }

  #evaluate(expression: Expression): readonly Value[] {
    if (this.#depth > MOST_DEPTH) return UNKNOWN;
    this.#depth++;
    const values = this.#known.get(expression) ?? this.#compute(expression);
    this.#depth--;
    const isModest =
      values.length <= MOST_ALTERNATIVES && values.every((each) => sizeOf(each) <= MOST_LENGTH);
    this.#known.set(expression, isModest ? values : UNKNOWN);
    return isModest ? values : UNKNOWN;
  }

  #apply(
    operands: readonly Expression[],
    operation: (values: Value[]) => Value | undefined,
  ): readonly Value[] {
    return combine(
      operands.map((operand) => this.#evaluate(operand)),
      operation,
    );
  }

  #compute(node: Expression): readonly Value[] {
    switch (node.type) {
      case "Literal":
        return typeof node.value === "string" ? [[node.value]] : UNKNOWN;
      case "Name":
        return this.#variable(node.name, node.start);
      case "Group":
        return this.#evaluate(node.expression);
      case "List":
      case "Tuple":
        return this.#apply(node.items, (items) => ({ items }));
      case "Conditional":
        return [
          ...this.#evaluate(node.consequent),
          ...(node.alternate ? this.#evaluate(node.alternate) : [[""]]),
        ];
      case "Item":
        return this.#apply([node.object], ([object]) => itemOf(object, node.key));
      case "Binary":
        if (node.operator === "%") return this.#apply([node.left, node.right], percent);
        if (node.operator !== "~" && node.operator !== "+") return UNKNOWN;
        return this.#apply([node.left, node.right], (values) =>
          values.every(isList)
            ? { items: values.flatMap(({ items }) => items) }
            : values.map(asText).reduce(joinPatterns),
        );
      case "Call":
        if (saltFunctionOf(node) === "file.dirname")
          return this.#apply(
            node.args.map(({ value }) => value),
            dirname,
          );
        return node.callee.type === "Attribute"
          ? this.#call(METHODS.get(node.callee.name), node.callee.object, node.args)
          : UNKNOWN;
      case "Filter":
        return node.operand ? this.#call(FILTERS.get(node.name), node.operand, node.args) : UNKNOWN;
      default:
        return UNKNOWN;
    }
  }

  #call(
    operation: Operation | undefined,
    subject: Expression,
    args: readonly CallArgument[],
  ): readonly Value[] {
    if (!operation || args.some(({ keyword, spread }) => keyword || spread)) return UNKNOWN;
    return this.#apply([subject, ...args.map(({ value }) => value)], operation);
  }

  #variable(name: string, offset: number): readonly Value[] {
    const { bindings, isCertain } = this.#bindings.at(name, offset);
    const values = bindings.flatMap(({ value, isLoop }) => {
      const bound = value ? this.#evaluate(value) : UNKNOWN;
      return isLoop ? bound.flatMap((each) => (isList(each) ? each.items : UNKNOWN)) : bound;
    });
    const given = this.#variables.get(name);
    if (given !== undefined && !isCertain) values.push([given]);
    return values.length > 0 ? values : UNKNOWN;
  }
}

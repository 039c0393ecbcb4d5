import type { ValueOf } from "salt-codemod/internal";
import { type Expression, type JinjaCode, namePath, ungrouped, walkExpression } from "salt-codemod/internal";

type Release = readonly [major: number, minor: number];
type Value = number | string | readonly Value[];
type Comparison = Extract<Expression, { type: "Compare" }>;

/** The last major version that sorts the same as text and as a number. */
export const FAR_FUTURE = 9999;

/** Works out what tests of Salt's version give, for each release from a major version on. */
export class VersionTests {
  readonly #code: JinjaCode;
  readonly #rendered: ValueOf;
  readonly oldest: number;

  constructor(code: JinjaCode, rendered: ValueOf, oldest: number) {
    this.#rendered = rendered;
    this.#code = code;
    this.oldest = oldest;
  }

  /** `saltversion` or `saltversioninfo`, where an expression is that grain in every render. */
  grainOf(expression: Expression): string | undefined {
    const node = ungrouped(expression);
    if (!["Name", "Attribute", "Item", "Call"].includes(node.type)) return undefined;
    // A macro's parameter, or a template's context, may be something else for a caller outside the tree.
    const binders = node.type === "Name" ? this.#code.bindersOf(node.name) : undefined;
    if (binders?.length === 0 || binders?.some(({ type }) => type === "Scope")) return undefined;
    const [grain, other] = new Set(
      this.#rendered(node).map((shape) => (shape.kind === "grains" ? shape.path.join(":") : "")),
    );
    return other === undefined && (grain === "saltversion" || grain === "saltversioninfo")
      ? grain
      : undefined;
  }

  readsVersion(expression: Expression): boolean {
    let found = false;
    walkExpression(expression, (part) => {
      found ||= this.grainOf(part) !== undefined;
    });
    return found;
  }

  /** Releases on each side of every number in a test, in order. Between two of them, it cannot change. */
  releasesFor(test: Expression): Release[] {
    const numbers = new Set([0, 9, 10, 100, FAR_FUTURE, this.oldest]);
    walkExpression(test, (part) => {
      if (part.type !== "Literal") return;
      for (const digits of String(part.value).match(/\d+/g) ?? [])
        for (const step of [-1, 0, 1]) numbers.add(Math.max(0, Number(digits) + step));
    });
    const sorted = [...numbers].sort((a, b) => a - b);
    const majors = sorted.filter((major) => major >= this.oldest && major <= FAR_FUTURE);
    return majors.flatMap((major) => sorted.map((minor): Release => [major, minor]));
  }

  /** What a test gives on every release, if that is always the same. */
  outcomeOf(test: Expression): boolean | undefined {
    if (!this.readsVersion(test)) return undefined;
    const [first, ...rest] = this.releasesFor(test);
    const outcome = first && this.on(first, test);
    return outcome !== undefined && rest.every((each) => this.on(each, test) === outcome)
      ? outcome
      : undefined;
  }

  /** Whether a test passes on one release. Absent if more than the version decides, or it fails to render. */
  on(release: Release, test: Expression): boolean | undefined {
    const node = ungrouped(test);
    if (node.type === "Compare") return this.readsVersion(node) ? this.#compare(release, node) : undefined;
    if (node.type === "Unary" && node.operator === "not") {
      const operand = this.on(release, node.operand);
      return operand === undefined ? undefined : !operand;
    }
    if (node.type !== "Binary" || (node.operator !== "and" && node.operator !== "or")) return undefined;
    const decisive = node.operator === "or";
    const left = this.on(release, node.left);
    if (left === decisive) return left;
    const right = this.on(release, node.right);
    return left !== undefined || (right === decisive && !mayHaveEffects(node.left)) ? right : undefined;
  }

  #compare(release: Release, { left, comparisons }: Comparison): boolean | undefined {
    let a = this.#valueOf(release, left);
    for (const { operator, right } of comparisons) {
      const b = this.#valueOf(release, right);
      if (a === undefined || b === undefined) return undefined;
      const passes = holds(a, operator, b);
      if (!passes) return passes;
      a = b;
    }
    return true;
  }

  #valueOf(release: Release, expression: Expression): Value | undefined {
    const node = ungrouped(expression);
    const grain = this.grainOf(node);
    if (grain) return grain === "saltversion" ? release.join(".") : release;
    if (node.type === "Literal")
      return typeof node.value === "string" || typeof node.value === "number" ? node.value : undefined;
    if (node.type === "List") {
      const items = node.items.map((item) => this.#valueOf(release, item));
      return items.every((item) => item !== undefined) ? items : undefined;
    }
    if (node.type === "Filter" && node.operand && node.args.length === 0) {
      const value = this.#valueOf(release, node.operand);
      const kept = { int: "number", string: "string", list: "object" }[node.name];
      return typeof value === kept ? value : undefined;
    }
    if (node.type !== "Item" || this.grainOf(node.object) !== "saltversioninfo") return undefined;
    const numberOf = (part: Expression | undefined): number =>
      part?.type === "Literal" && typeof part.value === "number" ? part.value : Number.NaN;
    if (node.key.type !== "Slice") return release[numberOf(node.key)];
    const [from, to, step] = node.key.bounds;
    return (from && numberOf(from) !== 0) || step || !(numberOf(to) > 0)
      ? undefined
      : release.slice(0, numberOf(to));
  }
}

function holds(a: Value, operator: string, b: Value): boolean | undefined {
  if (operator.endsWith("in")) {
    const isIn = typeof b === "object" ? b.some((item) => order(a, item) === 0) : undefined;
    return isIn === undefined ? undefined : isIn === (operator === "in");
  }
  const sign = order(a, b);
  if (sign === undefined) return undefined;
  if (operator === "!=") return sign !== 0;
  return operator.includes(sign < 0 ? "<" : sign > 0 ? ">" : "=");
}

/** As Python orders values. Absent for two of different types. */
function order(a: Value, b: Value): number | undefined {
  if (typeof a !== typeof b) return undefined;
  if (typeof a !== "object" || typeof b !== "object") return a < b ? -1 : a > b ? 1 : 0;
  for (const [index, item] of a.slice(0, b.length).entries()) {
    const sign = order(item, b[index] as Value);
    if (sign !== 0) return sign;
  }
  return a.length - b.length;
}

function mayHaveEffects(expression: Expression): boolean {
  let found = false;
  walkExpression(expression, (part) => {
    if (part.type !== "Call") return;
    const name = part.callee.type === "Attribute" ? part.callee.name : namePath(part.callee)?.at(-1);
    found ||= !/(?:^|^(?:pillar|grains|config)\.)(?:get|startswith|endswith)$/.test(name ?? "");
  });
  return found;
}

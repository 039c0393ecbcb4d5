// What pillar and the grains would have to hold for a condition to be met, or a target to match.
import type { Expression } from "../../jinja/ast.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { fnmatch } from "../../salt/globs.ts";
import type { Target } from "../../salt/target.ts";
import { isKnown } from "../values/text.ts";
import { onlyText, type Shape, truthOf, type Value } from "../values/value.ts";

export interface Constraint {
  readonly kind: "pillar" | "grains";
  readonly path: readonly string[];
  /** The value is `undefined` for a key that is missing. */
  accepts(value: unknown): boolean;
  /** Values to try, best first. */
  readonly examples: readonly unknown[];
}

type Key = Pick<Constraint, "kind" | "path">;

/** Stands among the examples for any text, list or mapping that is not empty. */
export const SOMETHING = Symbol("something");

const VIEWS = /^(?:to_bool|length|count|list|items|keys|values|sort|dictsort|unique)$/;

const isTrue = (value: unknown): boolean =>
  typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);

/** It gives what it can tell, so meeting them all does not always meet the condition. */
export function constraintsOf(
  expression: Expression,
  holds: boolean,
  valueAt: (expression: Expression) => Value,
): Constraint[] {
  const node = ungrouped(expression);
  if (node.type === "Unary" && node.operator === "not") return constraintsOf(node.operand, !holds, valueAt);
  // These are empty just when what they are taken from is.
  if (node.type === "Call" && node.callee.type === "Attribute" && VIEWS.test(node.callee.name))
    return constraintsOf(node.callee.object, holds, valueAt);
  if (node.type === "Filter" && node.operand && VIEWS.test(node.name))
    return constraintsOf(node.operand, holds, valueAt);
  if (node.type !== "Binary" || (node.operator !== "and" && node.operator !== "or"))
    return forValue(valueAt(node), holds);
  const [left = [], right = []] = [node.left, node.right].map((side) => constraintsOf(side, holds, valueAt));
  if ((node.operator === "and") === holds) return [...left, ...right];
  return left.length > 0 ? left : right;
}

function forValue(value: Value, holds: boolean): Constraint[] {
  return value.flatMap((shape): Constraint[] => {
    if (shape.kind === "unknown") return forOperation(shape.operation, shape.operands, holds);
    // A list that is empty for now may be filled from pillar.
    if (shape.kind === "list" || shape.kind === "map")
      return holds && !truthOf([shape]) ? shape.merged.flatMap((each) => forValue(each, holds)) : [];
    // A key that is missing may have a default that is true.
    const accepts = (each: unknown): boolean =>
      each === undefined ? !holds && !value.some((other) => truthOf([other])) : isTrue(each) === holds;
    return keysOf([shape]).map((key) => ({ ...key, accepts, examples: holds ? [SOMETHING] : [false] }));
  });
}

const ORDERS: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function forOperation(
  operation: string,
  [left = [], right = []]: readonly Value[],
  holds: boolean,
): Constraint[] {
  const on = (
    value: Value,
    test: (value: unknown) => boolean,
    yes: readonly unknown[],
    no: readonly unknown[],
  ): Constraint[] => {
    // Where the key is missing, its default is what is tested.
    const defaults = literalsOf(value);
    const accepts = (each: unknown): boolean =>
      (each === undefined && defaults.length > 0 ? defaults : [each]).every((one) => test(one) === holds);
    return keysOf(value).map((key) => ({ ...key, accepts, examples: holds ? yes : no }));
  };
  const isOneOf = (value: Value, choices: readonly unknown[]): Constraint[] =>
    choices.length === 0
      ? []
      : on(value, (each) => choices.map(String).includes(String(each)), choices, ["other"]);
  const [text] = literalsOf(right).map(String);
  const [part] = literalsOf(left).map(String);
  switch (operation) {
    case "not":
      return forValue(left, !holds);
    case "!=":
    case "not in":
    case "is undefined":
      return forOperation(
        { "!=": "==", "not in": "in", "is undefined": "is defined" }[operation],
        [left, right],
        !holds,
      );
    case "is defined":
    case "is mapping":
    case "is iterable":
      return on(left, (each) => each !== undefined, [SOMETHING], []);
    case "==":
    case "is sameas":
      return keysOf(left).length > 0 ? isOneOf(left, literalsOf(right)) : isOneOf(right, literalsOf(left));
    case "in":
      if (keysOf(left).length > 0) return isOneOf(left, right.flatMap(membersOf));
      if (part === undefined) return [];
      return keysOf(right, 0).flatMap((key) => membership(key, part, holds));
    case ".startswith":
    case ".endswith": {
      const fits = (each: unknown): boolean =>
        String(each)[operation === ".startswith" ? "startsWith" : "endsWith"](text ?? "");
      return text === undefined ? [] : on(left, fits, [text], ["other"]);
    }
    case "match.compound":
    case "match.glob":
    case "match.grain":
    case "match.pillar":
      return holds && part
        ? forWords(
            `${{ "match.grain": "G@", "match.pillar": "I@" }[operation as string] ?? ""}${part}`.split(/\s+/),
          )
        : [];
  }
  const order = ORDERS[operation];
  if (!order) return VIEWS.test(operation.slice(1)) ? forValue(left, holds) : [];
  const [limit] = literalsOf(right);
  const near = [0, 1, -1].map((step) =>
    typeof limit === "string" ? String(Number(limit) + step) : Number(limit) + step,
  );
  return Number.isNaN(Number(limit))
    ? []
    : on(left, (each) => order(Number(each), Number(limit)), near, near);
}

/** `'a' in x`, where `x` is all of pillar or of the grains, a list, a mapping or a text. */
function membership(key: Key, part: string, holds: boolean): Constraint[] {
  if (key.path.length === 0)
    return [
      {
        kind: key.kind,
        path: [part],
        accepts: (each) => (each !== undefined) === holds,
        examples: holds ? [SOMETHING] : [],
      },
    ];
  const accepts = (each: unknown): boolean =>
    (typeof each === "string" || Array.isArray(each) ? each.includes(part) : part in Object(each)) === holds;
  return [{ ...key, accepts, examples: holds ? [[part], part] : [[], "other"] }];
}

/** The keys that a value is read from, through filters that keep it much as it is. */
function keysOf(value: Value, leastDepth = 1): Key[] {
  return value.flatMap((shape): Key[] => {
    if (shape.kind === "unknown")
      return /^[|.](?:int|float|string|lower|upper|trim|list|keys)$/.test(shape.operation)
        ? keysOf(shape.operands[0] ?? [])
        : [];
    if (shape.kind !== "pillar" && shape.kind !== "grains") return [];
    const path = shape.path.filter((part) => part !== undefined);
    return path.length === shape.path.length && path.length >= leastDepth ? [{ kind: shape.kind, path }] : [];
  });
}

function literalsOf(value: Value): unknown[] {
  return value.flatMap((shape): unknown[] =>
    shape.kind === "constant" ? [shape.value] : shape.kind === "text" && isKnown(shape) ? [shape.text] : [],
  );
}

function membersOf(shape: Shape): unknown[] {
  if (shape.kind === "map") return [...shape.entries.values()].flatMap(({ key }) => onlyText(key) ?? []);
  return shape.kind === "list" ? shape.items.flatMap(literalsOf) : literalsOf([shape]);
}

/** A key whose value, or one of whose items, fits one of some globs. */
export function matching(
  kind: Key["kind"],
  path: readonly string[],
  ...globs: readonly string[]
): Constraint {
  const fits = (value: unknown): boolean =>
    globs.some((glob) => fnmatch(String(value).toLowerCase(), glob.toLowerCase()));
  return {
    kind,
    path,
    accepts: (value) => value !== undefined && [value].flat().some(fits),
    examples: globs.map(exampleOf),
  };
}

/** `web*` gives `web1`. */
function exampleOf(glob: string): unknown {
  const text = glob
    .replace(/\[!.*?\]/g, "_")
    .replace(/\[(.).*?\]/g, "$1")
    .replace(/^\*(?=\w)|(?<=\.)\*|\*(?=\W)|\?/g, "x")
    .replaceAll("*", "1");
  return /^(?:true|false)$/i.test(text) ? /^t/i.test(text) : /^[1-9]\d*$/.test(glob) ? Number(glob) : text;
}

export function constraintsOfTarget({ compound }: Target): Constraint[] {
  return forWords(compound ?? []);
}

/** For a minion that a target does not match. */
export function constraintsAgainst(target: Target): Constraint[] {
  return constraintsOfTarget(target)
    .slice(0, 1)
    .map((each) => ({ ...each, accepts: (value) => !each.accepts(value), examples: ["other"] }));
}

/** For the keys of pillar that a value is read from to be there. */
export function constraintsOfPresence(value: Value): Constraint[] {
  const keys = keysOf(value).filter(({ kind }) => kind === "pillar");
  return keys.map((key) => ({ ...key, accepts: (each) => each !== undefined, examples: [SOMETHING] }));
}

/** For the first alternative of a compound target. What is negated is left to chance. */
function forWords(words: readonly string[]): Constraint[] {
  const or = words.indexOf("or");
  const wanted = words
    .slice(0, or < 0 ? undefined : or)
    .filter((word, index) => !/^(?:and|not|[()])$/.test(word) && words[index - 1] !== "not");
  return wanted.flatMap((word) => {
    const [, engine = "", delimiter = ":", rest = ""] = /^(?:([A-Z])(.)?@)?(.*)$/.exec(word) ?? [];
    const globOf = (pattern: string): string => (/[EPJ]/.test(engine) ? globLike(pattern) : pattern);
    if (/^[EL]?$/.test(engine))
      return matching("grains", ["id"], globOf(engine === "L" ? (rest.split(",")[0] ?? "") : rest));
    const path = rest.split(delimiter);
    const glob = globOf(path.pop() ?? "");
    return /[GPIJ]/.test(engine) && path.length > 0
      ? matching(/[GP]/.test(engine) ? "grains" : "pillar", path, glob)
      : [];
  });
}

/** A glob for some of what a simple regular expression matches: `^(web|db)\d+` gives `web1`. */
function globLike(pattern: string): string {
  return pattern
    .replace(/\((?:\?:)?([^|()]*)[^()]*\)/g, "$1")
    .replace(/\|.*|^\^|\$$/g, "")
    .replace(/\\d/g, "1")
    .replace(/\\w/g, "x")
    .replace(/(?<!\\)\.[*+]/g, "*")
    .replace(/(?<=[\w\]])(?:[+?]|\{1[,\d]*\})|\\/g, "");
}

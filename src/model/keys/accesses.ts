// What one Jinja expression does with the keys of its operands.
import { argumentAt, DICT_METHODS, methodCall } from "../../jinja/access.ts";
import type { CallArgument, Expression } from "../../jinja/ast.ts";
import { childrenOf } from "../../jinja/walk.ts";
import { GAP } from "../../salt/globs.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import { compoundPaths, targetPaths } from "../pillar/key-paths.ts";
import { lookUp } from "../values/collections.ts";
import { bareText, knownText, type PartialString, type Site, split } from "../values/text.ts";
import {
  keyRoot,
  mapOf,
  onlyText,
  type Shape,
  textsOf,
  union,
  unknown,
  type Value,
} from "../values/value.ts";
import { type Layers, layersOf, withFallback } from "./layers.ts";
import {
  FOLLOWED,
  KEYED_BY_PATH,
  listedBy,
  MERGES,
  PATH_FUNCTIONS,
  READS_KEYS,
  REGROUPS,
  TESTS,
} from "./operations.ts";

/** A path of keys that is looked up in a value. */
export interface LookUp {
  readonly kind: "look-up";
  readonly at: Site;
  readonly via: string;
  readonly object: Value;
  readonly path: readonly PartialString[];
  /** Absent where it takes one key, and no path. */
  readonly delimiter?: string | undefined;
  /** Absent where no expression names the key, as in YAML. */
  readonly node?: Expression;
  /** It gives the key a value, as `key` in a pillar's `include` does. */
  readonly isDefinition?: boolean;
  /** All that it finds is used, as by `contents_pillar`. */
  readonly takesAll?: boolean;
}

/**
 * A use of a mapping that names no key. `merge` lays several over each other, `test` asks whether it is there or empty,
 * `keys` reads the names of its own keys, and `whole` those at any depth.
 */
export interface MappingUse {
  readonly kind: "merge" | "test" | "keys" | "whole";
  readonly at: Site;
  readonly via: string;
  readonly value: Value;
}

export type Access = LookUp | MappingUse | (Layers & { readonly kind: "layers"; readonly at: Site });

const storesOf = (called: string): Value =>
  called.startsWith("config.")
    ? [...keyRoot("pillar"), ...keyRoot("grains")]
    : keyRoot(called.startsWith("grains.") ? "grains" : "pillar");

const mayHaveKeys = (shape: Shape): boolean =>
  shape.kind === "pillar" || (shape.kind === "map" && shape.entries.size + shape.merged.length > 0);

/** Gathers the accesses of one expression, just after it has been evaluated. */
export class AccessReader {
  readonly #found: Access[];
  readonly #valueOf: (part: Expression) => Value;
  readonly #node: Expression;
  readonly #path: string;

  constructor(node: Expression, path: string, values: (part: Expression) => Value, found: Access[]) {
    this.#node = node;
    this.#path = path;
    this.#valueOf = values;
    this.#found = found;
  }

  read(): void {
    const node = this.#node;
    if (node.type === "Attribute") {
      const { name, object, end } = node;
      // A method that is not called on the spot may be called with anything.
      if (DICT_METHODS.has(name)) this.use("whole", `.${name}`, object);
      else this.#add("attribute", this.#valueOf(object), [bareText(name, this.#path, end - name.length)]);
    } else if (node.type === "Item" && node.key.type !== "Slice")
      this.#lookUp("subscript", this.#valueOf(node.object), node.key);
    else if (node.type === "Compare") this.#compare(node);
    else if (node.type === "Test") this.use("test", `is ${node.name}`, node.operand);
    else if (node.type === "Unary") this.use("test", node.operator, node.operand);
    else if (node.type === "Conditional") this.use("test", "if", node.test);
    else if (node.type === "Binary" && /^(?:and|or)$/.test(node.operator)) {
      this.use("test", node.operator, node.left);
      if (node.operator !== "or") return;
      this.use("merge", "or", node);
      this.#layer(withFallback("empty", this.#valueOf(node), this.#valueOf(node.right)));
    } else if (node.type === "Binary" && /^[~%]$/.test(node.operator))
      for (const operand of childrenOf(node)) this.use("whole", node.operator, operand);
    else if (node.type === "Filter") this.#operation(`|${node.name}`, node.operand, node.args);
    else if (node.type === "Call") this.#call(node);
  }

  use(kind: MappingUse["kind"], via: string, operand: Expression, value = this.#valueOf(operand)): void {
    if (value.every((shape) => shape.kind === "text" || shape.kind === "constant" || shape.kind === "yaml"))
      return;
    this.#found.push({ kind, via, value, at: { path: this.#path, start: operand.start, end: operand.end } });
  }

  #layer(layers: Layers | undefined): void {
    const { start, end } = this.#node;
    const mayBeMapping = ({ kind }: Shape): boolean => kind !== "text" && kind !== "constant";
    if (layers && layers.sources.filter((source) => source.some(mayBeMapping)).length > 1)
      this.#found.push({ ...layers, kind: "layers", at: { path: this.#path, start, end } });
  }

  #add(via: string, object: Value, path: readonly PartialString[], delimiter?: string): void {
    const node = this.#node;
    if (object.every(({ kind }) => kind === "function" || kind === "opts")) return;
    const at = { path: this.#path, start: node.start, end: node.end };
    this.#found.push({ kind: "look-up", at, via, object, path, delimiter, node });
  }

  #texts(operand: Expression | undefined): PartialString[] {
    if (!operand) return [];
    const value = this.#valueOf(operand).flatMap((shape) =>
      shape.kind === "list" ? shape.items.flat() : shape,
    );
    return textsOf(value, () => []);
  }

  #lookUp(via: string, object: Value, key: Expression | undefined, delimiter?: string): void {
    for (const text of this.#texts(key))
      this.#add(via, object, delimiter ? split(text, delimiter) : [text], delimiter);
  }

  #delimiter(args: readonly CallArgument[], position: number): string {
    const given = argumentAt(args, position, "delimiter");
    return (given && onlyText(this.#valueOf(given))) || ":";
  }

  #compare({ left, comparisons }: Extract<Expression, { type: "Compare" }>): void {
    for (const { operator, right } of comparisons) {
      if (operator.endsWith("in")) this.#lookUp("in", this.#searched(right), left);
      else
        for (const [side, other] of [
          [left, right],
          [right, left],
        ] as const)
          this.use(this.#valueOf(other).some(mayHaveKeys) ? "whole" : "test", operator, side);
    }
  }

  /** What `in` looks in. It asks a list of a mapping's keys for one name, and so does not read them all. */
  #searched(list: Expression): Value {
    const inner = listedBy(list);
    const last = this.#found.at(-1);
    if (!inner || last?.at.path !== this.#path) return this.#valueOf(list);
    if (last.kind === "look-up" && last.node === list) {
      if (this.#texts(inner).length > 1) return this.#valueOf(list);
      this.#found.splice(-1, 1, { ...last, takesAll: false });
      return last.path.reduce(lookUp, last.object);
    }
    if (last.kind !== "keys" || last.at.start !== inner.start || last.at.end !== inner.end)
      return this.#valueOf(list);
    this.#found.pop();
    return this.#searched(inner);
  }

  #call(node: Extract<Expression, { type: "Call" }>): void {
    const { callee, args } = node;
    const method = methodCall(node);
    const targets = method
      ? lookUp(this.#valueOf(method.object), knownText(method.name))
      : this.#valueOf(callee);
    const called = saltFunctionOf(node) ?? targets.find((shape) => shape.kind === "function")?.name;
    for (const { spread, value } of args) if (spread === "**") this.use("keys", "**", value);
    const isSkipped = this.#valueOf(node).some(
      (shape) => shape.kind === "unknown" && shape.operation.startsWith("macro "),
    );
    if (called !== undefined) this.#function(called, args);
    else if (targets.some(({ kind }) => kind === "macro") && !isSkipped) return;
    else if (method) this.#operation(`.${method.name}`, method.object, args);
    else this.#operation(callee.type === "Name" ? callee.name : "a call", undefined, args);
  }

  #function(called: string, args: readonly CallArgument[]): void {
    const [, position, keyword = "", delimiterAt] = PATH_FUNCTIONS.find(([name]) => name.test(called)) ?? [];
    const count = this.#found.length;
    if (position !== undefined) {
      const delimiter = delimiterAt === undefined ? undefined : this.#delimiter(args, delimiterAt);
      this.#lookUp(called, storesOf(called), argumentAt(args, position, keyword), delimiter);
    } else if (KEYED_BY_PATH.test(called)) {
      for (const { value } of args.filter((each) => !each.keyword))
        this.#lookUp(called, storesOf(called), value, this.#delimiter(args, -1));
    } else this.#targets(called, args);
    // The interpreter does not follow what these give.
    const isOpaque = this.#valueOf(this.#node).some(({ kind }) => kind === "unknown");
    if ((KEYED_BY_PATH.test(called) && isOpaque) || /^(?:pillar\.keys|config\.merge)$/.test(called))
      for (const each of this.#found.splice(count)) this.#found.push({ ...each, takesAll: true } as LookUp);
    if (/^(?:pillar|grains)\.ls$/.test(called)) this.use("keys", called, this.#node, storesOf(called));
    if (called.endsWith(".filter_by")) this.#row(called, args);
    const setsGrains = called === "grains.setvals";
    const given = setsGrains ? argumentAt(args, 0, "grains") : argumentAt(args, -1, "pillar");
    if (given && (setsGrains || /^(?:state|saltutil)\./.test(called)))
      this.use("merge", called, given, [...storesOf(called), ...this.#valueOf(given)]);
    else if (position === undefined || MERGES.test(called)) this.#operation(called, undefined, args);
    else this.#layers(called, [], args);
  }

  /** `filter_by` looks up a row of its table, and the minion decides which. */
  #row(via: string, args: readonly CallArgument[]): void {
    const table = argumentAt(args, 0, via.startsWith("match.") ? "lookup" : "lookup_dict");
    if (!table) return;
    const at = { path: this.#path, start: this.#node.start, end: this.#node.end };
    this.#found.push({ kind: "look-up", at, via, object: this.#valueOf(table), path: [knownText(GAP)] });
  }

  /** A function may be given a target, as `match.pillar` and `mine.get` are. */
  #targets(called: string, args: readonly CallArgument[]): void {
    const types = args.flatMap(({ value }) => onlyText(this.#valueOf(value)) ?? []);
    const matcher = /^match\.(?:pillar|grain)/.test(called)
      ? called.slice("match.".length)
      : types.find((text) => /^(?:pillar|grain)(?:_pcre|_exact)?$/.test(text));
    const first = args.find(({ keyword }) => keyword === "tgt") ?? args[0];
    for (const each of args) {
      const keys = called === "match.filter_by" && each === first ? this.#valueOf(each.value) : [];
      const rows = keys.flatMap((shape) => (shape.kind === "map" ? [...shape.entries.values()] : []));
      for (const text of [...this.#texts(each.value), ...rows.flatMap(({ key }) => textsOf(key, () => []))]) {
        const delimiter = this.#delimiter(args, called.startsWith("match.") && matcher ? 1 : -1);
        for (const target of each === first ? targetPaths(text, matcher, delimiter) : compoundPaths(text))
          this.#add("target", keyRoot(target.store), target.path, target.delimiter);
      }
    }
  }

  /** The mapping that an argument of `update` stands for. */
  #given({ keyword, start, value }: CallArgument): Value {
    const own = this.#valueOf(value);
    return keyword ? [mapOf([{ key: [bareText(keyword, this.#path, start)], value: own }])] : own;
  }

  #layers(name: string, subject: Value, args: readonly CallArgument[]): void {
    const [values, result] = [this.#valueOf, this.#valueOf(this.#node)];
    this.#layer(layersOf({ name, subject, args, result, values, given: (each) => this.#given(each) }));
  }

  /** A `|filter`, a `.method` or a function. */
  #operation(name: string, subject: Expression | undefined, args: readonly CallArgument[]): void {
    const object = subject ? this.#valueOf(subject) : [];
    this.#layers(name, object, args);
    if (/^\.(?:get|pop|setdefault|has_key|__contains__)$/.test(name))
      this.#lookUp(name.slice(1), object, args[0]?.value);
    else if (name === "|traverse")
      this.#lookUp("traverse", object, argumentAt(args, 0, "key"), this.#delimiter(args, 2));
    const attribute = argumentAt(args, /attr$|^\|groupby$/.test(name) ? 0 : -1, "attribute");
    const holder = name === "|attr" ? object : unknown("key", object);
    const paths = this.#texts(attribute)
      .flatMap((text) => (name === "|sort" ? split(text, ",") : text))
      .map((text) => split(text, "."));
    for (const path of paths) this.#add(name.slice(1), holder, path, ".");
    const picked = union(...paths.map((path) => path.reduce(lookUp, holder)));
    if (subject && /^\|(?:select|reject)attr$/.test(name) && args.length === 1)
      this.use("test", name, subject, picked);
    if (subject && /^\|d(?:efault)?$/.test(name) && argumentAt(args, 1, "boolean"))
      this.use("test", name, subject);

    if (name === ".update" && subject)
      this.use("merge", name, subject, union(object, ...args.map((each) => this.#given(each))));
    else if (MERGES.test(name)) this.use("merge", name, this.#node);
    else if (FOLLOWED.test(name) || name === ".has_key") return;
    else if (subject && attribute && /^\|(?:map|sum)$/.test(name)) this.use("whole", name, subject, picked);
    else if (subject && (READS_KEYS.test(name) || REGROUPS.test(name))) this.use("keys", name, subject);
    else if (subject && TESTS.test(name)) this.use("test", name, subject);
    else
      for (const operand of [...(subject ? [subject] : []), ...args.map(({ value }) => value)])
        this.use("whole", name, operand);
  }
}

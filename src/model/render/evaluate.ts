import type { CallArgument, Expression } from "../../jinja/ast.ts";
import { operandsOf } from "../../jinja/pieces.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { listsAll, parametersOf } from "../../salt/invocations.ts";
import { lookUp, mergeInto } from "../values/collections.ts";
import { NameValue } from "../values/name-value.ts";
import { bareText, concat, isKnown, knownText, type PartialString } from "../values/text.ts";
import {
  combine,
  constant,
  listOf,
  mapOf,
  onlyText,
  type PillarLookup,
  type Shape,
  textsOf,
  textValue,
  truthOf,
  UNDEFINED,
  union,
  unknown,
  type Value,
  withPillar,
} from "../values/value.ts";
import { FILTERS, FUNCTIONS, GLOBALS, METHODS, OTHER_GLOBALS } from "./builtins.ts";
import { decidersOf } from "./deciders.ts";
import { switchLookupsOf } from "./files-switch.ts";
import { alternatives, mayBeDead } from "./fork.ts";
import type { Frame, Macro } from "./frame.ts";
import { type Builtin, Invocation } from "./invocation.ts";
import { linesOf } from "./macro-output.ts";
import { LOADED_OUTPUT } from "./printer.ts";
import type { Read, Trace, Variant } from "./render.ts";
import { percent } from "./text-builtins.ts";

type Of<Type extends Expression["type"]> = Extract<Expression, { type: Type }>;

/** What evaluating an expression needs of the render that it is part of. */
export interface Host {
  readonly trace: Trace;
  readonly pillar: PillarLookup;
  readonly isLiveOnly: boolean;
  readonly isForChecking: boolean;
  /** Told the value of every expression. */
  readonly observe: ((expression: Expression, value: Value, frame: Frame) => void) | undefined;
  readonly resultOf: Variant["resultOf"];
  callMacro(macro: Macro, call: Invocation, frame: Frame): Value;
}

/** Past this depth, an expression counts as unknown. A chain such as `a | b | c` is as deep as it is long. */
const MOST_DEPTH = 300;

/** Works out what Jinja expressions may be, as far as the tree decides it. It runs none of the tree's code. */
export class Evaluator {
  readonly #host: Host;
  /** The values of the expressions that are being taken apart into a name's parts. */
  #captured: Map<Expression, Value> | undefined;
  #depth = 0;
  /** How many tests and `default` filters are asking whether their operand is defined. */
  #askers = 0;

  constructor(host: Host) {
    this.#host = host;
  }

  value(expression: Expression, frame: Frame): Value {
    if (this.#depth > MOST_DEPTH) return unknown("deep");
    if (frame.file.referenceStrings.has(expression) && !this.#captured?.has(expression)) {
      const name = this.name(expression, frame);
      this.#host.trace.strings.push({ at: name, isDead: frame.isDead });
      return name.texts;
    }
    this.#depth++;
    const computed = this.#compute(expression, frame);
    const value = this.#host.resultOf?.(expression, frame) ?? computed;
    this.#depth--;
    if (this.#captured?.has(expression)) this.#captured.set(expression, value);
    this.#host.observe?.(expression, value, frame);
    return value;
  }

  /** Evaluates an expression that names something, and keeps the value of each part that is joined into it. */
  name(expression: Expression, frame: Frame): NameValue {
    const outer = this.#captured;
    const operands = operandsOf(expression);
    const captured = new Map<Expression, Value>([expression, ...operands].map((part) => [part, []]));
    this.#captured = captured;
    this.value(expression, frame);
    this.#captured = outer;
    const { path, template } = frame.file;
    const { start, end } = expression;
    const parts = operands.map((part) => ({ code: part, value: captured.get(part) ?? [] }));
    return new NameValue(
      { path, start, end, source: template.source.slice(start, end), style: "jinja" },
      parts,
      this.#host.pillar,
    );
  }

  /** Evaluates an expression that decides something: a test, a key, what a loop runs over. */
  read(expression: Expression, frame: Frame, use: Read["use"] = "decide"): Value {
    const value = this.value(expression, frame);
    const { start, end, type } = expression;
    if (type !== "Literal")
      this.#host.trace.reads.push({ path: frame.file.path, start, end, value, isDead: frame.isDead, use });
    return value;
  }

  #compute(node: Expression, frame: Frame): Value {
    const of = (part: Expression): Value => this.value(part, frame);
    switch (node.type) {
      case "Literal": {
        const { value: text, start, end } = node;
        if (typeof text !== "string") return constant(text);
        return [knownText(text, { path: frame.file.path, start, end, syntax: "jinja", text })];
      }
      case "Name":
        return this.#variable(node, frame);
      case "Group":
        return of(node.expression);
      case "List":
      case "Tuple":
        return [listOf(node.items.map(of))];
      case "Dict":
        return [mapOf(node.pairs.map(({ key, value }) => ({ key: of(key), value: of(value) })))];
      case "Attribute":
        return this.#noted(node, lookUp(of(node.object), knownText(node.name)), frame);
      case "Item":
        return this.#noted(node, this.#item(of(node.object), node.key, frame), frame);
      case "Call":
        return this.#noted(node, this.#call(node, frame), frame);
      case "Filter":
        return node.name === "traverse"
          ? this.#noted(node, this.filter(node, frame, []), frame)
          : this.filter(node, frame, []);
      case "Test":
        return this.#test(node, frame);
      case "Unary": {
        const operand = of(node.operand);
        const [only, other] = operand;
        if (node.operator === "-" && only?.kind === "constant" && !other)
          return constant(-Number(only.value));
        const truth = node.operator === "not" ? truthOf(operand) : undefined;
        return truth === undefined ? unknown(node.operator, operand) : constant(!truth);
      }
      case "Binary":
        return this.#binary(node, frame);
      case "Compare":
        return this.#compare(node, frame);
      case "Conditional": {
        const truth = truthOf(this.read(node.test, frame, "truth"));
        const arm = (part: Expression | undefined, when: boolean): Value => {
          const value = part
            ? this.#guarded(() => this.value(part, { ...frame, isDead: frame.isDead || truth === !when }))
            : textValue("");
          return truth === !when ? [] : value;
        };
        return union(arm(node.consequent, true), arm(node.alternate, false));
      }
      default:
        return unknown("slice", ...node.bounds.flatMap((bound) => (bound ? [of(bound)] : [])));
    }
  }

  /** Evaluates what a render may never reach, or may find undefined and go on. */
  #guarded(evaluate: () => Value): Value {
    this.#askers++;
    const value = evaluate();
    this.#askers--;
    return value;
  }

  #variable({ name, start, end }: Of<"Name">, frame: Frame): Value {
    const value = frame.variables.get(name);
    if (value) return value;
    if (GLOBALS.has(name) || OTHER_GLOBALS.has(name)) return unknown(name);
    if (this.#askers > 0) return UNDEFINED;
    if (!frame.isDead) this.#host.trace.unbound.push({ path: frame.file.path, start, end, name });
    // Salt fails here unless something unseen defines the name, so no branch is ruled out by it.
    return unknown(name);
  }

  /** Records a look-up in pillar or the grains. */
  #noted({ start, end }: Expression, value: Value, { file: { path } }: Frame): Value {
    for (const key of value)
      if (key.kind === "pillar" || key.kind === "grains")
        this.#host.trace.keys.push({ path, start, end, key });
    return value;
  }

  #item(object: Value, key: Expression, frame: Frame): Value {
    const { pillar } = this.#host;
    if (key.type !== "Slice")
      return union(...textsOf(this.read(key, frame), pillar).map((text) => lookUp(object, text)));
    const bounds = key.bounds.map((bound) => bound && this.read(bound, frame));
    const [from, to, step] = bounds.map((bound) => bound && Number(onlyText(bound)));
    return object.flatMap((shape) =>
      shape.kind === "list" && shape.isExact && !step && !Number.isNaN(from) && !Number.isNaN(to)
        ? listOf(shape.items.slice(from, to))
        : unknown("slice", [shape], ...bounds.map((bound) => bound ?? [])),
    );
  }

  #invocation(
    subject: readonly Value[],
    args: readonly CallArgument[],
    frame: Frame,
    isRead = false,
  ): Invocation {
    const positional = [...subject];
    const keywords = new Map<string, Value>();
    for (const [index, { keyword, spread, value: expression }] of args.entries()) {
      const value = isRead && index === 0 ? this.read(expression, frame) : this.value(expression, frame);
      if (keyword || spread) keywords.set(keyword ?? spread, value);
      else positional.push(value);
    }
    const spell = (name: string): PartialString =>
      bareText(name, frame.file.path, args.find(({ keyword }) => keyword === name)?.start);
    return new Invocation(positional, keywords, this.#host.pillar, spell);
  }

  /** `printed` is the operand of a block's first filter. */
  filter(node: Of<"Filter">, frame: Frame, printed: Value): Value {
    const { operand, name } = node;
    const isLoad = name === "load_yaml" || name === "load_json";
    const inner = isLoad ? { ...frame, printer: LOADED_OUTPUT } : frame;
    const evaluate = (): Value =>
      !operand
        ? printed
        : operand.type === "Filter" && printed.length > 0
          ? this.filter(operand, inner, printed)
          : this.value(operand, inner);
    const subject = name === "default" || name === "d" ? this.#guarded(evaluate) : evaluate();
    if (isLoad) this.#host.trace.loaded.push(subject);
    const call = this.#invocation([subject], node.args, frame, name === "traverse");
    return this.#apply(FILTERS.get(name), `|${name}`, call, node, frame);
  }

  #apply(
    builtin: Builtin | undefined,
    name: string,
    call: Invocation,
    { start, end }: Expression,
    { file, isDead }: Frame,
  ): Value {
    if (isDead && this.#host.isLiveOnly) return opaque(name, call);
    const value = decidersOf(name, call).flat();
    if (value.length > 0)
      this.#host.trace.reads.push({ path: file.path, start, end, value, isDead, use: "decide" });
    return builtin?.(call) ?? opaque(name, call);
  }

  /** `caller` is the body of a `call` block. */
  call(node: Expression, frame: Frame, caller: Macro): Value {
    const call = ungrouped(node);
    return call.type === "Call" ? this.#call(call, frame, caller) : [];
  }

  #call(node: Of<"Call">, frame: Frame, caller?: Macro): Value {
    const { callee, args } = node;
    const object = callee.type === "Attribute" ? this.value(callee.object, frame) : [];
    const name = callee.type === "Attribute" || callee.type === "Name" ? callee.name : "";
    const targets = callee.type === "Attribute" ? lookUp(object, knownText(name)) : this.value(callee, frame);
    const macros = targets.filter((shape) => shape.kind === "macro");
    const salt = targets.find((shape) => shape.kind === "function")?.name;
    if (macros.length > 0) {
      const { macroCalls } = this.#host.trace;
      const [only] = macros;
      if (only && targets.length === 1 && !frame.isDead && !macroCalls.has(node)) {
        const macro = { name: only.name, block: only.block, file: only.file };
        macroCalls.set(node, { path: frame.file.path, call: node, macro, hasCaller: caller !== undefined });
      }
      const { positional, keywords, pillar } = this.#invocation([], args, frame);
      const call = new Invocation(
        positional,
        caller ? new Map([...keywords, ["caller", [caller]]]) : keywords,
        pillar,
      );
      for (const macro of macros)
        this.#host.trace.switches.push(...switchLookupsOf(macro, node, call, frame));
      const files = [...new Set(macros.map(({ file }) => file.path))];
      const contexts = alternatives(node, frame.context, files.length);
      const frameFor = ({ file }: Macro): Frame => ({
        ...frame,
        context: contexts[files.indexOf(file.path)] ?? frame.context,
      });
      return union(...macros.map((macro) => this.#host.callMacro(macro, call, frameFor(macro))));
    }
    if (salt !== undefined && parametersOf(salt)) return this.#invoke(salt, node, frame);
    if (salt !== undefined) {
      const call = this.#invocation([], args, frame, /\.(?:get|fetch|raw|option)$/.test(salt));
      return this.#apply(FUNCTIONS.get(salt), salt, call, node, frame);
    }
    if (callee.type === "Attribute") {
      const call = this.#invocation([object], args, frame, name === "get");
      // A finding about an item that no minion may get would be false.
      if (this.#host.isForChecking && name === "append" && (frame.isDead || mayBeDead(frame.context))) {
        mergeInto(object, unknown("item"));
        return constant(null);
      }
      return this.#apply(METHODS.get(name), `.${name}`, call, node, frame);
    }
    const call = this.#invocation([], args, frame);
    return GLOBALS.has(name) || OTHER_GLOBALS.has(name)
      ? this.#apply(GLOBALS.get(name), name, call, node, frame)
      : opaque("call", this.#withTarget(call, targets));
  }

  #withTarget({ positional, keywords, pillar }: Invocation, target: Value): Invocation {
    return new Invocation([target, ...positional], keywords, pillar);
  }

  /** A call that hands Salt the names of states or files, as `salt['state.sls_id']('a', 'b')` does. */
  #invoke(called: string, { args, start, end }: Of<"Call">, frame: Frame): Value {
    const record = (expression: Expression, parameter: string | number): void => {
      const node = ungrouped(expression);
      if (node.type === "List" || node.type === "Tuple")
        for (const item of node.items) record(item, parameter);
      else if (node.type === "Dict")
        for (const { key, value } of node.pairs)
          record(value, key.type === "Literal" && key.value === "id" ? "id_" : parameter);
      else
        this.#host.trace.invocations.push({
          called,
          parameter,
          at: this.name(node, frame),
          isDead: frame.isDead,
        });
    };
    for (const [index, { keyword, value }] of args.entries()) record(value, keyword ?? index);
    if (
      listsAll(
        called,
        args.map(({ keyword }, index) => keyword ?? index),
      )
    ) {
      const { path, template } = frame.file;
      const site = { path, start, end, source: template.source.slice(start, end), style: "data" } as const;
      const at = new NameValue(site, [{ code: undefined, value: textValue("") }], this.#host.pillar);
      this.#host.trace.invocations.push({ called, parameter: "prefix", at, isDead: frame.isDead });
    }
    return unknown(called);
  }

  #test({ operand, name, negated, args }: Of<"Test">, frame: Frame): Value {
    const value = this.#guarded(() => this.value(operand, frame));
    const passes = TESTS.get(name);
    const isOpen = ({ kind }: Shape): boolean =>
      ["pillar", "grains", "opts", "unknown", "function"].includes(kind);
    const answers = new Set(passes && !value.some(isOpen) ? value.map(passes) : []);
    if (answers.size === 1) return constant(answers.has(true) !== negated);
    const result = opaque(`is ${name}`, this.#invocation([value], args, frame));
    return negated ? unknown("not", result) : result;
  }

  #binary(node: Of<"Binary">, frame: Frame): Value {
    const { operator } = node;
    const { pillar } = this.#host;
    const left = this.value(node.left, frame);
    if (operator === "and" || operator === "or") {
      const decides = operator === "or";
      const right = this.#guarded(() =>
        this.value(node.right, { ...frame, isDead: frame.isDead || truthOf(left) === decides }),
      );
      if (truthOf(left) === decides) return left;
      return union(
        left.filter((shape) => truthOf([shape]) !== !decides),
        right,
      );
    }
    const right = this.value(node.right, frame);
    const has = (kind: Shape["kind"]): boolean =>
      [left, right].some((side) => withPillar(side, pillar).some((shape) => shape.kind === kind));
    if (operator === "+" && has("list")) {
      const [[a, moreA], [b, moreB]] = [left, right];
      if (a?.kind === "list" && b?.kind === "list" && a.isExact && b.isExact && !moreA && !moreB)
        return [listOf([...a.items, ...b.items])];
      return [{ ...listOf([], false), merged: [left, right] }];
    }
    const isNumber = (side: Value): boolean =>
      side.some((shape) => shape.kind === "constant" && typeof shape.value === "number");
    const lines = operator === "~" || operator === "+" ? linesOf([left, right]) : undefined;
    if (lines) return lines;
    if (operator === "~" || (operator === "+" && has("text") && !isNumber(left) && !isNumber(right)))
      return combine(
        [left, right].map((side) => textsOf(side, pillar)),
        concat,
      );
    const call = new Invocation([left, right], new Map(), pillar);
    return (operator === "%" ? percent(call) : undefined) ?? opaque(operator, call);
  }

  #compare({ left, comparisons }: Of<"Compare">, frame: Frame): Value {
    const values = [left, ...comparisons.map(({ right }) => right)].map((side) => this.read(side, frame));
    const operators = comparisons.map(({ operator }) => operator).join();
    // YAML's numbers are kept as text, so only words are compared.
    const [a, b] = values.map((value) =>
      value.every((shape) => shape.kind === "text" && isKnown(shape) && !/^[\d.+-]+$/.test(shape.text))
        ? onlyText(value)
        : undefined,
    );
    const isDecided = a !== undefined && b !== undefined && (operators === "==" || operators === "!=");
    return isDecided ? constant((a === b) === (operators === "==")) : unknown(operators, ...values);
  }
}

const TESTS = new Map<string, (shape: Shape) => boolean>([
  ["defined", ({ kind }) => kind !== "undefined"],
  ["undefined", ({ kind }) => kind === "undefined"],
  ["none", (shape) => shape.kind === "constant" && shape.value === null],
  ["mapping", ({ kind }) => kind === "map"],
]);

function opaque(operation: string, { positional, keywords }: Invocation): Value {
  return unknown([operation, ...keywords.keys()].join(" "), ...positional, ...keywords.values());
}

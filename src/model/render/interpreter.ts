import { type Context, isInline, printsUnknownText } from "../../document/context.ts";
import type { Branch, Expression, Scope, Span, Statement, TemplateNode } from "../../jinja/ast.ts";
import { ungrouped, walkNodes } from "../../jinja/walk.ts";
import type { FileSummary } from "../tree/summary.ts";
import { lookUp, mergeInto, type Turn, turnsOver } from "../values/collections.ts";
import { type DataNode, loadNodes } from "../values/node.ts";
import { knownText, siteKey } from "../values/text.ts";
import {
  listOf,
  mapOf,
  type PillarLookup,
  rootsOf,
  textValue,
  truthOf,
  UNDEFINED,
  union,
  unknown,
  type Value,
} from "../values/value.ts";
import { Evaluator, type Host } from "./evaluate.ts";
import { alternatives, RenderedFork } from "./fork.ts";
import { type Frame, type Macro, siteOf, Variables } from "./frame.ts";
import { Importer, type ImportHost } from "./importer.ts";
import { type Blocks, overrideOf, withBlocksOf } from "./inheritance.ts";
import { Invocation } from "./invocation.ts";
import { Loader } from "./loader.ts";
import { afterArms, afterJump } from "./loop-control.ts";
import { printsMacro, reworkedYaml } from "./macro-output.ts";
import { NO_OUTPUT, type Output, type Printer, TextPrinter } from "./printer.ts";
import { type Entry, type Load, Render, Trace, type Variant } from "./render.ts";
import type { Sources } from "./sources.ts";
import { YamlPrinter } from "./yaml-printer.ts";

/** Past so many nodes, a macro is no longer called from itself, a loop takes one turn, and no macro is called. */
const MOST_STEPS = { recursion: 2_000, turns: 10_000, calls: 100_000 };
/** A loop over more items takes one turn, with an unknown item. The output of a file template is not read, so few serve. */
const MOST_TURNS = { yaml: 256, text: 4 };
/** How deep loads and macros may nest. */
const MOST_NESTING = 40;

const TOP: Context = { parent: undefined, fork: undefined, index: 0, nodes: [] };

/** Renders one entry: runs its Jinja on what values may be, takes every arm, and follows macros, imports and includes. */
export class Interpreter implements Host, ImportHost {
  trace = new Trace();
  cuts = 0;
  readonly pillar: PillarLookup;
  readonly observe: Variant["observe"];
  readonly resultOf: Variant["resultOf"];
  readonly isLiveOnly: boolean;
  readonly isForChecking: boolean;
  readonly #entry: Entry;
  readonly #sources: Sources;
  readonly #evaluator = new Evaluator(this);
  readonly #loader: Loader;
  readonly #importer: Importer;
  #anchors = new Map<string, DataNode>();
  /** The macros and files that are running. */
  readonly #running: unknown[] = [];
  #steps = 0;

  constructor(entry: Entry, sources: Sources, variant: Variant = {}) {
    const { moved, observe, resultOf, isLiveOnly = false } = variant;
    this.isLiveOnly = isLiveOnly;
    this.#entry = entry;
    this.#sources = sources;
    this.observe = observe;
    this.resultOf = resultOf;
    this.pillar = sources.pillar;
    this.isForChecking = sources.isForChecking;
    this.#loader = new Loader(entry.path, sources, moved, this.#running, this.trace.free);
    this.#importer = new Importer(this, sources, this.#loader, variant);
  }

  render(): Render {
    const { path, kind, macro } = this.#entry;
    const start: Pick<Frame, "context" | "isDead"> = { context: TOP, isDead: false };
    const variables = new Variables(this.#loader.globals);
    let printed = this.#runFile(
      path,
      { ...start, variables },
      kind !== "text" && macro === undefined ? "yaml" : "none",
    );
    const file = macro === undefined ? undefined : this.#sources.summary(path);
    if (file) {
      walkNodes(file.template.body, (block) => {
        if (block.type !== "Scope" || block.start !== macro) return;
        const frame = {
          ...start,
          file,
          variables,
          printer: kind === "text" ? NO_OUTPUT : this.#printer(file, 0, "yaml"),
        };
        const call = new Invocation([], new Map([["**", unknown("arguments")]]), this.pillar);
        printed = this.callMacro(
          { kind: "macro", name: block.name ?? "", block, file, variables },
          call,
          frame,
        );
      });
    }
    return new Render(this.#entry, rootsOf(printed), this.trace);
  }

  #printer(file: FileSummary, start: number, output: Output): Printer {
    if (output !== "yaml") return output === "text" ? new TextPrinter(this.pillar) : NO_OUTPUT;
    const outline = this.#sources.outline(file, start);
    if (start === 0)
      for (const span of outline.blindSpots) this.trace.blindSpots.push({ path: file.path, ...span });
    return new YamlPrinter(outline, this.#anchors, this.pillar);
  }

  /** `heirs` has the blocks of the templates that extend the file. */
  #runFile(path: string, outer: Omit<Frame, "file" | "printer">, output: Output, heirs?: Blocks): Value {
    this.trace.files.add(path);
    const file = this.#sources.summary(path);
    if (!file || this.#running.includes(path) || this.#running.length > MOST_NESTING) {
      if (file) this.cuts++;
      this.trace.blindSpots.push({ path, start: 0, end: 0 });
      return unknown(`file ${path}`);
    }
    const printer = this.#printer(file, 0, output);
    this.#running.push(path);
    const { body } = file.template;
    const at = body.findIndex(({ type }) => type === "Extends");
    const tag = body[at];
    const blocks = heirs || tag ? withBlocksOf(file, heirs) : undefined;
    const frame = { ...outer, file, printer, blocks, isAfterExtends: false };
    this.#run(tag ? body.slice(0, at) : body, frame);
    if (tag?.type === "Extends") this.#include(tag, frame, body.slice(at + 1));
    this.#running.pop();
    return printer.result;
  }

  /** What a macro or a block prints: YAML if it has any and YAML is wanted, or else text. */
  #capture(block: Scope, frame: Frame, wantsYaml: boolean): Value {
    const { file } = frame;
    const start = isInline(block) ? 0 : block.tag.end;
    const outline = wantsYaml ? this.#sources.outline(file, start) : undefined;
    const isLines = (): boolean =>
      outline?.blindSpots.length === 0 &&
      /\S/.test(file.template.source.slice(block.tag.end, block.endTag.start)) &&
      (block.tag.name !== "set" || printsMacro(block, frame.variables));
    const printer = this.#printer(file, start, outline?.printables.length || isLines() ? "yaml" : "text");
    this.#run(block.body, { ...frame, printer, isAfterExtends: false });
    const result = printer.result.map((shape) =>
      shape.kind === "yaml" ? { ...shape, body: siteOf({ file, block }) } : shape,
    );
    const roots = rootsOf(result);
    // A body of `{{ }}` tags alone may print lines of YAML, or just a word.
    const isWord =
      printer.isYaml &&
      roots.every(({ kind }) => kind === "hole") &&
      roots.length > 0 &&
      !outline?.printables.length;
    return isWord && roots.length === 1 ? union(...roots.map((hole) => hole.load())) : result;
  }

  callMacro(macro: Macro, { positional, keywords }: Invocation, frame: Frame): Value {
    const { block, file } = macro;
    const isRecursing =
      this.#running.includes(block) &&
      (frame.isDead ||
        this.#steps > MOST_STEPS.recursion ||
        this.#running.indexOf(block) < this.#running.lastIndexOf(block));
    if (isRecursing || this.#running.length > MOST_NESTING || this.#steps > MOST_STEPS.calls)
      return unknown(`macro ${macro.name}`, ...positional, ...keywords.values());
    this.trace.macros.called.add(siteKey({ path: file.path, start: block.start }));
    const spread = keywords.get("**") ?? keywords.get("*");
    const extra = [...keywords].filter(([name]) => !block.parameters.includes(name) && !name.startsWith("*"));
    const variables = new Variables(macro.variables, [
      ["caller", keywords.get("caller") ?? (spread ? unknown("caller") : UNDEFINED)],
      ["varargs", [listOf(positional.slice(block.parameters.length))]],
      [
        "kwargs",
        [
          mapOf(
            extra.map(([name, value]) => ({ key: textValue(name), value })),
            spread ? [spread] : [],
          ),
        ],
      ],
    ]);
    const inner = { ...frame, file, variables };
    const defaults = block.tag.name === "call" ? block.tag.expressions.slice(0, -1) : block.tag.expressions;
    for (const [index, name] of block.parameters.entries()) {
      const given = positional[index] ?? keywords.get(name);
      const preset = defaults[index - block.parameters.length + defaults.length];
      const fallback = given || !preset ? UNDEFINED : this.#evaluator.value(preset, inner);
      variables.own.set(name, given ?? union(fallback, spread ? lookUp(spread, knownText(name)) : []));
    }
    this.#running.push(block);
    const result = this.#capture(block, inner, frame.printer.isYaml);
    this.#running.pop();
    return result;
  }

  /** Gives the frame in which a turn goes on afterwards, which a `break` or `continue` narrows. */
  #run(nodes: readonly TemplateNode[], start: Frame): Frame {
    this.#steps += nodes.length;
    let frame = start;
    for (const node of nodes) {
      if (frame.isAfterExtends && (node.type === "Text" || node.type === "Output")) continue;
      if (node.type === "Text") frame.printer.text(node, frame);
      else if (node.type === "If") frame = this.#if(node, frame);
      else if ("arms" in node) this.#for(node, frame);
      else if (node.type === "LoopControl") frame = afterJump(node.tag, frame);
      else if (node.type === "Scope") this.#block(node, frame);
      else if (node.type === "Output") this.#output(node, node.expression, frame);
      else if (node.type !== "Comment") this.#statement(node, frame);
    }
    return frame;
  }

  #output(tag: Span, expression: Expression, frame: Frame): void {
    frame.printer.open(tag, frame);
    const value = this.#evaluator.value(expression, frame);
    const { start, end } = expression;
    const isOneLine = value.every(
      (shape) => shape.kind !== "yaml" && !(shape.kind === "text" && shape.text.includes("\n")),
    );
    if (isOneLine && this.#entry.kind !== "data" && frame.printer.isInComment(tag, frame)) return;
    if (!value.some(({ kind }) => kind === "yaml"))
      this.trace.reads.push({
        path: frame.file.path,
        start,
        end,
        value,
        isDead: frame.isDead,
        use: "print",
      });
    this.#print(tag, value, frame);
  }

  #print(tag: Span, value: Value, frame: Frame): void {
    if (frame.printer.print(tag, value, frame)) return;
    for (const shape of reworkedYaml(value)) {
      this.trace.loaded.push([shape]);
      if (shape.body) this.trace.macros.reworked.set(siteKey(shape.body), shape.body);
    }
  }

  #statement(node: Exclude<Statement, { type: "LoopControl" }>, frame: Frame): void {
    if (node.type === "Set") this.#assign(node.target, this.#evaluator.value(node.value, frame), frame);
    else if (node.type === "Do") this.#evaluator.value(node.expression, frame);
    else if (node.type === "Print")
      for (const expression of node.tag.expressions) this.#output(node, expression, frame);
    else if (node.type === "Import") this.#importer.run(node, this.#resolve(node, frame)[0] as Load, frame);
    else this.#include(node, frame);
  }

  #assign(target: Expression, value: Value, frame: Frame): void {
    const node = ungrouped(target);
    if (node.type === "Name") frame.variables.own.set(node.name, value);
    else if (node.type === "Tuple")
      for (const [index, item] of node.items.entries())
        this.#assign(item, lookUp(value, knownText(String(index))), frame);
    else if (node.type === "Attribute")
      mergeInto(this.#evaluator.value(node.object, frame), [mapOf([{ key: textValue(node.name), value }])]);
  }

  #if(branch: Branch, frame: Frame): Frame {
    let isDecided = false;
    const arms = branch.arms.map(({ test, body }) => {
      const value =
        test && this.#evaluator.read(test, { ...frame, isDead: frame.isDead || isDecided }, "truth");
      const truth = value ? truthOf(value) : true;
      const isDead = isDecided || truth === false;
      isDecided ||= truth === true;
      return {
        body,
        isDead,
        test: truth === undefined ? value : undefined,
        variables: new Variables(frame.variables),
      };
    });
    const live = arms.filter(({ isDead }) => !isDead);
    const contexts =
      live.length > 1
        ? new RenderedFork(
            branch,
            frame.context,
            live.length,
            live.flatMap(({ test }) => (test ? [test] : [])),
          ).arms
        : [];
    const [before, after] = [this.#loader.bases, new Set<string>()];
    const ends: Frame[] = [];
    let jumps = false;
    const run = (arm: (typeof arms)[number]): void => {
      this.#loader.bases = before;
      const context = contexts[live.indexOf(arm)] ?? frame.context;
      const inner = { ...frame, variables: arm.variables, context, isDead: frame.isDead || arm.isDead };
      const end = this.#run(arm.body, inner);
      if (arm.isDead) return;
      ends.push(end);
      jumps ||= end !== inner;
      for (const base of this.#loader.bases) after.add(base);
    };
    if (frame.printer.isYaml) arms.forEach(run);
    else {
      for (const arm of arms)
        if (arm.isDead)
          this.#run(arm.body, { ...frame, variables: arm.variables, printer: NO_OUTPUT, isDead: true });
      frame.printer.fork(live.map((arm) => () => run(arm)));
    }
    this.#loader.bases = [...after];
    frame.variables.join(live.map(({ variables }) => variables));
    return jumps ? afterArms(branch, ends, frame) : frame;
  }

  #for(branch: Branch, frame: Frame): void {
    const [loop, otherwise] = branch.arms;
    if (!loop?.test || !loop.target) return;
    const over = this.#evaluator.value(loop.test, frame);
    const all = turnsOver(over, this.pillar);
    const isTooMany =
      all.length >
      (this.#steps > MOST_STEPS.turns ? 1 : MOST_TURNS[this.#entry.kind === "text" ? "text" : "yaml"]);
    const turns: Turn[] = isTooMany ? [{ value: unknown("key", over), isSure: false }] : all;
    const filter = loop.tag?.expressions[2];
    const breaks: Context[] = [];
    // A loop that never turns is still read once, for its references.
    for (const { value, isSure } of turns.length > 0
      ? turns
      : [{ value: unknown("key", over), isSure: true }]) {
      const variables = new Variables(frame.variables, [["loop", unknown("loop", value)]]);
      const isOver = turns.length === 0 || breaks.includes(frame.context);
      const inner = { ...frame, variables, breaks, isDead: frame.isDead || isOver };
      this.#assign(loop.target, value, inner);
      const passes = filter ? truthOf(this.#evaluator.read(filter, inner, "truth")) : true;
      const isTaken = isSure && passes && breaks.length === 0;
      const [context = frame.context] = isTaken ? [] : new RenderedFork(branch, frame.context, 2).arms;
      const isDead = inner.isDead || passes === false;
      const run = (): Frame =>
        this.#run(loop.body, {
          ...inner,
          context,
          isDead,
          printer: isDead && !frame.printer.isYaml ? NO_OUTPUT : frame.printer,
        });
      frame.printer.repeat(loop);
      frame.printer.fork(isTaken ? [run] : [run, () => {}]);
    }
    if (!otherwise?.body.length) return;
    const [context = frame.context] = new RenderedFork(branch, frame.context, 2).arms;
    frame.printer.fork([
      () => this.#run(otherwise.body, { ...frame, variables: new Variables(frame.variables), context }),
      () => {},
    ]);
  }

  #block(block: Scope, frame: Frame): void {
    const { file, variables, printer } = frame;
    const { name: tag, expressions } = block.tag;
    if (tag === "block" && frame.isAfterExtends) return;
    const override = overrideOf(block, frame.blocks, variables);
    if (tag === "block" && !override) this.trace.macros.called.add(siteKey(siteOf({ file, block })));
    const inner = { ...frame, variables: new Variables(variables) };
    const macro: Macro = { kind: "macro", name: block.name ?? "caller", block, file, variables };
    const filtered = (value: Value, filter: Expression | undefined): Value =>
      filter?.type === "Filter" ? this.#evaluator.filter(filter, frame, value) : value;
    if (tag === "macro") {
      const site = siteOf(macro);
      this.trace.macros.defined.set(siteKey(site), site);
      variables.own.set(macro.name, [macro]);
    } else if (override) this.#printOverride(block, override, frame);
    else if (isInline(block)) {
      for (let index = 0; tag === "with" && index < expressions.length; index += 2)
        this.#assign(
          expressions[index] as Expression,
          this.#evaluator.value(expressions[index + 1] as Expression, frame),
          inner,
        );
      this.#run(block.body, inner);
    } else if (printsUnknownText(block)) {
      const isInScalar = printer.open(block, frame);
      const last = expressions.at(-1);
      const value =
        last && tag === "call"
          ? this.#evaluator.call(last, frame, macro)
          : filtered(this.#capture(block, inner, !isInScalar), last);
      this.#print(
        block,
        value.map((shape) =>
          shape.kind === "yaml" && tag === "filter" ? { ...shape, startsMidLine: false } : shape,
        ),
        frame,
      );
    } else {
      const isData = tag === "load_yaml" || tag === "load_json";
      const printed = this.#capture(block, inner, isData || (tag === "set" && this.#entry.kind !== "text"));
      const value = isData ? this.#loaded(printed) : filtered(printed, expressions[1]);
      if (!isData) this.#keepData(printed);
      this.#assign(expressions[0] as Expression, value, frame);
    }
  }

  /** Prints another template's block in the place of one. */
  #printOverride(block: Scope, override: Macro, frame: Frame): void {
    const { file, printer } = frame;
    const span = isInline(block) ? block.tag : block;
    printer.open(span, frame);
    printer.print(span, this.callMacro(override, new Invocation([], new Map(), this.pillar), frame), frame);
    const site = siteOf({ file, block });
    if (this.trace.macros.called.has(siteKey(site))) return;
    this.trace.overridden.push({ ...site, by: siteOf(override) });
    // As with a macro that nothing calls, a default that nothing prints gets a render of its own, for its references.
    this.trace.macros.defined.set(siteKey(site), site);
  }

  #keepData(printed: Value): void {
    for (const root of rootsOf(printed)) this.trace.data.push(root);
  }

  #loaded(printed: Value): Value {
    this.#keepData(printed);
    this.trace.loaded.push(printed);
    return printed.flatMap((shape) =>
      shape.kind === "yaml" ? loadNodes(shape.roots) : unknown("load", [shape]),
    );
  }

  #resolve(node: Statement & { template: Expression }, frame: Frame): Load[] {
    const loads = this.#loader.resolve(node, frame, (name) => this.#evaluator.name(name, frame));
    this.trace.loads.push(...loads);
    return loads;
  }

  /** For `extends`, `rest` is what follows the tag. It runs once the parent is loaded, and before the parent does. */
  #include(node: Statement & { template: Expression }, frame: Frame, rest?: readonly TemplateNode[]): void {
    const { printer } = frame;
    const isInScalar = printer.open(node, frame);
    const output = printer === NO_OUTPUT ? "none" : isInScalar ? "text" : "yaml";
    // Under an `if`, the file may print its own blocks or its parent's. Both are read.
    if (node.type === "Extends" && !rest)
      this.trace.blindSpots.push({ path: frame.file.path, start: node.start, end: node.end });
    for (const load of this.#resolve(node, frame)) {
      const contexts = alternatives(node, frame.context, load.at.known === undefined ? 1 : load.files.length);
      const results = this.#loader.run(load, frame, true, (path, outer) => {
        const context = contexts[load.files.indexOf(path)] ?? frame.context;
        if (rest) this.#run(rest, { ...frame, context, isAfterExtends: true });
        const inner = { ...frame, context, variables: new Variables(outer) };
        return this.#runFile(path, inner, output, rest && frame.blocks);
      });
      // A parent from outside the tree may print any of the blocks.
      if (rest && results.length === 0) this.#run(rest, frame);
      const printed = results.length > 0 ? union(...results) : unknown("include", load.at.texts);
      load.isText =
        printer.print(node, load.isOptional && results.length === 0 ? [] : printed, frame) &&
        printer !== NO_OUTPUT;
      if (results.length > 0) break;
    }
  }

  isCutShort(path: string): boolean {
    const isRunning = this.#running.includes(path);
    if (isRunning) this.cuts++;
    return isRunning;
  }

  runApart(path: string, frame: Pick<Frame, "variables" | "isDead">, output: Output, trace: Trace): Value {
    const [own, steps, anchors] = [this.trace, this.#steps, this.#anchors];
    [this.trace, this.#steps, this.#anchors] = [trace, 0, new Map()];
    const printed = this.#runFile(path, { ...frame, context: TOP }, output);
    const value = output === "yaml" ? this.#loaded(printed) : printed;
    [this.trace, this.#steps, this.#anchors] = [own, steps, anchors];
    return value;
  }
}

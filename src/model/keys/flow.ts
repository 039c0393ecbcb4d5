// Every access to a key in a tree, from one more render of it with pillar unknown.
import { addTo, closure, groupBy, memoized } from "../../base/maps.ts";
import type { Expression, Span, Tag, Template } from "../../jinja/ast.ts";
import { holds } from "../../jinja/source.ts";
import { walkNodes } from "../../jinja/walk.ts";
import { GAP } from "../../salt/globs.ts";
import { includeDefaults } from "../pillar/includes.ts";
import { pillarSources } from "../pillar/key-entries.ts";
import { namedPathsIn } from "../pillar/named-keys.ts";
import { contextsOf, TemplateContexts } from "../pillar/template-contexts.ts";
import { Modules } from "../render/modules.ts";
import type { Entry, Render, Variant } from "../render/render.ts";
import { daemonConfigs } from "../tree/daemon-settings.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { type DataNode, dataTagsIn, loadNodes } from "../values/node.ts";
import { knownText, type Site, siteKey, split } from "../values/text.ts";
import { keyRoot, type Shape, type Value } from "../values/value.ts";
import { type Access, AccessReader, type LookUp, type MappingUse } from "./accesses.ts";
import { DataCalls } from "./data-calls.ts";
import { keyedResult } from "./keyed-results.ts";

/** Data that Salt merges into pillar. */
export interface PillarData {
  readonly at: Site;
  readonly under: readonly string[];
  readonly value: Value;
  /** Whether it is a pillar file's, and not the `pillar` argument of a state. */
  readonly isFile: boolean;
}

export interface KeyFlow {
  readonly accesses: readonly Access[];
  /** Each variable that a template gets from a state, as a look-up in the contexts. A rename cannot rewrite these. */
  readonly contextReads: readonly LookUp[];
  readonly data: readonly PillarData[];
  /** The files that took part. */
  readonly files: ReadonlySet<string>;
  /** All that `set` gives the variables of each name, in any file. */
  readonly variables: ReadonlyMap<string, readonly Value[]>;
  /** The strings that Jinja loads as YAML or JSON. Their keys are not followed. */
  readonly parsed: readonly Site[];
}

type Print = MappingUse & { readonly tag: string; readonly isText: boolean };

/** The tag of each outermost expression, and the blocks whose output is text. */
function tagsIn({ tags, body }: Template): { tagOf: Map<Expression, Tag>; texts: Span[] } {
  const texts: Span[] = [];
  walkNodes(body, (node) => void (node.type === "Scope" && node.tag.name === "set" && texts.push(node)));
  return {
    tagOf: new Map(tags.flatMap((tag) => tag.expressions.map((root) => [root, tag] as const))),
    texts,
  };
}

class Tracer implements KeyFlow {
  readonly accesses: Access[] = [];
  readonly contextReads: LookUp[] = [];
  readonly data: PillarData[] = [];
  readonly files = new Set<string>();
  readonly variables = new Map<string, Value[]>();
  readonly parsed: Site[] = [];
  readonly #tree: SaltTree;
  readonly #calls: DataCalls;
  readonly #contexts: TemplateContexts;
  readonly #values = new Map<Expression, Value>();
  readonly #tags = memoized(tagsIn);
  /** What the current render prints. */
  readonly #prints: Print[] = [];
  /** What earlier ones print other than as data. Only when all are done is it known which go to templates. */
  readonly #printed: Print[] = [];
  /** The name that the current template has just asked its contexts for. */
  #asked: { readonly name: string; readonly object: Value } | undefined;

  constructor(tree: SaltTree) {
    this.#tree = tree;
    this.#contexts = new TemplateContexts(tree);
    this.#calls = new DataCalls(tree, this.#valueOf, (lookUp) => this.accesses.push(lookUp));
    const { renders, loads } = tree.index;
    // States go first, since they give the templates their variables.
    const sources = groupBy(pillarSources(tree), ({ render }) => render);
    for (const render of new Set([
      ...renders.filter(({ path }) => path.endsWith(".sls")),
      ...sources.keys(),
    ])) {
      const own = this.#trace(
        render.entry,
        sources.has(render) ? includeDefaults(tree, render.path) : undefined,
      );
      this.#contexts.add(render, own);
      for (const { under } of sources.get(render) ?? []) this.#addPillar(own, under);
    }
    const templates = new Set([
      ...renders.filter(({ path }) => !path.endsWith(".sls") && this.#contexts.mayBeRendered(path)),
      ...this.#contexts.templates.map((path) => loads.renderer.of(path)),
    ]);
    for (const { entry } of templates) this.#traceTemplate(entry);
    // A state that the model cannot read may render these.
    const isLeft = (path: string): boolean =>
      !this.files.has(path) && !path.endsWith(".sls") && this.#contexts.mayBeRendered(path);
    for (const path of tree.search(/\{[{%].*(?:pillar|grains|config\W+(?:get|option))/, isLeft))
      this.#trace(loads.renderer.of(path).entry);
    for (const path of daemonConfigs(tree))
      if (!this.files.has(path)) this.#trace(loads.renderer.of(path).entry);
    for (const print of this.#printed) {
      if (!this.#contexts.isGiven(print.tag)) this.accesses.push(print);
      // As in `#sortPrints`, a written mapping on lines of its own has lost the places of its keys.
      else if (this.#contexts.isLines(print.tag))
        this.accesses.push({
          ...print,
          kind: "keys",
          value: print.value.filter(({ kind }) => kind === "map"),
        });
    }
  }

  readonly #valueOf = (part: Expression): Value => this.#values.get(part) ?? [];

  readonly #variant: Variant = {
    isPillarUnknown: true,
    modules: memoized(() => new Modules()),
    resultOf: (node, { file }) => this.#calls.resultOf(node, file.path) ?? keyedResult(node, this.#valueOf),
    observe: (node, value, { file: { path, template } }) => {
      this.#values.set(node, value);
      const reader = new AccessReader(node, path, this.#valueOf, this.accesses);
      reader.read();
      if (node.type === "Name" && this.#asked?.name === node.name) {
        const [at, { name, object }] = [{ path, start: node.start, end: node.end }, this.#asked];
        this.contextReads.push({ kind: "look-up", at, via: "context", object, path: [knownText(name)] });
        this.#asked = undefined;
      }
      if (node.type === "Filter" && node.operand && /^load_(?:yaml|json)$/.test(node.name))
        for (const shape of this.#valueOf(node.operand))
          if (shape.kind === "text")
            this.parsed.push(...shape.pieces.flatMap(({ literal }) => literal ?? []));
      const { tagOf, texts } = this.#tags(template);
      const tag = tagOf.get(node);
      const target = tag?.name === "set" ? tag.expressions[0] : undefined;
      if (target?.type === "Name") addTo(this.variables, target.name, value);
      else if (tag?.name === "for") reader.use(node === tag.expressions[1] ? "keys" : "test", "for", node);
      else if (tag?.name === "if" || tag?.name === "elif") reader.use("test", tag.name, node);
      else if (tag?.kind === "output" && value.some(({ kind }) => kind !== "text" && kind !== "yaml"))
        this.#prints.push({
          kind: "whole",
          via: "print",
          at: { path, start: node.start, end: node.end },
          value,
          tag: siteKey({ path, start: tag.start }),
          isText: texts.some((block) => holds(block, tag)),
        });
    },
  };

  #traceTemplate(entry: Entry): void {
    const contexts = this.#contexts.givenTo(entry.path);
    const [variables, object] = [this.#contexts.variablesOf(entry.path, contexts), contexts.flat()];
    this.#trace(entry, (name) => {
      this.#asked = { name, object };
      return variables(name);
    });
    this.#asked = undefined;
  }

  #trace(entry: Entry, given?: (name: string) => Value): Render {
    const render = this.#tree.index.loads.renderer.render(entry, {
      ...this.#variant,
      ...(given && { given }),
    });
    this.#values.clear();
    for (const path of render.trace.files) this.files.add(path);
    this.#sortPrints(render);
    for (const { at, via, reads, store, path, delimiter } of namedPathsIn(render))
      this.accesses.push({
        kind: "look-up",
        at,
        via,
        object: keyRoot(store),
        path,
        delimiter,
        takesAll: reads === "all",
      });
    for (const node of render.states.flatMap(contextsOf))
      for (const at of node.written)
        this.accesses.push({ kind: "keys", at, via: "context", value: at.printed ?? [] });
    for (const node of entry.kind === "pillar" ? [] : render.nodes)
      if (node.name === "pillar") this.data.push({ at: node, under: [], value: node.load(), isFile: false });
    return render;
  }

  /** What is printed into pillar, or into YAML that Jinja loads, can be followed further. */
  #sortPrints(render: Render): void {
    const { entry, roots, trace } = render;
    const prints = this.#prints.splice(0);
    if (prints.length === 0) return;
    const [inPillar, loaded] = [
      entry.kind === "pillar" ? dataOf(roots) : [],
      trace.parts.flatMap(({ data }) => data),
    ];
    const [pillarTags, loadedTags] = [new Set(dataTagsIn(inPillar)), new Set(dataTagsIn(loaded))];
    const nodes = closure([...inPillar, ...loaded], ({ nested }) => nested);
    const lines = new Set([...nodes].filter(({ summary }) => !summary).map(siteKey));
    const passed = new Map(
      entry.kind === "pillar"
        ? []
        : render.nodes.flatMap((node) => (node.name === "pillar" ? pathsOfTags(node, []) : [])),
    );
    for (const print of prints) {
      const under = passed.get(print.tag);
      if (under) this.accesses.push({ ...print, value: copiedIn(print.value, under) });
      else if (pillarTags.has(print.tag))
        this.accesses.push({
          ...print,
          value: print.value.filter(({ kind }) => kind === "pillar" || kind === "grains"),
        });
      else if (print.isText || !(loadedTags.has(print.tag) || lines.has(print.tag)))
        this.#printed.push(print);
      // The keys of a mapping that is printed on lines of its own no longer know where they are written.
      else if (lines.has(print.tag)) this.accesses.push({ ...print, kind: "keys" });
    }
  }

  #addPillar({ path, roots }: Render, under: readonly string[]): void {
    this.data.push({ at: { path, start: 0, end: 0 }, under, value: loadNodes(dataOf(roots)), isFile: true });
    const keys = roots
      .filter(({ name }) => name === "include")
      .flatMap(({ items }) => items.flatMap(({ entries }) => entries.flatMap((entry) => entry.get("key"))));
    const object: Value = [{ kind: "pillar", path: under, computed: [] }];
    for (const at of keys.flatMap(({ scalars }) => scalars))
      for (const text of at.texts)
        this.accesses.push({
          kind: "look-up",
          at,
          via: "include",
          object,
          path: split(text, ":"),
          delimiter: ":",
          isDefinition: true,
        });
  }
}

/** The tags that print data under a `pillar` argument, each with the path that it gives a value. */
function pathsOfTags(node: DataNode, path: readonly string[]): [tag: string, path: readonly string[]][] {
  if (node.nested.length === 0) return dataTagsIn([node]).map((tag) => [tag, path]);
  return node.nested.flatMap((child) =>
    child.name === undefined ? [] : pathsOfTags(child, [...path, child.name]),
  );
}

/**
 * The parts of a value for pillar's `path` whose keys cannot be followed there. That leaves out the mappings that are
 * written out, and pillar that is handed on under its own path, as in `pillar: {{ pillar | json }}`.
 */
function copiedIn(value: Value, path: readonly string[], above: readonly Shape[] = []): Value {
  return value.flatMap((shape): Value => {
    if (
      above.includes(shape) ||
      (shape.kind === "pillar" && shape.path.map((part) => part ?? "*").join("\n") === path.join("\n"))
    )
      return [];
    const inside = (part: Value, ...more: string[]): Value =>
      copiedIn(part, [...path, ...more], [...above, shape]);
    if (shape.kind === "list") return [...inside(shape.items.flat(), GAP), ...inside(shape.merged.flat())];
    if (shape.kind !== "map") return [shape];
    return [
      ...[...shape.entries].flatMap(([name, entry]) => inside(entry.value, name)),
      ...inside(shape.merged.flat()),
    ];
  });
}

const dataOf = (roots: readonly DataNode[]): DataNode[] => roots.filter(({ name }) => name !== "include");

export const keyFlow = perTree((tree): KeyFlow => new Tracer(tree));

import { memoized } from "../base/maps.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import { tagsIn } from "../edit/replace.ts";
import type { Expression, Span } from "../jinja/ast.ts";
import type { Bindings } from "../jinja/scopes.ts";
import { ungrouped, walkNodes } from "../jinja/walk.ts";
import { TOP_OPTIONS } from "../model/references/uses.ts";
import { entryAt } from "../model/render/entries.ts";
import { rendersShowing } from "../model/render/observed.ts";
import { absoluteInclude, slsNameAt } from "../model/tree/location.ts";
import { stringsIn } from "../model/tree/summary.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { Relocation } from "../refactor/relocation.ts";
import { scalarAt } from "../refactor/spelling.ts";
import { unaliased } from "../salt/anchors.ts";
import type { StateCall } from "../salt/call.ts";
import { isPrinted, type SaltDocument } from "../salt/document.ts";
import { ANYTHING, GAP, joinPatterns } from "../salt/globs.ts";
import type { Pattern } from "../salt/intent.ts";
import { JinjaCode } from "../salt/jinja-code.ts";
import type { StateNames } from "./naming.ts";
import { type Phrase, phraseOf, type Reference, type Site } from "./phrase.ts";
import { type Requisite, requisiteListsOf, targetsUnder } from "./requisites.ts";
import { FileValues } from "./values.ts";

/** @deprecated Use `Expression`. */
export type Variable = Extract<Expression, { type: "Name" }>;

/** @deprecated Use `Use`. */
export interface SlsReference extends Reference {
  /** The target with a relative name made absolute. It may be a glob. */
  readonly sls: Phrase;
}

interface Import extends Reference {
  /** `import`, `from`, `include`, `extends`, `import_yaml`, `import_json` or `import_text`. */
  readonly tag: string;
  readonly withContext: boolean;
}

/**
 * What one file refers to, with the nodes that say so.
 * @deprecated Use `index.usesIn`, which also follows macros and fragments.
 */
export class References {
  readonly document: SaltDocument;
  readonly isPillar: boolean;
  /** @internal */
  readonly tree: SaltTree;
  readonly #printsYaml: boolean;
  #values: FileValues | undefined;

  /** The same object for as long as the document lives, so that nothing is worked out twice. */
  static of(document: SaltDocument, tree: SaltTree): References {
    return document.remembered(byTree)(tree);
  }

  /** What `use` makes of a file's references, or nothing if the file is broken. */
  static read<T>(tree: SaltTree, path: string, use: (references: References) => T): T | undefined {
    return tree.tryDocument(path, (document) => use(References.of(document, tree)));
  }

  constructor(document: SaltDocument, tree: SaltTree) {
    const { path } = document;
    this.document = document;
    this.tree = tree;
    const { kind, isPillar } = entryAt(tree, path);
    this.isPillar = isPillar;
    this.#printsYaml = kind !== "text" || tree.holdsStates(path);
  }

  /** The file's path under its state or pillar root, if that root is known. */
  get location(): string | undefined {
    return this.tree.locationOf(this.document.path);
  }

  get bindings(): Bindings {
    return this.document.bindings;
  }

  get values(): FileValues {
    this.#values ??= new FileValues(this.document, this.tree, this.location);
    return this.#values;
  }

  /** @internal */
  valuesAt(location: string | undefined): FileValues {
    return location === this.location ? this.values : new FileValues(this.document, this.tree, location);
  }

  /** The expression, or else the scalar, at a span. */
  #siteAt({ start, end }: Span): Site | undefined {
    const [expression] = JinjaCode.of(this.document)
      .expressionsIn({ start, end })
      .filter((each) => each.start === start && each.end === end);
    return expression ? { expression } : scalarAt(this.document, start);
  }

  /** What a scalar or an expression may print. */
  phrase(subject: Scalar | Expression): Phrase {
    const { path, source } = this.document;
    const value = "type" in subject ? undefined : subject.literal;
    if (value !== undefined) return { path, start: subject.start, text: value, patterns: [[value]], value };
    const text = "type" in subject ? source.slice(subject.start, subject.end) : subject.text;
    return phraseOf(path, subject.start, text, this.values.patterns(subject));
  }

  at(site: Site): Reference {
    return { site, target: this.phrase("scalar" in site ? site.scalar : site.expression) };
  }

  /** The scalar value of a node, in each branch. */
  valuesOf(node: YamlNode): Reference[] {
    return node.scalars.map((scalar) => this.at({ node, scalar }));
  }

  /** As `valuesOf`, with the items of a list that Jinja prints whole. */
  #namesIn(node: YamlNode): Reference[] {
    const itemsOf = (list: Expression): Reference[] | undefined =>
      this.values.itemsOf(list)?.flatMap((span) => {
        const [whole] = stringsIn(this.document.template, () => true).filter(
          ({ start, end }) => start <= span.start && span.end <= end,
        );
        return whole ? this.at({ expression: whole }) : [];
      });
    if (node.kind === "hole")
      return tagsIn(node, node)
        .flatMap((tag) => (tag.kind === "output" ? tag.expressions : []))
        .flatMap((expression) => itemsOf(expression) ?? this.at({ expression }));
    const printed = node.kind === "entry" ? node.scalar?.expression : undefined;
    return (printed && itemsOf(printed)) || this.valuesOf(node);
  }

  #keyOf(node: YamlNode): Reference[] {
    return node.key ? [this.at({ node, scalar: node.key })] : [];
  }

  namesOf(call: StateCall): StateNames {
    const unknown = (): Phrase => phraseOf(call.path, call.start, "", [ANYTHING]);
    const ids: Phrase[] = [];
    const names: Phrase[] = [];
    for (const { key } of call.idNodes) if (key) ids.push(this.phrase(key));
    const lists = call.args("names").map(({ node }) => node);
    const items = lists.flatMap((list) => list.items);
    for (const { scalars } of call
      .args("name")
      .map(({ node }) => node)
      .concat(lists, items))
      for (const scalar of scalars) names.push(this.phrase(scalar));
    for (const { entries } of items) for (const { key } of entries) if (key) names.push(this.phrase(key));
    if (lists.some(({ holes }) => holes.length > 0)) names.push(unknown());
    const pattern = call.functionPattern;
    const module = pattern.length === 1 || pattern[0]?.includes(".") ? call.module : undefined;
    return { module, ids: ids.length > 0 ? ids : [unknown()], names };
  }

  requisitesOf(call: StateCall): Requisite[] {
    return requisiteListsOf(call).flatMap((list) =>
      targetsUnder(list.list).map((each) => ({ ...list, ...each, target: this.phrase(each.site.scalar) })),
    );
  }

  /** The requisites of every call. One that two functions share in an `if` is listed for each. */
  get requisites(): Requisite[] {
    return this.document.calls.flatMap((call) => this.requisitesOf(call));
  }

  /** Where Jinja or an alias gives a whole requisite list, or part of one, that cannot be seen. */
  get hiddenRequisites(): (YamlNode | Scalar)[] {
    return this.document.calls
      .flatMap(requisiteListsOf)
      .flatMap(({ list }) => [...list.scalars, ...list.holes]);
  }

  #declarations(name: string): YamlNode[] {
    const { document } = this;
    const roots = document.outline.bodies
      .filter((body) => this.#printsYaml && isPrinted(body))
      .flatMap((body) => document.roots(body, RegExp(name)));
    return roots.filter((root) => root.name === name);
  }

  /** The keys under `extend`: one for each module that is extended. */
  get extends(): (Reference & { readonly module: string | undefined; readonly call: StateCall })[] {
    return this.document
      .callsMentioning(/extend/)
      .filter((call) => call.inExtend)
      .flatMap((call) => {
        const { module } = this.namesOf(call);
        return call.idNodes.flatMap((node) => this.#keyOf(node)).map((key) => ({ ...key, module, call }));
      });
  }

  get excludes(): (Reference & { readonly kind: "id" | "sls" })[] {
    return this.#declarations("exclude")
      .flatMap(({ items }) => items.flatMap((item) => [item, ...item.entries]))
      .flatMap((node) =>
        this.valuesOf(node).map((each) => ({ ...each, kind: node.name === "id" ? "id" : "sls" }) as const),
      );
  }

  /** The items of `include`. In a top file, these name other top files. */
  get includes(): SlsReference[] {
    // A mapping is `name: {key: ...}` in pillar, and `environment: name` in states.
    const inEntry = (entry: YamlNode): Reference[] =>
      this.isPillar ? this.#keyOf(entry) : this.valuesOf(entry);
    return this.#declarations("include")
      .flatMap((list) => [list, ...list.items, ...list.holes])
      .flatMap((node) => [...this.#namesIn(node), ...node.entries.flatMap(inEntry)])
      .map(({ site, target }) => {
        const patterns = target.patterns.map((pattern) => this.absoluteSls(pattern));
        return { site, target, sls: phraseOf(target.path, target.start, target.text, patterns) };
      });
  }

  /** What a name in this file's `include` means: each leading dot climbs one level. */
  absoluteSls([head = "", ...rest]: Pattern): Pattern {
    const { location } = this;
    if (!head.startsWith(".")) return [head, ...rest];
    if (location === undefined) return joinPatterns(ANYTHING, [head.replace(/^\.+/, ""), ...rest]);
    return absoluteInclude([head, ...rest].join(GAP), slsNameAt(location), location, false).split(GAP);
  }

  /** The SLS names under the targets of a top file. */
  get topEntries(): (Reference & { readonly environment: YamlNode; readonly matcher: YamlNode })[] {
    const under = (node: YamlNode): Reference[] => [
      ...this.#namesIn(node),
      ...node.children.filter(({ name }) => !TOP_OPTIONS.has(name ?? "")).flatMap(under),
    ];
    return this.document
      .roots()
      .filter(({ name }) => name !== "include")
      .flatMap((environment) =>
        environment.entries.flatMap((matcher) =>
          under(unaliased(matcher)).map((each) => ({ ...each, environment, matcher })),
        ),
      );
  }

  /** The templates that Jinja loads. Each of `include ['a', 'b']` is one. */
  get imports(): Import[] {
    const found: Import[] = [];
    walkNodes(this.document.template.body, (node) => {
      if (node.type !== "Import" && node.type !== "Include" && node.type !== "Extends") return;
      const template = ungrouped(node.template);
      const withContext = node.type !== "Import" || node.withContext;
      for (const expression of template.type === "List" ? template.items : [template])
        found.push({ ...this.at({ expression }), tag: node.tag.name, withContext });
    });
    return found;
  }

  /** The nodes of every body, in the sections whose source matches. Other templates than YAML have none. */
  nodes(mention: RegExp | undefined): YamlNode[] {
    const { document } = this;
    const bodies = this.#printsYaml ? document.outline.bodies : [];
    const roots = bodies.flatMap((body) => document.roots(body, mention));
    return [...new Set(roots.flatMap((root) => root.descendants()))];
  }

  /** The scalars and Jinja strings that hold a `salt://` URL. */
  get urls(): Reference[] {
    const inJinja = this.strings((text) => text.includes("salt://"));
    const inYaml = this.nodes(inJinja.length > 0 ? undefined : /salt:\/\//)
      .flatMap((node) => [...this.#keyOf(node), ...this.valuesOf(node)])
      .filter(({ target }) => target.patterns.flat().some((part) => part.includes("salt://")));
    return [...inYaml, ...inJinja];
  }

  /** What orchestrations, reactors, schedules, settings and calls such as `state.apply` are told to run. */
  get invocations(): (Reference & { readonly kind: "sls" | "id" | "file" | "folder" })[] {
    const { path } = this.document;
    const uses = rendersShowing(this.tree, path).flatMap((render) =>
      render.uses.filter((use) => use.path === path && use.via === "invocation"),
    );
    return [...new Map(uses.map((use) => [use.start, use])).values()].flatMap((use) => {
      const site = this.#siteAt(use);
      const kind =
        use.kind === "state"
          ? "id"
          : use.kind === "file" && use.whole.text.includes(":")
            ? "folder"
            : use.kind;
      return site ? { ...this.at(site), kind } : [];
    });
  }

  /** The uses of variables that give something else in a file at `to` than at `from`. */
  drift(from: string, to: string): Variable[] {
    const { path } = this.document;
    const code = JinjaCode.of(this.document);
    const [before, after] = [this.valuesAt(from), this.valuesAt(to)];
    const locate = (each: string, old: string): string => (each === path ? to : old);
    const reads = rendersShowing(this.tree, path).flatMap(
      (render) => new Relocation(this.tree, render, locate).changedReads,
    );
    return [
      ...new Set(reads.filter((read) => read.path === path).flatMap((read) => code.expressionsIn(read))),
    ].filter((each): each is Variable => each.type === "Name" && !before.agreesWith(after, each));
  }

  /** The Jinja strings that `accept` takes, each with all that is concatenated or formatted into it. */
  strings(accept: (text: string) => boolean): Reference[] {
    return stringsIn(this.document.template, accept).map((expression) => this.at({ expression }));
  }
}

const byTree = (document: SaltDocument): ((tree: SaltTree) => References) =>
  memoized((tree) => new References(document, tree));

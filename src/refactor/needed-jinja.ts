import { addTo, closure } from "../base/maps.ts";
import type { Expression, Span, Tag, TemplateNode } from "../jinja/ast.ts";
import { spanAt, spansOver } from "../jinja/source.ts";
import { bodiesOf, tagsOf } from "../jinja/walk.ts";
import { holdersIn, type Mutation, mutationsIn, namesAt } from "../model/readers/mutations.ts";
import { readerElsewhere } from "../model/readers/variable-readers.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { SaltDocument } from "../salt/document.ts";
import { saltFunctionOf } from "../salt/salt-function.ts";

type Name = Extract<Expression, { type: "Name" }>;

/** What a `set` or a loop takes its values from. */
function givenBy(giver: TemplateNode | string): Expression[] {
  if (typeof giver === "string") return [];
  return giver.type === "Set"
    ? [giver.value]
    : giver.type === "For"
      ? [giver.arms[0]?.test ?? []].flat()
      : [];
}

/** Whether a value is a part of pillar or the grains, as a function of Salt returns it. */
function isLookUp(value: Expression): boolean {
  if (/^(?:pillar|grains|config)\.get$/.test(saltFunctionOf(value) ?? "")) return true;
  if (value.type === "Call") return isLookUp(value.callee);
  return (value.type === "Item" || value.type === "Attribute") && isLookUp(value.object);
}

/** The Jinja that some stretches of a template need, to print the same without the rest of it. */
export class NeededJinja {
  /** The stretches, and the tags and blocks that they need. They may overlap. */
  readonly spans: Span[] = [];
  /** Every tag in those. */
  readonly tags = new Set<Tag>();
  /** The names that those read, where Salt may be the one to give them. */
  readonly free: Name[] = [];
  /** A tag that they need and that cannot be taken along, since it also prints, or a macro runs it. */
  obstacle: Tag | undefined;
  readonly #tree: SaltTree;
  readonly #document: SaltDocument;
  readonly #parents = new Map<TemplateNode, TemplateNode>();
  readonly #owners = new Map<Tag, TemplateNode>();
  readonly #exits = new Map<TemplateNode | undefined, TemplateNode[]>();
  readonly #mutations: readonly Mutation[];
  /** Each tag that gives a variable that is read, with the end of the last read. */
  readonly #read = new Map<TemplateNode | string, number>();

  constructor(tree: SaltTree, document: SaltDocument, stretches: readonly Span[]) {
    this.#tree = tree;
    this.#document = document;
    this.#mutations = mutationsIn(tree, document);
    this.#survey(document.template.body, undefined);
    for (const stretch of stretches) {
      this.#take(stretch);
      this.#takeBlocksAround(stretch.start);
    }
    const followed = new Set<Tag>();
    while (followed.size < this.tags.size) {
      for (const tag of this.tags) if (!followed.has(tag) && followed.add(tag)) this.#follow(tag);
      for (const mutation of this.#mutations) if (!this.tags.has(mutation.tag)) this.#weigh(mutation);
    }
  }

  #survey(nodes: readonly TemplateNode[], parent: TemplateNode | undefined): void {
    for (const node of nodes) {
      if (parent) this.#parents.set(node, parent);
      if (node.type === "LoopControl")
        addTo(
          this.#exits,
          this.#above(node).find(({ type }) => type === "For"),
          node,
        );
      for (const tag of tagsOf(node)) {
        this.#owners.set(tag, node);
      }
      for (const body of bodiesOf(node)) this.#survey(body, node);
    }
  }

  /** Innermost first. */
  #above(node: TemplateNode): TemplateNode[] {
    const parent = this.#parents.get(node);
    return parent ? [parent, ...this.#above(parent)] : [];
  }

  #take(span: Span): void {
    this.spans.push(span);
    for (const tag of spansOver(this.#document.template.tags, span)) this.tags.add(tag);
  }

  /** Takes the tags that lead to an offset: those of its own arm and of the arms before it, and the end tag. */
  #takeBlocksAround(offset: number): void {
    for (let node = spanAt(this.#document.template.body, offset); node && node.start < offset; ) {
      if (bodiesOf(node).length === 0) return;
      const tags = tagsOf(node);
      for (const tag of tags)
        if ((tag.start <= offset || tag === tags.at(-1)) && !this.tags.has(tag)) this.#take(tag);
      node = bodiesOf(node)
        .map((body) => spanAt(body, offset))
        .find(Boolean);
    }
  }

  #takeStatement(node: TemplateNode): void {
    const [tag] = tagsOf(node);
    if (!tag || this.tags.has(tag)) return;
    this.#take(node);
    this.#takeBlocksAround(node.start);
  }

  #follow(tag: Tag): void {
    const { bindings } = this.#document;
    const node = this.#owners.get(tag) as TemplateNode;
    if (tag.name === "for") for (const exit of this.#exits.get(node) ?? []) this.#takeStatement(exit);
    const above = this.#above(node);
    const isInMacro = [node, ...above].some((each) => each.type === "Scope" && each.tag.name === "macro");
    // A later turn of a loop, or a later call of a macro, sees what is changed below it.
    const until = isInMacro ? Infinity : ([node, ...above].findLast(({ type }) => type === "For") ?? tag).end;
    const handsOn = node.type === "Include" || (node.type === "Import" && node.withContext);
    const handed = (handsOn ? bindings.names : []).filter((name) =>
      bindings.at(name, tag.start).bindings.some((each) => readerElsewhere(this.#tree, this.#document, each)),
    );
    const reads = namesAt(tag.expressions).filter((name) => !bindings.isTarget(name));
    for (const { name, start } of [...reads, ...handed.map((name) => ({ name, start: tag.start }))]) {
      const late = isInMacro
        ? bindings.of(name).filter(({ visible }) => visible.end > this.#document.source.length)
        : [];
      for (const { node: giver, visible } of [...bindings.at(name, start).bindings, ...late]) {
        const isAround = visible.end <= giver.end;
        if (!isAround) this.#takeStatement(giver);
      }
      for (const source of this.#sourcesOf({ name, start }))
        this.#read.set(source, Math.max(until, this.#read.get(source) ?? 0));
    }
    this.free.push(...reads.filter(({ name, start }) => !bindings.at(name, start).isCertain));
  }

  /** The tags that may have given a variable its value, or its name if that is one of Salt's mappings. */
  #sourcesOf({ name, start }: Pick<Name, "name" | "start">): (TemplateNode | string)[] {
    const givers = this.#document.bindings.at(name, start).bindings.map(({ node }) => node);
    return givers.length === 0 && /^(?:pillar|grains|opts)$/.test(name) ? [name] : givers;
  }

  /** The sources of what a mutation changes, and of all that this may be a part of. */
  #reachOf({ changed }: Mutation): Set<TemplateNode | string> {
    return closure(
      changed.flatMap((name) => this.#sourcesOf(name)),
      (giver) =>
        givenBy(giver)
          .flatMap(holdersIn)
          .flatMap((name) => this.#sourcesOf(name)),
    );
  }

  /** The tags that add to or take from pillar or the grains in place. Those outlast a render, so a copy does it again. */
  get accumulating(): Tag[] {
    const isShared = (source: TemplateNode | string): boolean =>
      typeof source === "string" || givenBy(source).some(isLookUp);
    return this.#mutations.flatMap((mutation) => {
      const { tag } = mutation;
      const adds = /\.(?:append|extend|insert|pop|popitem|remove|reverse)\s*\(/.test(
        this.#document.textOf(tag),
      );
      return adds && this.tags.has(tag) && [...this.#reachOf(mutation)].some(isShared) ? tag : [];
    });
  }

  /** Takes a mutation along if what it changes may be a part of something that is read after it. */
  #weigh(mutation: Mutation): void {
    const { tag, node } = mutation;
    const sources = this.#reachOf(mutation);
    const scope = this.#above(node).find((each) => each.type === "Scope" && each.tag.name !== "with");
    const isRead = (source: TemplateNode | string): boolean => (this.#read.get(source) ?? 0) > tag.start;
    if (![...sources].some(isRead)) return;
    if (scope || node.type === "Output" || node.type === "Include" || node.type === "Scope")
      this.obstacle ??= tag;
    else if (node.type === "If" || node.type === "For") this.#takeBlocksAround(tag.start + 1);
    else this.#takeStatement(node);
  }
}

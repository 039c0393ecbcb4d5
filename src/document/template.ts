import type { JinjaOptions, Span, Template } from "../jinja/ast.ts";
import { parseTemplate, plainTemplate } from "../jinja/parse.ts";
import { Bindings } from "../jinja/scopes.ts";
import { firstIndex } from "../jinja/source.ts";
import type { Chunk } from "./chunks.ts";
import { type Body, type BranchTree, outlineOf } from "./context.ts";
import { Fillers } from "./filler.ts";
import { offsetOfId, type YamlNode } from "./node.ts";
import { parseChunk } from "./parse-chunk.ts";
import { type Layout, layOut, type Section, type Unseen } from "./section.ts";
import type { ChunkSyntax } from "./syntax.ts";

/** How a file is rendered. `false` where Jinja does not render it, so that `{{` is text. */
export type Templating = JinjaOptions | false;

/** A Jinja template that prints YAML. Only the parts that are asked for are rendered and parsed. */
export class YamlTemplate {
  readonly path: string;
  readonly source: string;
  /** @internal */
  readonly templating: Templating;
  readonly template: Template;
  /** @internal */
  readonly fillers: Fillers;
  readonly #parsed: Map<string, ChunkSyntax>;
  readonly #layouts = new Map<Body, Layout>();
  readonly #remembered = new Map<unknown, unknown>();
  #outline: BranchTree | undefined;
  #bindings: Bindings | undefined;

  /** Throws a `SourceError` where Jinja would. A `relative` shares its filler, so their views compare. */
  constructor(path: string, source: string, templating: Templating, relative?: YamlTemplate) {
    this.path = path;
    this.source = source;
    this.templating = templating;
    this.template = templating ? parseTemplate(source, templating) : plainTemplate(source);
    this.fillers = relative?.fillers ?? new Fillers();
    this.#parsed = relative ? relative.#parsed : new Map();
  }

  /** @internal Works something out once for this file. A WeakMap would keep the file until a full collection. */
  remembered<T>(compute: (file: this) => T): T {
    if (!this.#remembered.has(compute)) this.#remembered.set(compute, compute(this));
    return this.#remembered.get(compute) as T;
  }

  /** The source of a span, such as a tag or an expression. */
  textOf({ start, end }: Span): string {
    return this.source.slice(start, end);
  }

  /** @internal Where its Jinja names are bound. */
  get bindings(): Bindings {
    this.#bindings ??= new Bindings(this.template);
    return this.#bindings;
  }

  get outline(): BranchTree {
    this.#outline ??= outlineOf(this.template);
    return this.#outline;
  }

  get main(): Body {
    return this.outline.bodies[0] as Body;
  }

  /** @internal */
  layoutOf(body: Body): Layout {
    const layout = this.#layouts.get(body) ?? layOut(this, body);
    this.#layouts.set(body, layout);
    return layout;
  }

  /** @internal */
  parse(chunk: Chunk): ChunkSyntax {
    const text = chunk.view.text.slice(chunk.from, chunk.to);
    const parsed = this.#parsed.get(text) ?? parseChunk(chunk);
    this.#parsed.set(text, parsed);
    return parsed;
  }

  /** @internal The sections of a body, or only those whose source matches `mention`. */
  sections(body: Body, mention?: RegExp): readonly Section[] {
    if (!mention) return this.layoutOf(body).sections;
    if (!mention.test(this.source.slice(body.start, body.end))) return [];
    return this.layoutOf(body).sections.filter(({ start, limit }) => {
      const lineStart = this.source.lastIndexOf("\n", start) + 1;
      return mention.test(this.source.slice(Math.max(lineStart, start - 200), limit));
    });
  }

  /** The top-level nodes of a body, or only of the sections whose source matches `mention`. */
  roots(body = this.main, mention?: RegExp): YamlNode[] {
    return this.sections(body, mention).flatMap((section) => section.content.roots);
  }

  unseen(body = this.main, mention?: RegExp): Unseen[] {
    return this.sections(body, mention).flatMap((section) => section.content.unseen);
  }

  /** @internal The innermost body that holds an offset. */
  bodyAt(offset: number): Body {
    const { bodies } = this.outline;
    let index = firstIndex(bodies, (body) => body.start > offset) - 1;
    while (index > 0 && (bodies[index] as Body).end < offset) index--;
    return bodies[index] as Body;
  }

  /** The section that an offset is in or, between two, the one before it. */
  sectionAt(offset: number): Section | undefined {
    const { sections } = this.layoutOf(this.bodyAt(offset));
    return sections[firstIndex(sections, (section) => section.start > offset) - 1];
  }

  /** @internal */
  node(id: number): YamlNode {
    const node = this.sectionAt(offsetOfId(id))?.content.nodes.get(id);
    if (!node) throw new Error(`an edit names a node that ${this.path} does not have`);
    return node;
  }
}

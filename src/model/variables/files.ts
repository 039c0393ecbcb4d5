import { addTo, groupBy, once } from "../../base/maps.ts";
import type { Expression, Statement, Template } from "../../jinja/ast.ts";
import { Bindings } from "../../jinja/scopes.ts";
import { BEYOND, SourceError, spanAt } from "../../jinja/source.ts";
import { walkNodes } from "../../jinja/walk.ts";
import { searchableText } from "../../salt/files.ts";
import { GAP } from "../../salt/globs.ts";
import type { Entry, Load } from "../render/render.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown, type Site, saysSomething } from "../values/text.ts";
import { contextProvidersIn } from "./context-providers.ts";
import { type NameOccurrence, wordsIn } from "./words.ts";

type LoadNode = Extract<Statement, { template: Expression }>;

/** A tag that imports, includes or extends, with what it loads in any render. */
export interface LoadTag extends Site {
  readonly node: LoadNode;
  readonly files: readonly string[];
  /** Those that are no files of the tree, with gaps where Jinja computes them. */
  readonly missing: readonly string[];
}

/** The offset whose variables a loaded file is given. A parent runs after all of the template that extends it. */
export const runsAt = ({ node }: LoadTag): number => (node.type === "Extends" ? BEYOND - 1 : node.start);

interface JinjaFile {
  readonly template: Template;
  readonly bindings: Bindings;
  readonly loads: readonly LoadTag[];
  /** Where the body of each `block` starts. */
  readonly blocks: readonly number[];
}

/** The Jinja of every file that takes part in a render, and the tags that join those files. */
class JinjaFiles {
  readonly byPath = new Map<string, JinjaFile>();
  /** Those that Jinja rejects. */
  readonly broken: string[] = [];
  readonly #words = new Map<string, NameOccurrence[]>();
  readonly #loaders = new Map<string, LoadTag[]>();
  readonly #tags = new Map<Statement, LoadTag>();
  readonly #tree: SaltTree;

  constructor(tree: SaltTree) {
    this.#tree = tree;
    const { renders: known, loads: graph } = tree.index;
    const templates = contextProvidersIn(tree).templates.filter((path) =>
      /\{[{%]/.test(searchableText(tree, path)),
    );
    const renders = [...known, ...templates.map((path) => graph.renderer.of(path))];
    const loads = groupBy(new Set(renders.flatMap(({ trace }) => trace.loads)), ({ at }) => at.path);
    const entries = new Map<string, Entry>();
    for (const { entry, trace } of renders.toReversed())
      for (const path of trace.files) entries.set(path, entry);
    for (const path of tree.paths) {
      const entry = entries.get(path);
      try {
        if (entry) this.#add(path, graph.renderer.templateIn(entry, path), loads.get(path) ?? []);
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
        this.broken.push(path);
      }
    }
  }

  #add(path: string, template: Template, runs: readonly Load[]): void {
    const bindings = new Bindings(template);
    const byStart = groupBy(runs, ({ at }) => spanAt(template.tags, at.start)?.start);
    const loads: LoadTag[] = [];
    const blocks: number[] = [];
    walkNodes(template.body, (node) => {
      if (node.type === "Scope" && node.tag.name === "block") blocks.push(node.tag.end);
      if (!("template" in node)) return;
      const load = {
        path,
        start: node.start,
        end: node.end,
        node,
        ...this.#targetsOf(path, node, byStart.get(node.start)),
      };
      loads.push(load);
      this.#tags.set(node, load);
      for (const file of load.files) addTo(this.#loaders, file, load);
    });
    this.byPath.set(path, { template, bindings, loads, blocks });
    for (const word of wordsIn(path, template, bindings)) addTo(this.#words, word.name, word);
  }

  #targetsOf(
    path: string,
    { template }: LoadNode,
    runs: readonly Load[] | undefined,
  ): Pick<LoadTag, "files" | "missing"> {
    if (!runs) {
      // No render gets here, as in a `call` block whose macro never calls it.
      const name = template.type === "Literal" ? String(template.value) : GAP;
      const file = this.#tree.resolveFile(path, name);
      return file ? { files: [file], missing: [] } : { files: [], missing: [name] };
    }
    const files = [...new Set(runs.flatMap((run) => run.files))];
    // A name that is wholly computed may be any file, whatever other values it has.
    const texts = runs.flatMap((run) =>
      run.at.texts.filter((text) => files.length === 0 || (!isKnown(text) && !saysSomething(text))),
    );
    return { files, missing: [...new Set(texts.map(({ text }) => text))] };
  }

  wordsNamed(name: string): readonly NameOccurrence[] {
    return this.#words.get(name) ?? [];
  }

  get names(): Iterable<string> {
    return this.#words.keys();
  }

  loadersOf(path: string): readonly LoadTag[] {
    return this.#loaders.get(path) ?? [];
  }

  /** The files that a file extends. */
  parentsOf(path: string): string[] {
    return (
      this.byPath.get(path)?.loads.flatMap(({ node, files }) => (node.type === "Extends" ? files : [])) ?? []
    );
  }

  loadAt(node: LoadNode): LoadTag {
    return this.#tags.get(node) as LoadTag;
  }

  readonly incomplete = once(() => [...this.#tags.values()].filter(({ missing }) => missing.length > 0));
}

export const jinjaFiles = perTree((tree) => new JinjaFiles(tree));

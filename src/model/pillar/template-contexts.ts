import { addTo } from "../../base/maps.ts";
import { lookUp } from "../collections.ts";
import { fetchesIn } from "../fetches.ts";
import type { DataNode } from "../node.ts";
import type { Render } from "../render.ts";
import type { State } from "../states.ts";
import { knownText, siteKey } from "../text.ts";
import type { SaltTree } from "../tree.ts";
import { union, type Value } from "../value.ts";

const contextsOf = (state: State): DataNode[] => [...state.args("context"), ...state.args("defaults")];

/** What the states of some renders give their templates, with the very values that were observed in those renders. */
export class TemplateContexts {
  readonly #tree: SaltTree;
  readonly #states = new Map<string, State[]>();
  readonly #files = new Set<string>();
  /** For each tag that prints a context or one of its variables: whether a template of the tree always gets it. */
  readonly #tags = new Map<string, boolean>();

  constructor(tree: SaltTree) {
    this.#tree = tree;
  }

  add(render: Render): void {
    for (const path of render.trace.files) this.#files.add(path);
    const fetches = fetchesIn(render, this.#tree).filter(({ isJinja }) => isJinja !== false);
    for (const { path, state } of fetches) if (contextsOf(state).length > 0) addTo(this.#states, path, state);
    const rendering = new Set(fetches.map(({ state }) => state));
    for (const state of render.states) {
      const values = contextsOf(state).flatMap((node) =>
        [node, ...node.nested].flatMap(({ written }) => written),
      );
      for (const { path, parts, printed, style } of values) {
        const code = printed && style === "plain" ? parts?.[0]?.code : undefined;
        const tag = code && siteKey({ path, start: code.start });
        if (tag) this.#tags.set(tag, this.#tags.get(tag) !== false && rendering.has(state));
      }
    }
  }

  has(template: string): boolean {
    return this.#states.has(template);
  }

  /** Whether all that a tag prints goes to templates, as their variables. */
  isGiven(path: string, start: number): boolean {
    return this.#tags.get(siteKey({ path, start })) ?? false;
  }

  /** The variables of a template, from these renders and from the tree's others. */
  variablesOf(template: string): (name: string) => Value {
    const others = this.#tree.index
      .fetchesOf(template)
      .filter(({ isJinja, state }) => isJinja !== false && !this.#files.has(state.render.path));
    const contexts = [...(this.#states.get(template) ?? []), ...others.map(({ state }) => state)]
      .flatMap(contextsOf)
      .map((node) => node.load());
    return (name) =>
      union(
        ...contexts.map((each) => lookUp(each, knownText(name)).filter(({ kind }) => kind !== "undefined")),
      );
  }
}

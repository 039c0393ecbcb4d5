import { addTo, closure, groupBy, memoized } from "../../base/maps.ts";
import { type Fetch, fetchesIn } from "../references/fetches.ts";
import type { Render } from "../render/render.ts";
import { linksOf } from "../states/state-links.ts";
import type { State } from "../states/states.ts";
import type { SaltTree } from "../tree/tree.ts";
import { lookUp } from "../values/collections.ts";
import { type DataNode, dataTagsIn } from "../values/node.ts";
import { isWithin, knownText, siteKey } from "../values/text.ts";
import { union, type Value } from "../values/value.ts";

/** Salt renders a template whatever its name, so only what is plainly something else is left out. */
const NEVER_RENDERED =
  /\.(?:md|rst|adoc|example|png|jpe?g|gif|ico|gz|zip|pdf)$|(?:^|\/)_(?:modules|states|utils)\//;

export const contextsOf = (state: State): DataNode[] => [...state.args("context"), ...state.args("defaults")];

/** Each state with its copies in another render of the same entry, where a loop may take other turns. */
function paired(states: readonly State[], copies: readonly State[]): [State, State[]][] {
  const bySite = groupBy(copies, siteKey);
  return [...groupBy(states, siteKey)].flatMap(([site, own]) => {
    const others = bySite.get(site) ?? own;
    return own.map((state, at): [State, State[]] => [
      state,
      others.length === own.length ? others.slice(at, at + 1) : others,
    ]);
  });
}

/** What the states of some renders give their templates, with the very values that were observed in those renders. */
export class TemplateContexts {
  readonly #tree: SaltTree;
  /** The tree's states that have been rendered again. */
  readonly #observed = new Set<State>();
  /** The contexts that those give each template. */
  readonly #contexts = new Map<string, DataNode[]>();
  /** For each tag that prints a context or one of its variables: whether a template of the tree always gets it. */
  readonly #tags = new Map<string, boolean>();
  readonly #lines = new Set<string>();

  constructor(tree: SaltTree) {
    this.#tree = tree;
  }

  /** A state with its extensions, or an extension with what it extends. Salt makes one state of them. */
  readonly #partsOf = memoized((state: State): State[] => [
    ...closure([state], (each) =>
      linksOf(each, this.#tree).flatMap(({ via, giver, taker }) => (via === "extend" ? [giver, taker] : [])),
    ),
  ]);

  /** The states whose arguments may be a state's own too, by `extend` or `use`. */
  #giversOf(state: State): State[] {
    const parts = this.#partsOf(state);
    const used = parts.flatMap((part) => linksOf(part, this.#tree).map(({ giver }) => giver));
    return [...new Set([...parts, ...used.flatMap(this.#partsOf)])];
  }

  /** Each state that gets a state's context, as its parts. */
  #takersOf(state: State, name: string): State[][] {
    const parts = this.#partsOf(state);
    const users = parts
      .flatMap((part) => linksOf(part, this.#tree))
      .filter(({ via, giver, taker }) => via === "use" && parts.includes(giver) && !taker.alwaysHas(name));
    return [parts, ...users.map(({ taker }) => this.#partsOf(taker))];
  }

  /** The files that a state's `source` names, be it its own or one that it has by `use`. */
  #sourcesOf(state: State): string[] {
    const givers = state.alwaysHas("source") || state.inExtend ? [state] : this.#giversOf(state);
    return givers.flatMap((giver) => [
      ...this.#fetchesIn(giver.render).flatMap((fetch) =>
        fetch.state === giver && this.mayRender(fetch) ? fetch.path : [],
      ),
      ...this.#switchedBy(giver),
    ]);
  }

  /** The templates that a call of `files_switch` in a state's `source` may pick. */
  #switchedBy(state: State): string[] {
    if (!state.args("template").some(({ scalars }) => scalars.some((each) => each.canBe("jinja")))) return [];
    const sources = state.args("source").flatMap((source) => source.descendants());
    return this.#switchesIn(state.render)
      .filter(({ at }) => sources.some((source) => isWithin(at, source)))
      .flatMap((use) => {
        const { certain, possible } = this.#tree.index.filesOf(use);
        return [...certain, ...possible];
      });
  }

  readonly #switchesIn = memoized(({ uses }: Render) => uses.filter(({ via }) => via === "files_switch"));

  readonly #fetchesIn = memoized((render: Render) => fetchesIn(render, this.#tree));

  /** Whether a source may be rendered by Jinja. Its `template` may come from another state, or an item of `names`. */
  mayRender({ isJinja, state }: Fetch): boolean {
    return (
      isJinja !== false ||
      state.args("names").some((names) => names.descendants().some(({ name }) => name === "template")) ||
      this.#giversOf(state).some((giver) => giver !== state && giver.args("template").length > 0)
    );
  }

  /** Whether a file is a template, or may be one for a state that the model cannot read. */
  mayBeRendered(path: string): boolean {
    const { loads } = this.#tree.index;
    if (loads.isTemplate(path)) return true;
    if (NEVER_RENDERED.test(path)) return false;
    return !loads.isCopied(path) || loads.fetchesOf(path).some((fetch) => this.mayRender(fetch));
  }

  /** `observed` is `render`, rendered again. */
  add(render: Render, observed: Render): void {
    for (const [state, copies] of paired(render.states, observed.states)) {
      for (const node of copies.flatMap(contextsOf)) {
        this.#observed.add(state);
        const takers = this.#takersOf(state, node.name ?? "");
        const files = takers.map((parts) => parts.flatMap((part) => this.#sourcesOf(part)));
        for (const path of new Set(files.flat())) addTo(this.#contexts, path, node);
        const isUnseen = (part: State): boolean =>
          part.args("contents").length + part.args("contents_pillar").length > 0 ||
          (part.args("source").length > 0 && this.#sourcesOf(part).length === 0);
        const isRendered = files.flat().length > 0 && !takers.flat().some(isUnseen);
        // Lines right under `context` would be the variables themselves.
        const holes = [
          ...closure(
            node.nested.flatMap(({ nested }) => nested),
            ({ nested }) => nested,
          ),
        ]
          .filter(({ kind }) => kind === "hole")
          .map(siteKey);
        for (const tag of holes) this.#lines.add(tag);
        for (const tag of [...dataTagsIn([node]), ...holes])
          this.#tags.set(tag, this.#tags.get(tag) !== false && isRendered);
      }
    }
  }

  /** The files that get a context from these renders. */
  get templates(): string[] {
    return [...this.#contexts.keys()];
  }

  /** Whether all that a tag, by `siteKey`, prints goes to templates, as their variables. */
  isGiven(tag: string): boolean {
    return this.#tags.get(tag) ?? false;
  }

  /** Whether such a tag prints lines of its own, and not a value after a key. */
  isLines(tag: string): boolean {
    return this.#lines.has(tag);
  }

  /** The contexts of a template, from these renders and from the tree's others. */
  givenTo(template: string): Value[] {
    const others = this.#tree.index
      .fetchesOf(template)
      .filter((fetch) => this.mayRender(fetch))
      .flatMap(({ state }) => this.#giversOf(state))
      .filter((state) => !this.#observed.has(state));
    return [...(this.#contexts.get(template) ?? []), ...others.flatMap(contextsOf)].map((node) =>
      node.load(),
    );
  }

  variablesOf(template: string, contexts = this.givenTo(template)): (name: string) => Value {
    return (name) =>
      union(
        ...contexts.map((each) => lookUp(each, knownText(name)).filter(({ kind }) => kind !== "undefined")),
      );
  }
}

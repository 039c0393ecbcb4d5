import { groupBy, memoized, once } from "../base/maps.ts";
import type { StateCall } from "../salt/call.ts";
import { prefilter } from "../salt/prefilter.ts";
import { isRequisiteKeyword } from "../salt/requisites.ts";
import type { TreeIndex } from "./index.ts";
import type { DataNode } from "./node.ts";
import type { Render } from "./render.ts";
import { identityOf, labelsOf } from "./state-index.ts";
import type { State } from "./states.ts";
import { type Site, saysSomething, siteKey } from "./text.ts";
import type { SaltTree } from "./tree.ts";
import type { Use } from "./uses.ts";

/** An argument that a call has, though it is not in the call's own list. */
export interface GivenArgument extends Site {
  readonly name: string;
  /**
   * `printed`: a macro, a fragment or the caller writes it. `data`: an expression prints a list that has it. `alias`.
   * `use`: it is copied from another state. `extend`: an extension sets it. `base`: the state that it extends has it.
   */
  readonly via: "printed" | "data" | "alias" | "use" | "extend" | "base";
  readonly node: DataNode;
  /** It belongs to one entry of the state's `names`. */
  readonly isUnderNames: boolean;
  /** The other state that it is from, if it is from one. */
  readonly from?: State;
  /** The state that gets it. */
  readonly state: State;
}

/** A line that starts with a tag which prints, or an alias. */
export const PRINTS_LINES =
  /^[ \t]*(?:- +)?(?:\{\{|\{%[-+]?\s*(?:include|call|filter)\b)|%\}[ \t]*\{\{|[-:] +\*\w|\w["']?:[ \t]*\{\{[^\n]*(?:json|yaml|\))\s*-?\}\}/m;
const REACHES_OTHERS = prefilter.key("extend", "use_in");
/** `use` copies none of these, and no requisite. */
const NOT_COPIED = new Set(["name", "names"]);

/** All that Salt gives a call: what macros, fragments, aliases, `use` and `extend` add to its own lines. */
export class Arguments {
  readonly #tree: SaltTree;
  readonly #index: TreeIndex;

  constructor(tree: SaltTree, index: TreeIndex) {
    this.#tree = tree;
    this.#index = index;
  }

  /** Each time that some render prints a call. There are none for a call in a macro that nothing calls. */
  statesAt(call: Pick<StateCall, "path" | "start" | "parent">): readonly State[] {
    return this.#statesIn(call.path).get((call.parent ?? call).start) ?? [];
  }

  readonly #statesIn = memoized((path: string) =>
    groupBy(
      this.#index.rendersOf(path).flatMap(({ states }) => states.filter((state) => state.path === path)),
      ({ start }) => start,
    ),
  );

  /** The arguments that a call gets from elsewhere, or only those with one name. */
  givenTo(call: StateCall, name?: string): GivenArgument[] {
    return [...this.printedFor(call, name), ...this.inheritedBy(call, name)];
  }

  /** Whether anything but its own lines could print into a call. It is told by the text, to spare a render. */
  #mayGetLines({ document, node, start }: StateCall): boolean {
    if (
      !document.path.endsWith(".sls") ||
      node.body.scope ||
      this.#index.prefilters.isNamedInJinja(document.path)
    )
      return true;
    return PRINTS_LINES.test(document.source.slice(start, document.sectionAt(start)?.limit));
  }

  /** Those that end up in its list without being written there. */
  printedFor(call: StateCall, name?: string): GivenArgument[] {
    if (call.parent || !this.#mayGetLines(call)) return [];
    const own = new Set([call, ...call.namesEntries].flatMap((each) => each.args().map(siteKey)));
    return this.statesAt(call).flatMap((state) => {
      const nested = state.namesEntries.flatMap(({ items }) =>
        items.flatMap((item) => (name === undefined ? item.entries : item.get(name))),
      );
      return [...state.args(name), ...nested]
        .filter((node) => node.name !== undefined && (!own.has(siteKey(node)) || node.key?.style === "data"))
        .map((node) =>
          given(node, node.key?.style === "data" ? "data" : state.holds(node) ? "printed" : "alias", state),
        );
    });
  }

  /** Where Jinja prints arguments for a call that the model cannot see either. */
  hiddenFrom(call: StateCall): Site[] {
    if (call.parent || !this.#mayGetLines(call)) return call.hiddenArguments;
    const states = this.statesAt(call);
    return states.length > 0 ? states.flatMap((state) => state.hiddenArguments) : call.hiddenArguments;
  }

  /** Those that it has from other states: by `use` and `use_in`, from an `extend` of it, or from what it extends. */
  inheritedBy(call: StateCall, name?: string): GivenArgument[] {
    const whole = call.parent ?? call;
    const isReached = this.#reaching().some(
      ({ owner }) => owner?.module === whole.module && (name === undefined || owner.args(name).length > 0),
    );
    if (!whole.inExtend && !whole.has("use") && !isReached && this.printedFor(whole, "use").length === 0)
      return [];
    return this.statesAt(whole).flatMap((state) =>
      this.#sourcesOf(state).flatMap(({ via, from }) =>
        from
          .args(name)
          .filter(
            (node) =>
              node.name !== undefined &&
              (via !== "use" || !(NOT_COPIED.has(node.name) || isRequisiteKeyword(node.name))),
          )
          .map((node) => ({ ...given(node, via, state), from })),
      ),
    );
  }

  /** The states that a call under `extend` extends. */
  basesOf(call: StateCall): State[] {
    return this.statesAt(call).flatMap((state) =>
      this.#sourcesOf(state).flatMap(({ via, from }) => (via === "base" ? from : [])),
    );
  }

  #sourcesOf(state: State): { via: "use" | "extend" | "base"; from: State }[] {
    const { uses } = state.render;
    const own = uses.filter(({ owner, via }) => owner === state && (via === "use" || via === "extend"));
    const identities = new Set(labelsOf(state).map(({ text }) => identityOf(text)));
    const incoming = state.inExtend
      ? []
      : this.#reaching().filter(({ name }) => identities.has(identityOf(name)));
    return [
      ...own.flatMap((use) =>
        this.#named(use).map((from) => ({
          via: use.via === "use" ? ("use" as const) : ("base" as const),
          from,
        })),
      ),
      ...incoming.flatMap((use) =>
        use.owner && this.#named(use).includes(state)
          ? { via: use.via === "extend" ? ("extend" as const) : ("use" as const), from: use.owner }
          : [],
      ),
    ].filter(({ via, from }) => from !== state && (via === "use" || from.module === state.module));
  }

  /** A state of the same file is found without the rest of the tree. */
  #named(use: Use): readonly State[] {
    const wanted = identityOf(use.name);
    const own = use.render.states.filter(
      (state) =>
        !state.inExtend &&
        (!use.module || state.module === use.module) &&
        state.id?.texts.some((text) => identityOf(text) === wanted),
    );
    if (own.length > 0) return own;
    const answer = this.#index.states.definitionsOf(use);
    // Text that is all Jinja could be anything, which says nothing.
    const isTelling = (state: State): boolean =>
      saysSomething(use.name) && state.id?.texts.every(saysSomething) === true;
    return answer.certain.length > 0 ? answer.certain : answer.possible.filter(isTelling);
  }

  /** Every `extend` and `use_in` of the tree. */
  readonly #reaching = once((): Use[] => {
    const renders = new Set<Render>(
      this.#tree.search(REACHES_OTHERS).flatMap((path) => this.#index.rendersOf(path)),
    );
    return [...renders].flatMap(({ uses }) =>
      uses.filter(({ via, kind }) => kind === "state" && (via === "extend" || via === "use_in")),
    );
  });

  /** Every state into whose list a node is printed. */
  usersOf(argument: Site): State[] {
    const key = siteKey(argument);
    const has = (state: State): boolean =>
      [
        ...state.args(),
        ...state.namesEntries.flatMap(({ items }) => items.flatMap(({ entries }) => entries)),
      ].some((node) => siteKey(node) === key);
    return this.#index.rendersOf(argument.path).flatMap(({ states }) => states.filter(has));
  }
}

function given(node: DataNode, via: GivenArgument["via"], state: State): GivenArgument {
  const { path, start, end, name = "" } = node;
  const isUnderNames =
    (via === "printed" || via === "data" || via === "alias") && !state.args().includes(node);
  return { path, start, end, name, via, node, state, isUnderNames };
}

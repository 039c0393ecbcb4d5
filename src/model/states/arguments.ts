import { addTo, groupBy, memoized, once } from "../../base/maps.ts";
import { canCoexist } from "../../document/logic.ts";
import type { StateCall } from "../../salt/call.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import type { Use } from "../references/uses.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { TreeIndex } from "../tree-index.ts";
import type { DataNode } from "../values/node.ts";
import { isKnown, type Site, saysSomething, siteKey } from "../values/text.ts";
import { argumentsOf, PrintedLines } from "./printed-lines.ts";
import { identitiesOf, identityOf } from "./state-index.ts";
import type { State } from "./states.ts";

/** An argument that a call has, though it is not in the call's own list. */
export interface GivenArgument extends Site {
  readonly name: string;
  /**
   * `printed`: a macro, a fragment or the caller writes it. `data`: an expression prints its name, or a list that has it. `alias`.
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
  /^[ \t]*(?:- +)?(?:\{\{|\{%[-+]?\s*(?:include|call|filter|block)\b)|%\}[ \t]*\{\{|[-:] +\*\w|\w["']?:[ \t]*\{\{[^\n]*(?:json|yaml|\))\s*-?\}\}/m;
const isCopiedByUse = (name: string): boolean =>
  name !== "name" && name !== "names" && !isRequisiteKeyword(name);

/** All that Salt gives a call: what macros, fragments, aliases, `use` and `extend` add to its own lines. */
export class Arguments {
  readonly lines: PrintedLines;
  readonly #tree: SaltTree;
  readonly #index: TreeIndex;

  constructor(tree: SaltTree, index: TreeIndex) {
    this.#tree = tree;
    this.#index = index;
    this.lines = new PrintedLines(index);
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
  mayGetLines({ document, node, start }: StateCall): boolean {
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
    if (call.parent) return [];
    const written = [call, ...call.namesEntries].flatMap((each) => each.args());
    if (!this.mayGetLines(call) && written.every(({ node }) => node.name !== undefined)) return [];
    // Where an `if` picks the function from a list, the lines that only the other functions get are not printed either.
    const others = call.form === "split" ? call.node.items.flatMap(({ entries }) => entries) : [];
    const own = new Set([...written, ...others].map(siteKey));
    return this.statesAt(call).flatMap((state) =>
      argumentsOf(state).flatMap((node) => {
        const isSpelt = node.key?.style !== "data" && node.key?.source === node.name;
        if (isSpelt && own.has(siteKey(node))) return [];
        const via = !isSpelt ? "data" : state.holds(node) ? "printed" : "alias";
        return namesOf(node, name).map((each) => given(node, each, via, state));
      }),
    );
  }

  /** Each time that an argument is printed into a call, or into an entry of its `names`. */
  copiesIn(call: StateCall, argument: Site): DataNode[] {
    return this.statesAt(call).flatMap((state) =>
      argumentsOf(state).filter((node) => siteKey(node) === siteKey(argument)),
    );
  }

  /** Where Jinja prints arguments for a call that the model cannot see either. */
  hiddenFrom(call: StateCall): Site[] {
    if (call.parent || !this.mayGetLines(call)) return call.hiddenArguments;
    const states = this.statesAt(call);
    if (states.length === 0) return call.hiddenArguments;
    return [...states.flatMap((state) => state.hiddenArguments), ...this.lines.unreadAfter(call.node)];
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
        from.args(name).flatMap((node) =>
          namesOf(node, name)
            .filter((each) => via !== "use" || isCopiedByUse(each))
            .map((each) => ({ ...given(node, each, via, state), from })),
        ),
      ),
    );
  }

  /** The states that a call under `extend` extends. */
  basesOf(call: StateCall): State[] {
    return call.inExtend ? this.#relativesOf(call, "base") : [];
  }

  /** The states under `extend` that extend a call. */
  extensionsOf(call: StateCall): State[] {
    const isReached = this.#reaching().some(
      ({ owner, via }) => via === "extend" && owner?.module === call.module,
    );
    return isReached ? this.#relativesOf(call, "extend") : [];
  }

  #relativesOf(call: StateCall, wanted: "extend" | "base"): State[] {
    return this.statesAt(call).flatMap((state) =>
      this.#sourcesOf(state).flatMap(({ via, from }) => (via === wanted ? from : [])),
    );
  }

  /** The other states under a call's ID, wherever each is written: in a macro or an `extend`, say. */
  neighboursOf(call: StateCall): State[] {
    return this.statesAt(call).flatMap((state) => [
      ...state.render.states.filter(
        (other) => other !== state && other.id === state.id && canCoexist(other.context, state.context),
      ),
      ...this.#sourcesOf(state, true).flatMap(({ via, from }) => (via === "use" ? [] : from)),
    ]);
  }

  /** The states that `use` or `use_in` copies an argument to, from a call. */
  heirsOf(call: StateCall, name: string): State[] {
    if (call.parent || !isCopiedByUse(name)) return [];
    return this.#heirs(call.functionPattern.length > 1 ? undefined : call.module).get(siteKey(call)) ?? [];
  }

  /** By module, since finding what a `use` names may take a render of the whole tree. */
  readonly #heirs = memoized((module: string | undefined) => {
    const heirs = new Map<string, State[]>();
    for (const use of this.#usesVia("use", "use_in")) {
      const { owner, via } = use;
      const giver = via === "use" ? use.module : owner?.module;
      if (!owner || (module && giver && giver !== module)) continue;
      for (const other of this.#named(use)) {
        if (via === "use") addTo(heirs, siteKey(other), owner);
        else addTo(heirs, siteKey(owner), other);
      }
    }
    return heirs;
  });

  #sourcesOf(state: State, ofAnyModule = false): { via: "use" | "extend" | "base"; from: State }[] {
    const { uses } = state.render;
    const own = uses.filter(({ owner, via }) => owner === state && (via === "use" || via === "extend"));
    const identities = once(() => new Set(identitiesOf(state, this.#tree)));
    const incoming = state.inExtend
      ? []
      : this.#reaching().filter(({ name }) => identities().has(identityOf(name)));
    return [
      ...own.flatMap((use) =>
        this.#named(use, ofAnyModule).map((from) => ({
          via: use.via === "use" ? ("use" as const) : ("base" as const),
          from,
        })),
      ),
      ...incoming.flatMap((use) =>
        use.owner && this.#named(use, ofAnyModule).includes(state)
          ? { via: use.via === "extend" ? ("extend" as const) : ("use" as const), from: use.owner }
          : [],
      ),
    ].filter(
      ({ via, from }) => from !== state && (via === "use" || ofAnyModule || from.module === state.module),
    );
  }

  /** A state of the same file is found without the rest of the tree. */
  #named(use: Use, ofAnyModule = false): readonly State[] {
    const wanted = identityOf(use.name);
    const own = use.render.states.filter(
      (state) =>
        !state.inExtend &&
        (ofAnyModule || !use.module || state.module === use.module) &&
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
  readonly #reaching = once(() => this.#usesVia("extend", "use_in"));

  #usesVia(...keywords: readonly string[]): Use[] {
    const paths = this.#tree.search(prefilter.key(...keywords));
    const renders = new Set(paths.flatMap((path) => this.#index.rendersOf(path)));
    return [...renders].flatMap(({ uses }) =>
      uses.filter(({ via, kind }) => kind === "state" && keywords.includes(via)),
    );
  }
}

/** The known names that an argument has in some branch, or only `wanted`. */
function namesOf({ key }: DataNode, wanted: string | undefined): string[] {
  const names = new Set(key?.texts.filter(isKnown).map(({ text }) => text));
  return [...names].filter((name) => wanted === undefined || name === wanted);
}

function given(node: DataNode, name: string, via: GivenArgument["via"], state: State): GivenArgument {
  const { path, start, end } = node;
  const isUnderNames =
    (via === "printed" || via === "data" || via === "alias") && !state.args().includes(node);
  return { path, start, end, name, via, node, state, isUnderNames };
}

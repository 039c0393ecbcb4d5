import {
  addTo,
  covers,
  groupBy,
  isRequisiteKeyword,
  isReverse,
  memoized,
  type NameValue,
  overlap,
  patternOf,
  type Render,
  type State,
  siteKey,
  type TreeIndex,
  type Use,
  widenGlob,
} from "salt-codemod/internal";
import type { Candidate, Objection } from "./candidates.ts";
import { isHiddenList } from "./hidden.ts";
import { conditionOf } from "./modules.ts";

/** Finds what would break if candidates vanished, and adds it to their objections. */
export class Consequences {
  /** For each candidate, those that name it and so must vanish with it. */
  readonly dependents = new Map<Candidate, Candidate[]>();
  readonly #index: TreeIndex;
  readonly #guards: ReadonlyMap<string, string>;
  readonly #candidates: ReadonlyMap<string, Candidate>;

  /** `guards` has the condition of each call that is guarded already, by `siteKey`. */
  constructor(index: TreeIndex, candidates: readonly Candidate[], guards: ReadonlyMap<string, string>) {
    this.#index = index;
    this.#guards = guards;
    this.#candidates = new Map(
      candidates.flatMap((candidate) => candidate.calls.map((call) => [siteKey(call), candidate])),
    );
    for (const candidate of candidates) {
      const states = candidate.calls.flatMap((call) => index.states.at(call));
      const found = [
        ...this.#installer(candidate, states),
        ...this.#own(states),
        ...states.flatMap((state) => this.#named(candidate, state)),
        ...states.flatMap((state) => this.#emptied(candidate, state)),
      ];
      const distinct = new Map(found.map((each) => [`${each.at.path} ${each.at.start}`, each]));
      candidate.objections.push(...distinct.values());
    }
  }

  readonly #usesByOwner = memoized(({ uses }: Render) => groupBy(uses, ({ owner }) => owner));

  #requisitesOf(state: State): Use[] {
    return (this.#usesByOwner(state.render).get(state) ?? []).filter(({ via }) => isRequisiteKeyword(via));
  }

  /** The packages that a render installs, with all that it includes. */
  readonly #packagesWith = memoized((render: Render): NameValue[] => {
    const included = [...this.#index.runs.below(render.path)].flatMap((path) =>
      this.#index.rendersOf(path).filter((each) => each.path === path),
    );
    return [...new Set([render, ...included])].flatMap(({ states }) => states.flatMap(packagesOf));
  });

  #installer({ needs }: Candidate, states: readonly State[]): Objection[] {
    const required = states
      .flatMap((state) => this.#requisitesOf(state))
      .flatMap(({ module, via, at }) => (module === "pkg" && !isReverse(via) ? at : []));
    const installed = [...new Set(states.map(({ render }) => render))].flatMap((render) =>
      this.#packagesWith(render),
    );
    const at = [...installed, ...required].find((name) => needs.packages.some((each) => name.canBe(each)));
    const message =
      "the same run installs its binary here, and a guard would skip it until the next run. " +
      "Have it `require` the package instead";
    return at ? [{ at, code: "installed-here", message }] : [];
  }

  /** A state of its own module cannot run without the binary anyway. */
  #own(states: readonly State[]): Objection[] {
    const modules = states.map(({ module }) => module);
    return states
      .flatMap((state) => this.#requisitesOf(state))
      .filter(({ via, module }) => isReverse(via) && !modules.includes(module))
      .map(({ via, at }) => ({
        at,
        code: "has-dependents",
        message: `its \`${via}\` would vanish with it, and ${at.source} would go on without it`,
      }));
  }

  #named(candidate: Candidate, state: State): Objection[] {
    const { certain, possible } = this.#index.usesOf(state);
    /** Where the ID stays, so does what a reference to it, or to another of its modules, names. */
    const namesWhatStays = ({ module, name }: Use): boolean =>
      !candidate.isWholeId &&
      (module === undefined
        ? state.id?.texts.some((id) => overlap(widenGlob(patternOf(name)), patternOf(id))) === true
        : module !== state.module);
    return [...possible.filter((use) => !isHiddenList(use)), ...certain]
      .filter(({ via }) => via === "extend" || isRequisiteKeyword(via))
      .filter((use) => !namesWhatStays(use) && !this.#goesWith(use, candidate))
      .map((use) => {
        const isCertain = certain.includes(use);
        return {
          at: use.at,
          code: "referenced",
          message: `this \`${use.via}\` ${isCertain ? "names" : "could name"} it, and would be left dangling`,
          isDoubt: !isCertain && use.module !== state.module,
        };
      });
  }

  #emptied(candidate: Candidate, { render, context }: State): Objection[] {
    if (render.entry.macro !== undefined) return [];
    const { certain, possible } = this.#index.loadersOf(render.path);
    const uses = [...possible, ...certain].filter(({ via }) => isRequisiteKeyword(via));
    const stays = (state: State): boolean =>
      !state.inExtend && !state.isDead && !this.#candidates.has(siteKey(state));
    if (
      uses.length === 0 ||
      covers(
        render.states.filter(stays).map((state) => state.context),
        context,
      )
    )
      return [];
    return uses
      .filter((use) => !this.#goesWith(use, candidate))
      .map((use) => ({
        at: use.at,
        code: "empty-sls",
        message: `this \`${use.via}\` names ${render.path}, which could be left with no state`,
        isDoubt: !certain.includes(use),
      }));
  }

  /** Whether the state that has a reference vanishes whenever the candidate does. */
  #goesWith(use: Use, candidate: Candidate): boolean {
    const from = use.owner ? siteKey(use.owner) : "";
    const owner = this.#candidates.get(from);
    if ((owner ? conditionOf(owner.needs) : this.#guards.get(from)) !== conditionOf(candidate.needs))
      return false;
    if (owner && owner !== candidate) addTo(this.dependents, candidate, owner);
    return true;
  }
}

function packagesOf(state: State): NameValue[] {
  if (state.isDead || (state.function !== "pkg.installed" && state.function !== "pkg.latest")) return [];
  const listed = [...state.args("pkgs"), ...state.args("sources")];
  if (listed.length === 0) return [...state.names, ...(state.id && state.isNamedById ? [state.id] : [])];
  return listed
    .flatMap(({ items }) => items)
    .flatMap(({ scalars, entries }) => [...scalars, ...entries.flatMap(({ key }) => key ?? [])]);
}

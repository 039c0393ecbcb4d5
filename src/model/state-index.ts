import { addTo, groupBy, once } from "../base/maps.ts";
import { firstIndex } from "../jinja/source.ts";
import { couldMatch, isGlob, overlap, widenGlob } from "../salt/globs.ts";
import { isForward, isReverse, matchesAll } from "../salt/requisites.ts";
import type { Answer } from "./answer.ts";
import { fingerprint } from "./fingerprint.ts";
import type { Render } from "./render.ts";
import type { Runs } from "./runs.ts";
import type { State } from "./states.ts";
import { isKnown, type PartialString, patternOf, type Site, saysSomething, siteKey } from "./text.ts";
import type { SaltTree } from "./tree.ts";
import type { Use } from "./uses.ts";

/** One of the things that a state is known by. */
interface Label {
  readonly state: State;
  readonly text: PartialString;
  readonly isId: boolean;
}

/** Equal for two texts that are the same in every render: known and equal, or worked out in the same way. */
export const identityOf = (text: PartialString): string =>
  isKnown(text) ? text.text : `\0${fingerprint([text])}`;

export function labelsOf(state: State): Label[] {
  const ids = state.id?.texts ?? [];
  const names = state.names.flatMap(({ texts }) => texts);
  return [
    ...ids.map((text) => ({ state, text, isId: true })),
    ...names.map((text) => ({ state, text, isId: false })),
  ];
}

/**
 * The identities of all that a reference could call a state, as it is rendered and as its file is applied.
 * For a label that is built from `sls`, it renders the whole tree.
 */
export const identitiesOf = (state: State, { index }: SaltTree): string[] =>
  labelsOf(state).flatMap(({ text }) => [identityOf(text), ...index.slsNames.respell(text, state.render)]);

/** `exclude`, `state.sls_id` and the keys of a return know nothing of names. */
const takesNames = ({ via }: Use): boolean => !["exclude", "invocation", "return"].includes(via);
export const isGlobUse = ({ via, name }: Use): boolean => isForward(via) && isGlob(name.text);

/** Whether a label that is known in part fits a use. One that is all Jinja could be anything, which says nothing. */
export const couldBeMeantBy = (state: State, { name }: Use): boolean =>
  labelsOf(state).some(
    ({ text }) => saysSomething(text) && overlap(widenGlob(patternOf(name)), patternOf(text)),
  );

/** With more states under one ID than this, a reference in a file that has one is not compared with the rest. */
const MANY = 32;

/** The states of a tree by ID and by name, and what each reference to a state means. */
export class StateIndex {
  readonly renders: readonly Render[];
  readonly #tree: SaltTree;
  readonly #runs: () => Runs;
  readonly #labels = new Map<string, Label[]>();
  readonly #open: Label[] = [];
  readonly #uses = new Map<string, Use[]>();
  /** The globs, and the references that are known only in part. */
  readonly looseUses: Use[] = [];
  readonly #answers = new Map<Use, Answer<State>>();

  constructor(tree: SaltTree, renders: readonly Render[], runs: () => Runs) {
    this.renders = renders;
    this.#tree = tree;
    this.#runs = runs;
    for (const render of renders) {
      for (const label of render.states.flatMap(labelsOf)) {
        addTo(this.#labels, identityOf(label.text), label);
        if (!isKnown(label.text)) this.#open.push(label);
      }
      for (const use of render.uses.filter(({ kind }) => kind === "state")) {
        addTo(this.#uses, identityOf(use.name), use);
        if (!isKnown(use.name) || isGlobUse(use)) this.looseUses.push(use);
      }
    }
  }

  /** The states that have this ID in some branch, those under `extend` too. */
  withId(id: string): State[] {
    return [...new Set(this.#labels.get(id)?.flatMap(({ state, isId }) => (isId ? state : [])))];
  }

  withName(name: string): State[] {
    return [...new Set(this.#labels.get(name)?.flatMap(({ state, isId }) => (isId ? [] : state)))];
  }

  /** Salt turns `watch_in` into a `watch` on its owner's ID, and that also finds the states which have this as a name. */
  alsoOrderedBy({ via, owner, render }: Use): State[] {
    const id = isReverse(via) && via !== "use_in" ? owner?.id : undefined;
    return (id?.known === undefined ? [] : this.withName(id.known)).filter(
      (state) =>
        !state.isDead &&
        state.module === owner?.module &&
        state.id?.known !== id?.known &&
        this.#runs().together(render.path, state.render.path),
    );
  }

  /** The states whose ID is known only in part, and could be this. */
  couldHaveId(id: string): { state: State; text: PartialString }[] {
    return this.#open.filter(({ text, isId }) => isId && overlap(patternOf(text), [id]));
  }

  /** The states that have a text as their ID or name, and those that could have. */
  labelled(text: PartialString): Answer<State> {
    const statesOf = (labels: readonly Label[]): State[] => [...new Set(labels.map(({ state }) => state))];
    const certain = statesOf(this.#labels.get(identityOf(text)) ?? []);
    const others = (): Label[] => (isKnown(text) ? this.#open : [...this.#labels.values()].flat());
    return {
      certain,
      get possible() {
        const fitting = others().filter((label) => overlap(patternOf(text), patternOf(label.text)));
        return statesOf(fitting).filter((state) => !certain.includes(state));
      },
      complete: isKnown(text),
    };
  }

  /** The states that a call prints. In the whole tree's index, a macro that nothing calls has some too. */
  at(call: Pick<Site, "path" | "start">): readonly State[] {
    return this.#bySite().get(siteKey(call)) ?? [];
  }

  readonly #bySite = once(() =>
    groupBy(
      this.renders.flatMap(({ states }) => states),
      siteKey,
    ),
  );

  /** The references to states that are made in one way, such as by `use`. */
  usesVia(via: string): readonly Use[] {
    return this.#byVia().get(via) ?? [];
  }

  readonly #byVia = once(() => groupBy([...this.#uses.values()].flat(), ({ via }) => via));

  /** The references that have exactly this text in some branch, whatever they mean by it. */
  usesSpelling(text: string): readonly Use[] {
    return this.#uses.get(text) ?? [];
  }

  readonly #sorted = once(() => [...this.#labels.keys()].filter((key) => !key.startsWith("\0")).sort());

  #fitting(use: Use): readonly Label[] {
    if (!isGlobUse(use) || !isKnown(use.name)) return this.#labels.get(identityOf(use.name)) ?? [];
    const { text: glob } = use.name;
    const head = glob.split(/[*?[]/)[0] ?? "";
    const keys = this.#sorted();
    return keys
      .slice(
        firstIndex(keys, (key) => key >= head),
        firstIndex(keys, (key) => key >= `${head}\uffff`),
      )
      .flatMap((key) => (couldMatch([glob], key) ? (this.#labels.get(key) ?? []) : []));
  }

  /** Whether Salt would take a label for what a use says, were their texts equal. */
  #admits(use: Use, { state, isId }: Label): boolean {
    if (use.via === "extend" && (state.inExtend || isId)) return !state.inExtend;
    return (
      (isId || takesNames(use)) &&
      (!use.module || !state.module || state.module === use.module) &&
      (!state.inExtend || !isId || state.function !== undefined)
    );
  }

  definitionsOf(use: Use): Answer<State> {
    const known = this.#answers.get(use);
    if (known) return known;
    const certain = [...new Set(this.#meant(use).map(({ state }) => state))];
    const others = (): State[] => {
      const pattern = isGlobUse(use) ? widenGlob(patternOf(use.name)) : patternOf(use.name);
      const labels = isKnown(use.name) ? this.#open : [...this.#labels.values()].flat();
      const fitting = labels.filter(
        (label) => this.#admits(use, label) && overlap(pattern, patternOf(label.text)),
      );
      const states = new Set([...fitting.map(({ state }) => state), ...this.respeltFor(use)]);
      return [...states].filter((state) => !certain.includes(state));
    };
    const possible = once(others);
    const answer = {
      certain,
      get possible() {
        return possible();
      },
      complete: isKnown(use.name),
    };
    this.#answers.set(use, answer);
    return answer;
  }

  /** The states that a use names by an `sls` that is not the dotted name. */
  respeltFor(use: Use): State[] {
    const labels = /\/|\.init/.test(use.name.text) ? this.#respelt().get(use.name.text) : undefined;
    return labels?.flatMap((label) => (this.#admits(use, label) ? label.state : [])) ?? [];
  }

  readonly #respelt = once(() => {
    const respelt = new Map<string, Label[]>();
    for (const label of [...this.#labels.values()].flat())
      for (const text of this.#tree.index.slsNames.respell(label.text, label.state.render))
        addTo(respelt, text, label);
    return respelt;
  });

  /** An ID need only be unique in one run, so the nearest of several is meant. */
  #meant(use: Use): Label[] {
    const { render } = use;
    const fitting = this.#fitting(use);
    const own =
      fitting.length > MANY && !isGlobUse(use)
        ? (this.#ownLabels(render).get(identityOf(use.name)) ?? [])
        : [];
    const labels = (own.length > 0 ? own : fitting).filter((label) => this.#admits(use, label));
    if (labels.length < 2 && !isGlobUse(use)) return labels;
    const runs = this.#runs();
    const root = this.#tree.stateRootOf(render.path);
    const isTogether = ({ state }: Label): boolean =>
      state.render === render || runs.together(render.path, state.render.path);
    if (isGlobUse(use)) return labels.filter(isTogether);
    const circles = [
      ({ state }: Label) => state.render === render,
      ({ state }: Label) => runs.includes(render.path, state.render.path),
      isTogether,
      ({ state }: Label) => this.#tree.stateRootOf(state.render.path) === root,
      () => true,
    ];
    const circleOf = (some: readonly Label[]): number => circles.findIndex((circle) => some.some(circle));
    const within = (some: readonly Label[], circle: number): Label[] =>
      some.filter(circles[circle] ?? (() => false));
    const [ids, names] = [labels.filter(({ isId }) => isId), labels.filter(({ isId }) => !isId)];
    const [byId, byName] = [circleOf(ids), circleOf(names)];
    const isNear = (circle: number): boolean => circle >= 0 && circle <= circles.indexOf(isTogether);
    if (!isNear(byId) && isNear(byName)) return names.filter(isTogether);
    if (byId < 0) return within(names, byName);
    // The module that an `extend` adds is under the same ID.
    const added = ids.filter((label) => label.state.inExtend && isTogether(label));
    return [
      ...within(ids, Math.max(byId, circleOf(ids.filter(({ state }) => !state.inExtend)))),
      ...added,
      ...(matchesAll(use.via) ? names.filter(isTogether) : []),
    ];
  }

  readonly #own = new Map<Render, Map<string, Label[]>>();

  #ownLabels(render: Render): Map<string, Label[]> {
    let own = this.#own.get(render);
    if (own) return own;
    own = new Map();
    for (const label of render.states.flatMap(labelsOf)) addTo(own, identityOf(label.text), label);
    this.#own.set(render, own);
    return own;
  }

  /** A use is only possible if it certainly means nothing else. */
  usesOf(state: State): Answer<Use> {
    const labels = labelsOf(state);
    const exact = labels.flatMap(({ text }) => this.#uses.get(identityOf(text)) ?? []);
    const fits = (use: Use): boolean => {
      const pattern = isGlobUse(use) ? widenGlob(patternOf(use.name)) : patternOf(use.name);
      return labels.some((label) => this.#admits(use, label) && overlap(pattern, patternOf(label.text)));
    };
    const certain = [
      ...new Set([...exact, ...this.looseUses.filter((use) => isGlobUse(use) && fits(use))]),
    ].filter((use) => this.definitionsOf(use).certain.includes(state));
    const possible = once(() => {
      const candidates = labels.every(({ text }) => isKnown(text))
        ? this.looseUses
        : [...this.#uses.values()].flat();
      const isUnsettled = (use: Use): boolean =>
        isGlobUse(use) ? !certain.includes(use) : this.definitionsOf(use).certain.length === 0;
      return candidates.filter((use) => fits(use) && isUnsettled(use));
    });
    return {
      certain,
      get possible() {
        return possible();
      },
      complete: true,
    };
  }
}

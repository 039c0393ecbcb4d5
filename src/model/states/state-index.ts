import { groupBy, memoized, once } from "../../base/maps.ts";
import { type Queries, UNCACHED } from "../../base/queries.ts";
import { firstIndex } from "../../jinja/source.ts";
import { couldMatch, GAP, isGlob, overlap, widenGlob } from "../../salt/globs.ts";
import type { Pattern } from "../../salt/intent.ts";
import { isForward, isReverse, matchesAll } from "../../salt/requisites.ts";
import type { Answer } from "../answer.ts";
import type { Use } from "../references/uses.ts";
import type { Render } from "../render/render.ts";
import type { Runs } from "../runs/runs.ts";
import { rowsOf, type Table, type Tables } from "../tables.ts";
import type { SaltTree } from "../tree/tree.ts";
import { fingerprint } from "../values/fingerprint.ts";
import { isKnown, type PartialString, patternOf, type Site, saysSomething, siteKey } from "../values/text.ts";
import type { State } from "./states.ts";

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

const patternOfUse = (use: Use): Pattern =>
  isGlobUse(use) ? widenGlob(patternOf(use.name)) : patternOf(use.name);

/** With more states under one ID than this, a reference in a file that has one is not compared with the rest. */
const MANY = 32;

/** The states of a tree by ID and by name, and what each reference to a state means. */
export class StateIndex {
  readonly #tree: SaltTree;
  readonly #runs: Runs;
  /** By identity. */
  readonly #labels: Table<Label>;
  /** Those that are known only in part, by their text. */
  readonly #open: Table<Label>;
  /** By the text that they have where `sls` is not the dotted name. */
  readonly #respelt: Table<Label>;
  readonly #bySite: Table<State>;
  /** By identity. */
  readonly #uses: Table<Use>;
  readonly #looseUses: Table<Use>;
  readonly #byVia: Table<Use>;
  readonly #exclusions: Table<Use>;
  /** Each `extend` and `use_in`, by its text. */
  readonly #amendments: Table<Use>;
  /** The known labels that a glob matches. */
  readonly #matching: (glob: string) => readonly string[];
  /** The texts in `#open`, and in `#amendments`, that could be the same as a text with gaps. */
  readonly #openLike: (text: string) => readonly string[];
  readonly #amendmentsLike: (text: string) => readonly string[];

  constructor(tree: SaltTree, table: Tables, runs: Runs, queries: Queries = UNCACHED) {
    const labels = (name: string, keysOf: (label: Label) => readonly string[]): Table<Label> =>
      table(name, ({ states }, add) => {
        for (const label of states.flatMap(labelsOf)) for (const key of keysOf(label)) add(key, label);
      });
    const uses = (name: string, keyOf: (use: Use) => string | undefined): Table<Use> =>
      table(name, (render, add) => {
        for (const use of render.uses) {
          const key = use.kind === "state" ? keyOf(use) : undefined;
          if (key !== undefined) add(key, use);
        }
      });
    const like = (name: string, rows: Table<unknown>): ((text: string) => string[]) => {
      const patterns = once(() => [...rows.keys()].map((text) => ({ text, pattern: patternOf({ text }) })));
      return queries.define(name, (text) => {
        const wanted = patternOf({ text });
        return patterns().flatMap((each) => (overlap(wanted, each.pattern) ? each.text : []));
      });
    };
    this.#tree = tree;
    this.#runs = runs;
    this.#labels = labels("labels", ({ text }) => [identityOf(text)]);
    this.#open = labels("open labels", ({ text }) => (isKnown(text) ? [] : [text.text]));
    this.#respelt = labels("respelt labels", ({ text, state }) =>
      tree.index.slsNames.respell(text, state.render),
    );
    this.#bySite = table("states by site", ({ states }, add) => {
      for (const state of states) add(siteKey(state), state);
    });
    this.#uses = uses("uses", ({ name }) => identityOf(name));
    this.#looseUses = uses("loose uses", (use) => (!isKnown(use.name) || isGlobUse(use) ? "" : undefined));
    this.#byVia = uses("uses by way", ({ via }) => via);
    this.#amendments = uses("amendments", ({ via, name }) =>
      via === "extend" || via === "use_in" ? name.text : undefined,
    );
    this.#exclusions = table("exclusions", (render, add) => {
      for (const use of render.uses) if (use.via === "exclude" && !use.isDead) add("", use);
    });
    this.#openLike = like("open labels like", this.#open);
    this.#amendmentsLike = like("amendments like", this.#amendments);
    const sorted = once(() => [...this.#labels.keys()].filter((key) => !key.startsWith("\0")).sort());
    this.#matching = queries.define("labels matching", (glob) => {
      const head = glob.split(/[*?[]/)[0] ?? "";
      const keys = sorted();
      return keys
        .slice(
          firstIndex(keys, (key) => key >= head),
          firstIndex(keys, (key) => key >= `${head}\uffff`),
        )
        .filter((key) => couldMatch([glob], key));
    });
  }

  get all(): State[] {
    return rowsOf(this.#bySite);
  }

  get knownIds(): string[] {
    return [...new Set(this.all.flatMap(({ id }) => id?.known ?? []))];
  }

  /** The globs, and the references that are known only in part. */
  get looseUses(): readonly Use[] {
    return this.#looseUses.get("");
  }

  /** What each `exclude` names: a state, or an SLS. */
  get exclusions(): readonly Use[] {
    return this.#exclusions.get("");
  }

  /** The labels that fit a pattern, and are not surely the same. Against a known text, those are the ones with gaps. */
  #couldBe(pattern: Pattern, isKnownText: boolean): Label[] {
    return isKnownText
      ? this.#openLike(pattern.join(GAP)).flatMap((text) => this.#open.get(text))
      : rowsOf(this.#labels).filter(({ text }) => overlap(pattern, patternOf(text)));
  }

  /** The states that have this ID in some branch, those under `extend` too. */
  withId(id: string): State[] {
    return [...new Set(this.#labels.get(id).flatMap(({ state, isId }) => (isId ? state : [])))];
  }

  withName(name: string): State[] {
    return [...new Set(this.#labels.get(name).flatMap(({ state, isId }) => (isId ? [] : state)))];
  }

  /** Salt turns `watch_in` into a `watch` on its owner's ID, and that also finds the states which have this as a name. */
  alsoOrderedBy({ via, owner, render }: Use): State[] {
    const id = isReverse(via) && via !== "use_in" ? owner?.id : undefined;
    return (id?.known === undefined ? [] : this.withName(id.known)).filter(
      (state) =>
        !state.isDead &&
        state.module === owner?.module &&
        state.id?.known !== id?.known &&
        this.#runs.together(render.path, state.render.path),
    );
  }

  /** The states whose ID is known only in part, and could be this. */
  couldHaveId(id: string): { state: State; text: PartialString }[] {
    return this.#couldBe([id], true).filter(({ isId }) => isId);
  }

  /** The states that have a text as their ID or name, and those that could have. */
  labelled(text: PartialString): Answer<State> {
    const statesOf = (labels: readonly Label[]): State[] => [...new Set(labels.map(({ state }) => state))];
    const certain = statesOf(this.#labels.get(identityOf(text)));
    const others = (): Label[] => this.#couldBe(patternOf(text), isKnown(text));
    return {
      certain,
      get possible() {
        return statesOf(others()).filter((state) => !certain.includes(state));
      },
      complete: isKnown(text),
    };
  }

  /** The states that a call prints. In the whole tree's index, a macro that nothing calls has some too. */
  at(call: Pick<Site, "path" | "start">): readonly State[] {
    return this.#bySite.get(siteKey(call));
  }

  /** The references to states that are made in one way, such as by `use`. */
  usesVia(via: string): readonly Use[] {
    return this.#byVia.get(via);
  }

  /** Each `extend` and `use_in` that could name a state, in any run. */
  amending(state: State): Use[] {
    return labelsOf(state)
      .flatMap(({ text }) => this.#amendmentsLike(text.text))
      .flatMap((text) => this.#amendments.get(text))
      .filter(({ module, owner }) => owner !== state && (!module || module === state.module));
  }

  /** The references that have exactly this text in some branch, whatever they mean by it. */
  usesSpelling(text: string): readonly Use[] {
    return this.#uses.get(text);
  }

  #fitting(use: Use): readonly Label[] {
    return isGlobUse(use) && isKnown(use.name)
      ? this.#matching(use.name.text).flatMap((key) => this.#labels.get(key))
      : this.#labels.get(identityOf(use.name));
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

  readonly definitionsOf = memoized((use: Use): Answer<State> => {
    const certain = [...new Set(this.#meant(use).map(({ state }) => state))];
    const possible = (): State[] => this.#possibleFor(use);
    return {
      certain,
      get possible() {
        return possible();
      },
      complete: isKnown(use.name),
    };
  });

  readonly #possibleFor = memoized((use: Use): State[] => {
    const { certain } = this.definitionsOf(use);
    const fitting = this.#couldBe(patternOfUse(use), isKnown(use.name)).filter((label) =>
      this.#admits(use, label),
    );
    const states = new Set([...fitting.map(({ state }) => state), ...this.respeltFor(use)]);
    return [...states].filter((state) => !certain.includes(state));
  });

  /** Whether a state has an ID or a name that is known only in part, and that a use could mean. */
  couldMean(use: Use, state: State): boolean {
    const pattern = patternOfUse(use);
    const fits = (label: Label): boolean =>
      !isKnown(label.text) && this.#admits(use, label) && overlap(pattern, patternOf(label.text));
    return labelsOf(state).some(fits);
  }

  /** The states of which `couldMean` holds by more than a label that is all Jinja, and so could be anything. */
  resembling(use: Use): State[] {
    return this.#openLike(patternOfUse(use).join(GAP))
      .flatMap((text) => (saysSomething({ text }) ? this.#open.get(text) : []))
      .flatMap((label) => (this.#admits(use, label) ? label.state : []));
  }

  /** The states that a use names by an `sls` that is not the dotted name. */
  respeltFor(use: Use): State[] {
    const labels = /\/|\.init/.test(use.name.text) ? this.#respelt.get(use.name.text) : [];
    return labels.flatMap((label) => (this.#admits(use, label) ? label.state : []));
  }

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
    const runs = this.#runs;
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

  readonly #ownLabels = memoized(({ states }: Render) =>
    groupBy(states.flatMap(labelsOf), ({ text }) => identityOf(text)),
  );

  /** A use is only possible if it certainly means nothing else. */
  usesOf(state: State): Answer<Use> {
    const labels = labelsOf(state);
    const exact = labels.flatMap(({ text }) => this.#uses.get(identityOf(text)));
    const fits = (use: Use): boolean => {
      const pattern = patternOfUse(use);
      return labels.some((label) => this.#admits(use, label) && overlap(pattern, patternOf(label.text)));
    };
    const certain = [
      ...new Set([...exact, ...this.looseUses.filter((use) => isGlobUse(use) && fits(use))]),
    ].filter((use) => this.definitionsOf(use).certain.includes(state));
    const possible = once(() => {
      const candidates = labels.every(({ text }) => isKnown(text)) ? this.looseUses : rowsOf(this.#uses);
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

import { stronglyConnected } from "../../base/graphs.ts";
import { closure, groupBy, memoized, once } from "../../base/maps.ts";
import { canCoexist } from "../../document/logic.ts";
import { isPrereq, orderOf } from "../../salt/requisites.ts";
import type { Use } from "../references/uses.ts";
import type { Render } from "../render/render.ts";
import type { State } from "../states/states.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown } from "../values/text.ts";

/** A state's run, or the trial run of it that a `prereq` needs. */
interface Execution {
  readonly state: State;
  readonly isTrial: boolean;
}

const positions = new WeakMap<Render, ReadonlyMap<State, number>>();

/** The same for a step in every run that reads the same files. */
export function nameOf({ state, isTrial }: Execution): string {
  const { render } = state;
  const known = positions.get(render) ?? new Map(render.states.map((each, index) => [each, index]));
  positions.set(render, known);
  return `${render.path}:${known.get(state)}${isTrial ? "?" : ""}`;
}

/** One step that a requisite makes wait for another. */
export interface Wait {
  readonly waiting: Execution;
  readonly awaited: Execution;
  readonly use: Use;
  /** The state that the requisite names. */
  readonly target: State;
  /** On 3008 a requisite on an SLS covers what that includes too. */
  readonly isByInclude: boolean;
}

export const isDeclared = ({ inExtend, isDead, id }: State): boolean =>
  !inExtend && !isDead && id !== undefined;

/** Whether one run can have both. */
export function meet({ index }: SaltTree, a: State, b: State): boolean {
  return a.render === b.render
    ? canCoexist(a.context, b.context, a.idContext, b.idContext)
    : index.runs.together(a.render.path, b.render.path);
}

/** The states that one under `extend` adds to. */
export function extendedBy({ index }: SaltTree, state: State): State[] {
  return state.render.uses
    .filter(({ owner, via }) => owner === state && via === "extend")
    .flatMap((use) => index.definitionsOf(use).certain)
    .filter(({ module }) => module === state.module);
}

/** Which states wait for which. */
export class RunOrder {
  readonly #tree: SaltTree;
  readonly #run = memoized((state: State): Execution => ({ state, isTrial: false }));
  readonly #trial = memoized((state: State): Execution => ({ state, isTrial: true }));
  readonly #waits: () => ReadonlyMap<Execution, readonly Wait[]>;

  /** It has the waits that `accept` takes, of the requisites among `uses`. */
  constructor(tree: SaltTree, uses: () => readonly Use[], accept: (wait: Wait) => boolean = () => true) {
    this.#tree = tree;
    this.#waits = once(() =>
      groupBy(
        uses().flatMap((use) => this.waitsOf(use).filter(accept)),
        ({ waiting }) => waiting,
      ),
    );
  }

  /** The steps that wait for some other. */
  steps(): Iterable<Execution> {
    return this.#waits().keys();
  }

  waitsFrom(step: Execution): readonly Wait[] {
    return this.#waits().get(step) ?? [];
  }

  waitsOf(use: Use): Wait[] {
    const { owner, via, isDead } = use;
    const order = orderOf(via);
    if (!owner || !order || isDead || !isKnown(use.name)) return [];
    const { index } = this.#tree;
    const owners = owner.inExtend ? extendedBy(this.#tree, owner) : [owner];
    const named = use.kind === "sls" ? index.filesOf(use).certain : [];
    const targets =
      use.kind === "sls"
        ? named
            .flatMap((path) => [...index.runs.below(path)])
            .flatMap((path) => (index.isRead(path) ? index.loads.renderer.of(path).states : []))
        : [...index.definitionsOf(use).certain, ...index.states.respeltFor(use)];
    const [run, trial] = [this.#run, this.#trial];
    return owners.flatMap((own) =>
      targets.flatMap((target) => {
        if (target.isDead || target.inExtend || (target !== own && !meet(this.#tree, own, target))) return [];
        const [later, earlier] = order === "after" ? [own, target] : [target, own];
        const isByInclude = use.kind === "sls" && !named.includes(target.render.path);
        const wait = (waiting: Execution, awaited: Execution): Wait => ({
          waiting,
          awaited,
          use,
          target,
          isByInclude,
        });
        // A state with a `prereq` runs before its target, but after a trial of it, which waits for all that the target does.
        return isPrereq(via)
          ? [
              wait(run(later), run(earlier)),
              wait(run(earlier), trial(later)),
              wait(trial(earlier), trial(later)),
            ]
          : [wait(run(later), run(earlier)), wait(trial(later), run(earlier))];
      }),
    );
  }

  /** The waits that are part of some cycle, for each set of executions that all wait for each other. */
  cyclicWaits(): Wait[][] {
    return stronglyConnected(this.steps(), (step) =>
      this.waitsFrom(step).map(({ awaited }) => awaited),
    ).flatMap((component) => {
      const inside = new Set(component);
      const waits = component.flatMap((step) =>
        this.waitsFrom(step).filter(({ awaited }) => inside.has(awaited)),
      );
      return waits.length > 0 ? [waits] : [];
    });
  }

  /** The shortest cycle that starts with a wait, through only the steps in `within` if that is given. */
  cycleThrough(first: Wait, within?: ReadonlySet<Execution>): Wait[] | undefined {
    const cameBy = new Map([[first.awaited, first]]);
    for (const step of cameBy.keys()) {
      if (cameBy.has(first.waiting)) break;
      for (const wait of this.waitsFrom(step))
        if (!cameBy.has(wait.awaited) && (within?.has(wait.awaited) ?? true)) cameBy.set(wait.awaited, wait);
    }
    const last = cameBy.get(first.waiting);
    return (
      last &&
      [...closure([last], (wait) => (wait === first ? [] : [cameBy.get(wait.waiting) as Wait]))].reverse()
    );
  }
}

const MOST_AT_EACH_END = 6;

/** `pkg: a -> file: b -> pkg: a`. */
export function describeCycle(cycle: readonly Wait[]): string {
  const names = [...cycle, ...cycle.slice(0, 1)].map(
    ({
      waiting: {
        state: { module, id },
      },
    }) => `${module}: ${id?.known ?? id?.source}`,
  );
  const left = names.length - 2 * MOST_AT_EACH_END;
  if (left > 1) names.splice(MOST_AT_EACH_END, left, `${left} more`);
  return names.join(" -> ");
}

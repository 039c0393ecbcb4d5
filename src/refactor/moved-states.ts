import { memoized } from "../base/maps.ts";
import type { Use } from "../model/references/uses.ts";
import type { Render } from "../model/render/render.ts";
import type { State } from "../model/states/states.ts";
import type { Snapshots } from "./proof/snapshots.ts";

const senseOf = ({ via, module, name }: Use): string => `${via} ${module} ${name.text}`;

/** Knows the states that go from one file to another, which no splice leads back to where they were. */
export class MovedStates {
  readonly #snapshots: Snapshots;
  /** From each file that gains states to the one that had them. */
  readonly #origins = new Map<string, string>();
  readonly #sources: ReadonlySet<string>;

  constructor(snapshots: Snapshots) {
    this.#snapshots = snapshots;
    // One change may edit every file.
    const changes = new Set(
      snapshots.edits.flatMap(({ changes = [] }) => changes.map(({ change }) => change)),
    );
    const edits = [...changes].flatMap((change) => change.edits);
    for (const intent of new Set(edits.flatMap(({ intents = [] }) => intents)))
      if (intent.kind === "move-state") this.#origins.set(intent.paths[1], intent.paths[0]);
    this.#sources = new Set(this.#origins.values());
  }

  /** What a state of either file is known by, on both sides of the move. */
  keyOf({ render: { path }, id, module }: State): string | undefined {
    const origin = this.#sources.has(path) ? path : this.#origins.get(path);
    return origin && `${origin} ${id?.known ?? id?.source} ${module}`;
  }

  /** Whether a state of the new tree is one that was moved. */
  hasArrived(state: State): boolean {
    return this.#origins.has(state.path) && this.#snapshots.isWritten(state);
  }

  /** Whether a reference came along with its state. An import is not taken on trust, since it depends on its file. */
  cameAlong(use: Use): boolean {
    const origin = this.#origins.get(use.render.path);
    if (origin === undefined || use.via === "load") return false;
    return this.#sensesIn(this.#snapshots.before.index.loads.renderer.of(origin)).has(senseOf(use));
  }

  readonly #sensesIn = memoized(({ uses }: Render) => new Set(uses.map(senseOf)));
}

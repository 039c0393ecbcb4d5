import type { Intent } from "../salt/intent.ts";
import type { Claims, StateIntent } from "./claims.ts";
import type { UnitPair } from "./compare-trees.ts";
import type { Verification } from "./report.ts";

const UNREAD = "Salt does not read it while it compiles for this minion";

/** Several edits of one call are one changed state. */
function stateOf(intent: StateIntent): string {
  const called =
    intent.kind === "arguments" ? intent.function : intent.kind === "function" ? intent.from : intent.module;
  return JSON.stringify([intent.id, called?.split(".")[0]]);
}

/** How much of a change Salt saw, over all profiles. */
export class Reach {
  readonly #changed: ReadonlySet<string>;
  readonly #compiled = new Set<string>();
  readonly #failed = new Map<string, string>();
  readonly #states = new Set<string>();

  constructor(changed: readonly string[]) {
    this.#changed = new Set(changed);
  }

  /** Notes files that Salt read. With an `error`, it could not compile them before the change. */
  addFiles(paths: readonly string[], error: string | undefined): void {
    for (const path of paths) {
      if (error === undefined) this.#compiled.add(path);
      else if (this.#changed.has(path) && !this.#failed.has(path)) this.#failed.set(path, error);
    }
  }

  addUnits([before, after]: UnitPair, claims: Claims, error: string | undefined): void {
    const units = [before, after].filter((unit) => unit !== undefined);
    const paths = units.flatMap((unit) => [unit.path, ...unit.paths]);
    const touched = paths.some((path) => this.#changed.has(path));
    // A file that another root shadows is never read. Nor is anything recorded of a render that hung.
    const read = units.flatMap((unit) => (unit.error ? [unit.path, ...unit.paths] : unit.paths));
    this.addFiles(read, error);
    if (!touched) return;
    if (error !== undefined) this.#failed.set((after ?? before)?.path ?? "", error);
    else
      for (const state of units.flatMap((unit) => unit.states))
        for (const intent of claims.on(state)) this.#states.add(stateOf(intent));
  }

  summary(intents?: readonly Intent[]): Pick<Verification, "notVerified" | "changedFiles" | "changedStates"> {
    const unseen = [...new Set([...this.#changed, ...this.#failed.keys()])].filter(
      (path) => !this.#compiled.has(path),
    );
    const named = intents && new Set(intents.flatMap((intent) => ("id" in intent ? stateOf(intent) : [])));
    return {
      notVerified: unseen.sort().map((path) => ({ path, reason: this.#failed.get(path) ?? UNREAD })),
      changedFiles: {
        compiled: [...this.#changed].filter((path) => this.#compiled.has(path)).length,
        total: this.#changed.size,
      },
      ...(named && { changedStates: { compiled: this.#states.size, total: named.size } }),
    };
  }
}

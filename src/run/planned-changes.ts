import { addTo } from "../base/maps.ts";
import type { Change } from "../transform/transform.ts";
import type { Overlay } from "./overlay.ts";
import type { PlannedChange, PlannedFile } from "./plan.ts";

/** Records which files each change of a run touches, across the moves of later steps. */
export class ChangeLog {
  readonly #changes: { step: number; origins: string[]; key: string | undefined; needs: string[] }[] = [];

  /** Call it before the changes are applied to `overlay`. */
  add(step: number, changes: readonly Change[], overlay: Overlay): void {
    for (const { edits, key, needs = [] } of changes) {
      const paths = edits.flatMap(({ path, operation }) => [
        overlay.originOf(path) ?? path,
        ...(operation.kind === "move" ? [operation.to] : []),
      ]);
      const inStep = (name: string): string => `${step} ${name}`;
      this.#changes.push({ step, origins: paths, key: key && inStep(key), needs: needs.map(inStep) });
    }
  }

  /** `files` are the net result of the run. */
  planned(files: readonly PlannedFile[]): PlannedChange[] {
    const destinations = new Map<string, string[]>();
    for (const { from, path } of files) if (from) addTo(destinations, from, path);
    const indexOf = new Map(this.#changes.map(({ key }, index) => [key, index]));
    return this.#changes.map(({ step, origins, needs }) => ({
      step,
      paths: [...new Set(origins.flatMap((path) => [path, ...(destinations.get(path) ?? [])]))],
      needs: needs.flatMap((key) => indexOf.get(key) ?? []),
    }));
  }
}

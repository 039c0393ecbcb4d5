import type { Modules } from "./modules.ts";
import type { FileSummary, Outline } from "./summary.ts";
import type { PartialString } from "./text.ts";
import type { PillarLookup, Value } from "./value.ts";

/** What a render needs of the tree. */
export interface Sources {
  /** Absent for a file that is broken. */
  summary(path: string): FileSummary | undefined;
  /** The YAML of the body that starts at an offset. */
  outline(file: FileSummary, start: number): Outline;
  /** The files that a path from the root may mean. */
  files(name: PartialString): readonly string[];
  locationOf(path: string): string | undefined;
  /** The variables that Salt gives the entry, if it were at `location`. */
  globals(location: string | undefined): (name: string) => Value | undefined;
  readonly pillar: PillarLookup;
  /** The imports of renders like this one. */
  readonly modules: Modules;
}

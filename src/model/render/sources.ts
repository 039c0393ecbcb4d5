import type { FileSummary, YamlOutline } from "../tree/summary.ts";
import type { PartialString } from "../values/text.ts";
import type { PillarLookup, Value } from "../values/value.ts";
import type { Modules } from "./modules.ts";

/** What a render needs of the tree. */
export interface Sources {
  /** Absent for a file that is broken. */
  summary(path: string): FileSummary | undefined;
  /** The YAML of the body that starts at an offset. */
  outline(file: FileSummary, start: number): YamlOutline;
  /** The files that a path from the root may mean. */
  files(name: PartialString): readonly string[];
  locationOf(path: string): string | undefined;
  /** The variables that Salt gives the entry, if it were at `location`. */
  globals(location: string | undefined): (name: string) => Value | undefined;
  readonly pillar: PillarLookup;
  readonly isForChecking: boolean;
  /** The imports of renders like this one. */
  readonly modules: Modules;
}

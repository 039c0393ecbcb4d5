import type { Site } from "../../model/values/text.ts";

/** Something that is wrong with a tree after a change, and was not before. Places are in the old tree. */
export interface Problem {
  readonly at: Pick<Site, "path" | "start">;
  /** The other places that are concerned. An edit near one of them, or near `at`, is to blame. */
  readonly related: readonly Pick<Site, "path" | "start">[];
  readonly code: string;
  /** A clause about the tree as it would be. */
  readonly reason: string;
  /** Problems with one subject, such as a requisite that was added in many places, are told once. */
  readonly subject?: string;
  /** Something outside the tree may well make it right. */
  readonly isDoubt?: boolean;
}

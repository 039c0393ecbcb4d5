import type { SaltDocument, State } from "salt-codemod/internal";

/** Some states on their way from one SLS to another. */
export interface Move {
  readonly from: SaltDocument;
  /** The SLS name that they get, and its file. */
  readonly name: string;
  readonly path: string;
  /** Absent if that file is new. */
  readonly to: SaltDocument | undefined;
  readonly moved: readonly State[];
  /** The states that stay, and those that the other file has. Neither has an `extend`. */
  readonly staying: readonly State[];
  readonly present: readonly State[];
  /** Whether the other file includes this one, so that no `include` can keep them applied with it. */
  readonly isUpward: boolean;
}

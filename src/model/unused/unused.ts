import type { Site } from "../values/text.ts";

export const UNUSED_KINDS = ["sls", "file", "key", "macro", "variable", "import"] as const;
export type UnusedKind = (typeof UNUSED_KINDS)[number];

/** A definition that nothing in the tree surely reaches. */
export interface Unused extends Site {
  readonly kind: UnusedKind;
  readonly name: string;
  /** Why it may be reached all the same. It is absent where the model is sure. */
  readonly doubt?: string;
}

import type { Site } from "../text.ts";

export type UnusedKind = "sls" | "file" | "key" | "macro" | "variable" | "import";

/** A definition that nothing in the tree surely reaches. */
export interface Unused extends Site {
  readonly kind: UnusedKind;
  readonly name: string;
  /** Why it may be reached all the same. It is absent where the model is sure. */
  readonly doubt?: string;
}

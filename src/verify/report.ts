import type { Profile } from "../run/profile.ts";

export interface StateName {
  readonly sls: string;
  readonly id: string;
  readonly function: string;
  /** Present for one of a list of `names`. */
  readonly name?: string;
}

/** docs/verify.md says what `name`, `before` and `after` hold for each kind. */
export interface VerifyFinding {
  readonly kind:
    | "added"
    | "removed"
    | "id"
    | "sls"
    | "function"
    | "argument"
    | "requisite"
    | "order"
    | "unresolved"
    | "broken"
    | "pillar"
    | "file";
  readonly state?: StateName;
  readonly name?: string;
  readonly before?: unknown;
  readonly after?: unknown;
  /** For a `file`, the lines of a unified diff. */
  readonly diff?: readonly string[];
  /** Whether an edit of the plan accounts for it. */
  readonly claimed: boolean;
}

export interface Difference extends VerifyFinding {
  /** The SLS names that show it when they are applied, with `top.sls` for the highstate. */
  readonly applying: readonly string[];
}

export interface ProfileReport {
  readonly name: string;
  readonly differences: readonly Difference[];
  /** The calls that did not run. */
  readonly answered: readonly { readonly call: string; readonly with: string }[];
  readonly slsFiles: { readonly compiled: number; readonly total: number };
  /** The SLS files that did not compile, before the change or after it. */
  readonly notCompiled?: readonly { readonly sls: string; readonly reason: string }[];
  /** Why the pillar did not compile before the change, if it did not. */
  readonly pillarError?: string;
  /** The missing keys, and SLS files, that Salt went on without. */
  readonly standIns?: readonly string[];
  /** For a derived profile, what was laid over the first real one. */
  readonly derived?: Profile;
}

/** Changed lines that Salt rendered for no profile. A file that only moved has no lines. */
export interface NotVerified {
  readonly path: string;
  readonly line?: number;
  readonly endLine?: number;
  /** Whether they are lines of the file as it was. */
  readonly removed?: boolean;
  readonly reason: string;
}

export interface Verification {
  readonly version: 1;
  readonly salt: string;
  /** `claimed`: there are differences, and the plan accounts for each. */
  readonly outcome: "same" | "claimed" | "different" | "nothing-verified";
  readonly profiles: readonly ProfileReport[];
  readonly notVerified: readonly NotVerified[];
  readonly changedLines: { readonly rendered: number; readonly total: number };
  /** Those with a rendered line count as compiled. */
  readonly changedFiles: { readonly compiled: number; readonly total: number };
  /** For a plan: the calls that have a changed line. */
  readonly changedStates?: { readonly compiled: number; readonly total: number };
}

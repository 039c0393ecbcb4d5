export interface StateName {
  readonly sls: string;
  readonly id: string;
  readonly function: string;
  /** Present for one of a list of `names`. */
  readonly name?: string;
}

/** docs/verify.md says what `name`, `before` and `after` hold for each kind. */
export interface Finding {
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
    | "pillar";
  readonly state?: StateName;
  readonly name?: string;
  readonly before?: unknown;
  readonly after?: unknown;
  /** Whether an edit of the plan accounts for it. */
  readonly claimed: boolean;
}

export interface Difference extends Finding {
  /** The SLS names that show it when they are applied, with `top.sls` for the highstate. */
  readonly applying: readonly string[];
}

export interface ProfileReport {
  readonly name: string;
  readonly differences: readonly Difference[];
  /** The calls that did not run. */
  readonly answered: readonly { readonly call: string; readonly with: string }[];
  readonly slsFiles: { readonly compiled: number; readonly total: number };
  /** Why the pillar did not compile before the change, if it did not. */
  readonly pillarError?: string;
}

export interface Verification {
  readonly version: 1;
  readonly salt: string;
  /** `claimed`: there are differences, and the plan accounts for each. */
  readonly outcome: "same" | "claimed" | "different" | "nothing-verified";
  readonly profiles: readonly ProfileReport[];
  /** Changed files that Salt compiled for no profile, and files that use one and did not compile. */
  readonly notVerified: readonly { readonly path: string; readonly reason: string }[];
  readonly changedFiles: { readonly compiled: number; readonly total: number };
  /** For a plan: the states that its edits name. */
  readonly changedStates?: { readonly compiled: number; readonly total: number };
}

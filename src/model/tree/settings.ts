import type { Queries } from "../../base/queries.ts";
import type { CodePattern } from "../../salt/patterns/pattern.ts";
import type { Release } from "../../salt/releases.ts";
import type { JinjaSettings } from "../../salt/settings.ts";

export interface TreeSettings {
  /** Relative to the tree's root. They are worked out when not given. */
  readonly stateRoots?: readonly string[] | undefined;
  readonly pillarRoots?: readonly string[] | undefined;
  readonly jinja?: JinjaSettings | undefined;
  /** @internal */
  readonly check?: CheckSettings | undefined;
  /** @internal Globs for the files that something outside the tree starts from. */
  readonly entryPoints?: readonly string[] | undefined;
  /** @internal The results of an earlier `check`, for a tree that is only checked. */
  readonly queries?: Queries | undefined;
}

/** @internal What the project file says about checking the tree. */
export interface CheckSettings {
  /** By default, what any known release has is taken to be there, and only what fails on all is an error. */
  readonly salt?: Release | undefined;
  /** Globs for the names that come from outside the tree. */
  readonly external?: readonly string[] | undefined;
  /** The rules to report, by default all, and those to leave out. */
  readonly select?: readonly string[] | undefined;
  readonly ignore?: readonly string[] | undefined;
  readonly rules?: readonly HouseRule[] | undefined;
}

/** @internal A pattern that a project does not want, and perhaps the template to rewrite it to. */
export interface HouseRule {
  readonly name: string;
  readonly pattern: CodePattern;
  readonly message: string;
  readonly severity: "error" | "warning";
  readonly to: string | undefined;
}

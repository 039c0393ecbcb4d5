/** A mapping, or the path of a YAML file that holds one, absolute or relative to the tree's root. */
export type ProfileData = string | Readonly<Record<string, unknown>>;

/** For each file, by its path: whether each of these Jinja tests, or targets of a top file, holds. */
export type Assumptions = Readonly<Record<string, Readonly<Record<string, boolean>>>>;

/** Who Salt renders for during `verify`: one entry under `profiles` in the project file. A list of data is merged in order. */
export interface Profile {
  /** How reports call it. The default is the minion's ID. */
  readonly name?: string;
  readonly minion?: string;
  /** Laid over a small set of Debian grains. */
  readonly grains?: ProfileData | readonly ProfileData[];
  /** Merged over the pillar that the tree's top file gives this minion. */
  readonly pillar?: ProfileData | readonly ProfileData[];
  /** Answers for functions and filters that may not run, under `cmd.run` or `cmd.run <first argument>`. */
  readonly mocks?: ProfileData | readonly ProfileData[];
  /** Settings that change how Salt renders, such as `nodegroups` or `pillar_merge_lists`. */
  readonly config?: ProfileData | readonly ProfileData[];
  /** Whether a key that is missing, and would fail the render, is given a placeholder. */
  readonly standIn?: boolean;
  readonly assume?: Assumptions;
}

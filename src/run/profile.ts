/** A mapping, or the path of a YAML file that holds one, absolute or relative to the tree's root. */
export type ProfileData = string | Readonly<Record<string, unknown>>;

/** Who Salt renders for during `verify`: one entry under `profiles` in the project file. */
export interface Profile {
  /** How reports call it. The default is the minion's ID. */
  readonly name?: string;
  readonly minion?: string;
  /** Laid over a small set of Debian grains. */
  readonly grains?: ProfileData;
  /** Merged over the pillar that the tree's top file gives this minion. */
  readonly pillar?: ProfileData;
  /** Answers for functions and filters that may not run, under `cmd.run` or `cmd.run <first argument>`. */
  readonly mocks?: ProfileData;
  /** Settings that change how Salt renders, such as `nodegroups` or `pillar_merge_lists`. */
  readonly config?: ProfileData;
}

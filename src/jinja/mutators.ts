const NAMES = [
  "append",
  "clear",
  "extend",
  "insert",
  "pop",
  "popitem",
  "remove",
  "reverse",
  "setdefault",
  "sort",
  "update",
] as const;

export type Mutator = (typeof NAMES)[number];

/** The methods that change a list or a mapping in place. */
export const MUTATORS: ReadonlySet<string> = new Set(NAMES);

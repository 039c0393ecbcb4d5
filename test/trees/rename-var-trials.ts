const DEFINES =
  /(?:\b(?:set|for|macro|as|import) |\w\(|, )(\w+)(?= =| in |\(|\)|, | -?%\}| with )|^ +(\w+): \{\{/gm;

/** Each word of a tree that looks like a variable's definition, with its line. */
export function definitionsIn(tree) {
  return Object.entries(tree).flatMap(([path, text]) =>
    [...text.matchAll(DEFINES)].map(({ 1: bound, 2: key, index }) => ({
      name: bound ?? key,
      at: `${path}:${text.slice(0, index).split("\n").length}`,
    })),
  );
}

/** Picks a definition by its line or takes all of its name. `nameFor` gives the new name. */
const pickWith =
  (nameFor) =>
  ({ random, tree }) => {
    const definitions = definitionsIn(tree);
    const { name: from, at } = random.pick(definitions) ?? {};
    const to = from && nameFor(random, definitions);
    return from !== to && { from, to, ...(random.chance(0.3) ? { all: true } : { at }) };
  };

// Salt's result has each template as it is rendered, and not the `context` that went into it.
export const RENAME_VAR = [
  { transform: "rename-var", weight: 3, pick: pickWith(() => "renamed"), expected: (minion) => minion },
  {
    name: "rename-var, to a name that the tree has",
    transform: "rename-var",
    weight: 1,
    pick: pickWith((random, definitions) => random.pick(definitions).name),
    expected: (minion) => minion,
  },
];

const isMapping = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

const pathsIn = (data) =>
  Object.entries(data).flatMap(([key, value]) => [
    [key],
    ...(isMapping(value) ? pathsIn(value).map((path) => [key, ...path]) : []),
  ]);

const valueAt = (data, path) => path.reduce((value, key) => value?.[key], data);

/** A copy with another value under a path, or with none. */
function withValue(data, [key, ...below], value) {
  const { [key]: old, ...rest } = data ?? {};
  const inner = below.length > 0 ? withValue(old, below, value) : value;
  return inner === undefined ? rest : { ...rest, [key]: inner };
}

/** `targetOf` gives the new path for a key that some minion has. No state, and no rendered template, may differ. */
const trial = (name, weight, targetOf) => ({
  name: `rename-key, ${name}`,
  transform: "rename-key",
  weight,
  pick({ random, before }) {
    const from = random.pick(Object.values(before.minions).flatMap(({ pillar }) => pathsIn(pillar)));
    return from && { from: from.join(":"), to: targetOf(from, random).join(":") };
  },
  expected(minion, options) {
    const [from, to] = [options.from, options.to].map((key) => key.split(":"));
    const value = valueAt(minion.pillar, from);
    if (value === undefined) return minion;
    return { ...minion, pillar: withValue(withValue(minion.pillar, from, undefined), to, value) };
  },
});

export const RENAME_KEY = [
  trial("in its place", 3, (from, random) => [
    ...from.slice(0, -1),
    random.pick(["renamed", "new-name", "values"]),
  ]),
  trial("a level down", 1, (from) => [...from.slice(0, -1), "group", from.at(-1)]),
  trial("to another parent", 1, (from) => ["site", from.at(-1)]),
];

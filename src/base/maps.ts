import { type Dependency, dependOn, reusable } from "./dependencies.ts";

export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** Works out the value for each key once. Unlike a plain `Map`, it tells each later caller what the value rests on. */
export function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  let dependencies: Map<Key, Dependency> | undefined;
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) {
      dependOn(dependencies?.get(key));
      return found as Value;
    }
    const { value, dependency } = reusable(() => compute(key));
    known.set(key, value);
    if (dependency) dependencies = (dependencies ?? new Map()).set(key, dependency);
    return value;
  };
}

/** Works out a value when it is first asked for. */
export function once<Value>(compute: () => Value): () => Value {
  let known: { value: Value; dependency: Dependency | undefined } | undefined;
  return () => {
    known ??= reusable(compute);
    dependOn(known.dependency);
    return known.value;
  };
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** The starts, and all that can be reached from them. */
export function closure<Item>(
  starts: Iterable<Item>,
  next: (each: Item) => Iterable<Item> | undefined,
): Set<Item> {
  const reached = new Set(starts);
  for (const each of reached) for (const other of next(each) ?? []) reached.add(other);
  return reached;
}

/** A list with one more item. V8 makes room for 17 at the first `push`, and most lists of nodes never get a second. */
export function appended<Item>(list: readonly Item[], item: Item): readonly Item[] {
  if (list.length === 0) return [item];
  (list as Item[]).push(item);
  return list;
}

export const NONE: readonly never[] = [];

export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** Works out the value for each key once. */
export function memoized<Key, Value>(
  compute: (key: Key) => Value,
  known: Pick<Map<Key, Value>, "get" | "has"> & { set(key: Key, value: Value): unknown } = new Map(),
): (key: Key) => Value {
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** As `memoized`, and a value lives no longer than its key. */
export function weaklyMemoized<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return memoized(compute, new WeakMap<Key, Value>());
}

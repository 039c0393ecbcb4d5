// Notes what each result is worked out from, so that a later run can tell which results still hold.

/** An input, or a result with all that it read, in that order. */
export interface Dependency {
  readonly sources: readonly Dependency[];
}

/** What the innermost tracked computation has read so far. */
let current: Set<Dependency> | undefined;

export function dependOn(dependency: Dependency | undefined): void {
  if (dependency) current?.add(dependency);
}

/** Runs a computation, and gives what it read. The caller comes to depend on that only if it throws. */
export function track<Value>(compute: () => Value): { value: Value; sources: Dependency[] } {
  const [outer, own] = [current, new Set<Dependency>()];
  current = own;
  try {
    return { value: compute(), sources: [...own] };
  } catch (error) {
    for (const source of own) outer?.add(source);
    throw error;
  } finally {
    current = outer;
  }
}

/** Runs a computation whose result will be used again. Each later use must `dependOn` its dependency. */
export function reusable<Value>(compute: () => Value): { value: Value; dependency: Dependency | undefined } {
  if (!current) return { value: compute(), dependency: undefined };
  const { value, sources } = track(compute);
  const dependency = sources.length > 1 ? { sources } : sources[0];
  dependOn(dependency);
  return { value, dependency };
}

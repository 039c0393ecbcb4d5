/** The starts, and all that can be reached from them. */
export function closure(
  starts: Iterable<string>,
  next: (each: string) => readonly string[] | undefined,
): Set<string> {
  const reached = new Set(starts);
  for (const each of reached) for (const other of next(each) ?? []) reached.add(other);
  return reached;
}

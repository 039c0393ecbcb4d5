import {
  addTo,
  type Edit,
  edit,
  namedIn,
  neededBy,
  patternOf,
  type SaltTree,
  type TransformContext,
  type Unused,
} from "salt-codemod/internal";

const UNSAFE = "nothing in the tree reaches it, but a person or another repository may";

/** Deletes the chosen files, but for those that an unused file which stays may need. Gives their paths. */
export function removeFiles(chosen: readonly Unused[], context: TransformContext): Set<string> {
  const { tree } = context;
  const going = new Set(chosen.flatMap(({ path }) => (context.isIgnored({ path }) ? [] : path)));
  const needed = neededBy(
    tree,
    tree.paths.filter((path) => !going.has(path)),
  );
  for (const path of needed.keys()) going.delete(path);
  // In a review, a file must not go without those that name it.
  const namers = new Map<string, string[]>();
  for (const path of going)
    for (const named of namedIn(tree, path)) if (named !== path) addTo(namers, named, path);
  const keyOf = (path: string): string => `delete ${path}`;
  for (const { path, kind, name } of chosen) {
    const at = needed.get(path);
    if (at)
      context.info(
        { path },
        "still-named",
        `this is unused, and was left for ${at.path}, which stays and may need it`,
      );
    else
      context.change(`delete the unused ${kind === "sls" ? "SLS" : "file"} ${name}`, deletion(tree, path), {
        unsafe: UNSAFE,
        key: keyOf(path),
        needs: namers.get(path)?.map(keyOf) ?? [],
      });
  }
  return going;
}

/** Its own states vanish with an SLS. */
function deletion({ index }: SaltTree, path: string): Edit {
  const ids = (index.isRead(path) ? index.loads.renderer.of(path).states : []).flatMap(
    ({ id }) => id?.texts ?? [],
  );
  return edit.intending(
    edit.deleteFile(path),
    ...ids.map((id) => ({ kind: "state", id: patternOf(id) }) as const),
  );
}

import {
  groupBy,
  type Intent,
  isWithin,
  type Refactoring,
  type Relocation,
  type SaltTree,
  type Site,
  type State,
  siteKey,
  type TransformContext,
  type UrlChange,
  UrlReaders,
} from "salt-codemod/internal";

/** The states whose ID a move changes, and that go on managing the same thing. Each is beside what it becomes. */
function renamedStates({ before, after }: Relocation): [State, State][] {
  if (before === after || before.states.length !== after.states.length) return [];
  return before.states.flatMap((state, index): [State, State][] => {
    const moved = after.states[index] as State;
    const [from, to] = [state.id?.known, moved.id?.known];
    return from !== undefined && to !== undefined && from !== to && !state.isNamedById
      ? [[state, moved]]
      : [];
  });
}

export function intentsOfIds(relocation: Relocation): Intent[] {
  return renamedStates(relocation).map(([state, moved]) => ({
    kind: "rename-id",
    from: state.id?.known ?? "",
    to: moved.id?.known ?? "",
    paths: [state.render.path],
  }));
}

/** Reports what is built from `sls` or `tpldir`, and so changes with the move: once for each file. */
export function reportChangedValues(
  relocations: readonly Relocation[],
  { tree, info, isIgnored }: Pick<TransformContext, "tree" | "info" | "isIgnored">,
  draft: Refactoring,
): void {
  const told = new Set<string>();
  const isFirst = (key: string): boolean => !told.has(key) && Boolean(told.add(key));
  const changed: { read: Site; entry: string }[] = [];
  // A macro that nothing calls builds nothing.
  for (const relocation of relocations.filter(({ before }) => before.entry.macro === undefined)) {
    const renamed = renamedStates(relocation);
    for (const [{ id }, moved] of renamed) {
      if (id && isFirst(`ID ${id.path}`))
        info(
          id,
          "id-changes",
          `the ID \`${id.known}\` becomes \`${moved.id?.known}\`, and so may others in this file. They manage what they did`,
        );
    }
    for (const read of relocation.changedReads) {
      if (renamed.some(([{ id }]) => id && isWithin(read, id))) continue;
      if (!isIgnored(read) && isFirst(siteKey(read))) changed.push({ read, entry: relocation.before.path });
    }
  }
  for (const [first, ...more] of groupBy(changed, ({ read }) => read.path).values()) {
    if (!first) continue;
    const { read, entry } = first;
    const code = codeAt(tree, read);
    const others = more.length > 0 ? `, and ${more.length} more in this file` : "";
    const message = `\`${code}\` gives something else after the move, since it depends on where ${entry} is. Check what is built from it${others}`;
    draft.doubt(read, "location-changes", message);
  }
}

const codeAt = (tree: SaltTree, { path, start, end }: Site): string =>
  tree.read(path).slice(start, end).replace(/\s+/g, " ").slice(0, 80);

/** Reports what else is made of the URLs that change. One that is printed whole is meant to follow, so it is no doubt. */
export function reportReadUrls(
  changes: readonly UrlChange[],
  { tree, warn }: Pick<TransformContext, "tree" | "warn">,
  draft: Refactoring,
): void {
  const { derived, printed } = new UrlReaders(tree, changes);
  for (const read of derived)
    draft.doubt(
      read,
      "url-read",
      `\`${codeAt(tree, read)}\` is worked out from a URL that the move changes. Check what it gives afterwards`,
    );
  for (const [at] of groupBy(printed, siteKey).values())
    if (at)
      warn(
        at,
        "url-printed",
        "this puts a URL that the move changes into a file, so the file changes on minions and what watches it runs",
      );
}

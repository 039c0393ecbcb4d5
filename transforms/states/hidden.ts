import {
  isRequisiteKeyword,
  type Place,
  prefilter,
  type State,
  saysSomething,
  type TransformContext,
  type Use,
} from "salt-codemod/internal";

/** Whether Jinja prints a whole list of requisites, or lines of one, and nothing is known of them. */
export function isHiddenList({ node, via, name }: Use): boolean {
  return isRequisiteKeyword(via) && !saysSomething(name) && (node?.kind === "hole" || node?.name === via);
}

/** Warns of each file that matches `mention`, and whose requisites cannot all be read. */
export function warnOfHiddenRequisites(
  { tree, warn }: TransformContext,
  mention: RegExp,
  fate = "guarded",
): void {
  const hiddenIn = (path: string): readonly Pick<Place, "start">[] => {
    if (!tree.holdsStates(path))
      return tree.roleOf(path) === "other" && tree.pillarRootOf(path) === undefined ? [{ start: 0 }] : [];
    const unseen = tree.tryDocument(path, (document) => document.unseen()) ?? [{ start: 0 }];
    return [...tree.index.usesIn(path).filter(isHiddenList), ...unseen];
  };
  for (const path of tree.search(mention)) {
    const [place] = hiddenIn(path);
    if (place)
      warn(
        { path, start: place.start ?? 0 },
        "hidden-requisites",
        `requisites here cannot be seen. Check that none names a ${fate} state`,
      );
  }
}

/** Matches the text of a file that spells out the ID of one of some states. */
export function mentionOf(states: readonly State[]): RegExp {
  const ids = new Set(states.flatMap(({ id }) => id?.known ?? []));
  return ids.size > 0 ? prefilter.word(...ids) : /(?!)/;
}

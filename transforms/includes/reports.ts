import {
  couldPrint,
  GAP,
  globFinds,
  mentionsOf,
  patternOf,
  saysSomething,
  type TransformContext,
  type UnmetRequisite,
  type Use,
} from "salt-codemod/internal";

export const describeUse = ({ via, at }: Use): string => `the \`${via}\` on \`${at.source}\``;

/** What a stranded reference is, and how sure that is, as in "the `require` on `nginx` needs". */
export const describeNeed = ({ use, isSure }: UnmetRequisite): string =>
  `${describeUse(use)} ${isSure ? "needs" : "may need"}`;

/** Reports what may bring in an SLS without spelling out its name, and so is left. */
export function reportLeft(name: string, uses: readonly Use[], context: TransformContext): void {
  const { tree, index, isTarget, warn, info } = context;
  for (const use of uses.filter(({ path, isDead }) => isTarget(path) && !isDead)) {
    const { source } = use.at;
    const fits = (text: string): boolean => text.includes(GAP) && couldPrint(patternOf({ text }), name);
    if (globFinds(tree, use, name))
      warn(use, "glob-matches", `\`${source}\` matches ${name}, and was left. Narrow it by hand`);
    else if (index.slsNames.namesOf(use).some(fits))
      (saysSomething(use.name) ? warn : info)(
        use,
        "templated-reference",
        `Jinja could make \`${name}\` of \`${source}\`, which was left. Check what it gives`,
      );
  }
  const isUnread = (path: string): boolean =>
    path.endsWith(".sls") &&
    isTarget(path) &&
    tree.pillarRootOf(path) === undefined &&
    (tree.roleOf(path) === "other" || index.loads.renderer.of(path).trace.blindSpots.length > 0);
  const known = new Set(uses.map(({ path, start }) => `${path}:${start}`));
  for (const mention of mentionsOf(tree, [name])) {
    const { path, start, before, after, isQuoted, within } = mention;
    const isItem = /^\s*- +$/.test(before) && !after.trim();
    if (within === "text" && (isQuoted || isItem) && isUnread(path) && !known.has(`${path}:${start}`))
      warn(
        mention,
        "unread-file",
        `this may refer to ${name}, but is not valid YAML and Jinja, and was left. Check it by hand`,
      );
  }
}

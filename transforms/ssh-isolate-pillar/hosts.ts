import {
  fnmatch,
  type Phrase,
  phraseMatches,
  References,
  readOrRefuse,
  type TransformContext,
  topLevelHoles,
  type YamlNode,
} from "salt-codemod/internal";

export interface Host {
  readonly node: YamlNode;
  /** The IDs that it is printed with, where all are known. */
  readonly ids: readonly string[] | undefined;
}

/** The entries of a roster whose ID matches `glob`. What may hide a host is refused. */
export function hostsIn(path: string, glob: string | undefined, context: TransformContext): Host[] {
  const { tree, info, refuse } = context;
  const hostAt = (node: YamlNode, references: References): Host | undefined => {
    if (!node.key) return undefined;
    const id = references.phrase(node.key);
    const isPicked = glob === undefined || picks(glob, id);
    if (isPicked === undefined)
      refuse(
        node,
        "templated-id",
        `Jinja decides whether ${id.text} matches ${glob}. Widen --host, or edit it by hand`,
      );
    if (!isPicked) return undefined;
    if (node.items.length > 0 || !(node.children.length > 0 || node.scalars.length > 0 || node.flow))
      return void info(
        node,
        "not-a-host",
        `${id.text} has neither an address nor options, so salt-ssh skips it`,
      );
    return { node, ids: id.patterns.every(({ length }) => length === 1) ? id.patterns.flat() : undefined };
  };
  const hosts = readOrRefuse(path, context, (roster) => {
    const references = References.of(roster, tree);
    for (const place of [...topLevelHoles(roster), ...roster.roots().filter(({ kind }) => kind === "item")])
      refuse(
        place,
        "hidden-hosts",
        "no host is spelt out here. Give each an empty pillar_roots in minion_opts by hand",
      );
    return roster.roots().flatMap((node) => hostAt(node, references) ?? []);
  });
  return hosts ?? [];
}

/** Whether a glob matches all that an ID may print, or none of it. */
function picks(glob: string, id: Phrase): boolean | undefined {
  // Only a star matches so long a marker, and a star matches whatever Jinja prints in its place.
  const marker = "\x01".repeat(glob.length + 1);
  if (id.patterns.every((pattern) => fnmatch(pattern.join(marker), glob))) return true;
  return phraseMatches({ ...id, text: glob, value: glob, patterns: [[glob]] }, id);
}

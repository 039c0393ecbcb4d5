import {
  fnmatch,
  groupBy,
  overlap,
  type Pattern,
  patternOf,
  readOrRefuse,
  type TransformContext,
  topLevelHoles,
  widenGlob,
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
  // A roster may have any name, so the model has to be told that it is YAML.
  const { roots } = tree.index.loads.renderer.render({
    path,
    kind: "data",
    isPillar: false,
    location: undefined,
  });
  const printed = groupBy(
    roots.filter((root) => root.path === path),
    ({ start }) => start,
  );
  const hostAt = (node: YamlNode): Host | undefined => {
    const { key } = node;
    if (!key) return undefined;
    const texts = printed.get(node.start)?.flatMap((copy) => copy.key?.texts ?? []);
    const id = texts?.map(patternOf) ?? [key.pattern];
    const isPicked = glob === undefined || picks(glob, id);
    if (isPicked === undefined)
      refuse(
        node,
        "templated-id",
        `Jinja decides whether ${key.text} matches ${glob}. Widen --host, or edit it by hand`,
      );
    if (!isPicked) return undefined;
    if (node.items.length > 0 || !(node.children.length > 0 || node.scalars.length > 0 || node.flow))
      return void info(
        node,
        "not-a-host",
        `${key.text} has neither an address nor options, so salt-ssh skips it`,
      );
    return { node, ids: id.every(({ length }) => length === 1) ? [...new Set(id.flat())] : undefined };
  };
  const hosts = readOrRefuse(path, context, (roster) => {
    for (const place of [...topLevelHoles(roster), ...roster.roots().filter(({ kind }) => kind === "item")])
      refuse(
        place,
        "hidden-hosts",
        "no host is spelt out here. Give each an empty pillar_roots in minion_opts by hand",
      );
    return roster.roots().flatMap((node) => hostAt(node) ?? []);
  });
  return hosts ?? [];
}

/** Whether a glob matches all that an ID may print, or none of it. */
function picks(glob: string, id: readonly Pattern[]): boolean | undefined {
  // Only a star matches so long a marker, and a star matches whatever Jinja prints in its place.
  const marker = "\x01".repeat(glob.length + 1);
  if (id.every((pattern) => fnmatch(pattern.join(marker), glob))) return true;
  const couldMatch = (pattern: Pattern): boolean =>
    pattern.length === 1 ? fnmatch(pattern.join(""), glob) : overlap(widenGlob([glob]), pattern);
  return id.some(couldMatch) ? undefined : false;
}

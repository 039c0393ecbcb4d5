import {
  couldPrint,
  covers,
  GAP,
  includesUnderKeys,
  mergedMappings,
  overlapsKey,
  type Place,
  prefilter,
  readOrRefuse,
  type SaltDocument,
  type TransformContext,
  topLevelHoles,
  type YamlNode,
} from "salt-codemod/internal";

/** A pillar file that sets the key. */
export interface Setter {
  readonly path: string;
  /** The entries whose value is a list with rows. There are several where Jinja picks one. */
  readonly lists: readonly YamlNode[];
  /** The names of the groups that it has already. */
  readonly groups: readonly string[];
  readonly rows: readonly string[];
  /** Every render sets the key. */
  readonly isCertain: boolean;
  /** It always sets an empty value that drops what came before, as `[]` does and `{}` will not. */
  readonly clears: boolean;
}

const BY_HAND = "Spell the list out, or turn it into a mapping of named lists by hand";

/** Finds the files that set the key, and refuses each place that cannot be converted. */
export function settersOf(key: readonly string[], context: TransformContext): Setter[] {
  const { tree, refuse } = context;
  const isPillar = (path: string): boolean =>
    tree.roleOf(path) === "pillar" || tree.pillarRootOf(path) !== undefined;
  const holders = key.map((word) => new Set(tree.search(prefilter.word(word), isPillar)));
  /** Whether some files hold, between them, each word of the key from `depth` on. */
  const spell = (paths: readonly string[], depth = 0): boolean =>
    holders.slice(depth).every((holding) => paths.some((path) => holding.has(path)));
  /** A file, with all that its Jinja loads. */
  const withLoaded = (path: string): string[] => [...tree.index.loads.renderer.of(path).trace.files];

  for (const { use, key: under } of includesUnderKeys(tree)) {
    const path = under.split(":");
    if (path.length > key.length || !(under === GAP || overlapsKey(path, key))) continue;
    const { certain, complete } = tree.index.filesOf(use);
    if (!complete || certain.length === 0 || spell(certain.flatMap(withLoaded), path.length))
      refuse(
        use,
        "nested-include",
        `${use.at.source} is included under ${under.replaceAll(GAP, "…")}, so it may set the key too. ${BY_HAND}`,
      );
  }

  const paths = tree.paths.filter((path) => path.endsWith(".sls") && tree.roleOf(path) !== "top");
  return paths.flatMap((path) => {
    if (spell([path]))
      return readOrRefuse(path, context, (document) => setterIn(document, key, true, context)) ?? [];
    if (tree.roleOf(path) !== "pillar") return [];
    const files = withLoaded(path);
    if (files.length === 1 && !holders[0]?.has(path) && !holders.at(-1)?.has(path)) return [];
    return tree.tryDocument(path, (document) => setterIn(document, key, spell(files), context)) ?? [];
  });
}

/** The entries that have the key, and the places on the way where Jinja could print it. */
function find(
  document: SaltDocument,
  key: readonly string[],
): { entries: YamlNode[]; hidden: { at: Place; depth: number }[] } {
  const hidden: { at: Place; depth: number }[] = [];
  let children = document.roots().filter(({ kind }) => kind !== "hole");
  if (!children.some(({ name, context }) => name === key[0] && !context.fork))
    for (const at of topLevelHoles(document)) hidden.push({ at, depth: 0 });
  let entries: YamlNode[] = [];
  for (const [depth, name] of key.entries()) {
    const couldBe = (node: YamlNode): boolean =>
      node.kind === "hole" || (!!node.key && node.name === undefined && couldPrint(node.key.pattern, name));
    const printed = entries.flatMap(mergedMappings).flatMap(({ scalars }) => scalars);
    entries = [...new Set(children.filter((node) => node.name === name))];
    // Salt rejects a key that is printed twice, so Jinja cannot print one that is spelt out beside it.
    const rivals = children.filter((node) => couldBe(node) && !covers(entries, node.context));
    for (const at of [...rivals, ...printed.filter(({ literal }) => literal === undefined)])
      hidden.push({ at, depth });
    children = entries.flatMap(mergedMappings).flatMap((mapping) => mapping.children);
  }
  return { entries, hidden };
}

/** `isSpelt`: the words of the key stand in the file, or in those that it loads. */
function setterIn(
  document: SaltDocument,
  key: readonly string[],
  isSpelt: boolean,
  { refuse, warn }: TransformContext,
): Setter | undefined {
  const { entries, hidden } = find(document, key);
  const name = key.join(":");
  for (const { at, depth } of hidden) {
    const doubt = `Jinja prints pillar here that could set ${name}`;
    if (isSpelt) refuse(at, "hidden-value", `${doubt}. ${BY_HAND}`);
    else if (depth > 0)
      warn(at, "hidden-value", `${doubt}. If it does, convert it by hand: a list and a mapping do not merge`);
  }
  const isSpeltOut = covers(entries, document.main.context);
  if (entries.length === 0) return undefined;

  const isBlank = ({ literal }: { literal: string | undefined }): boolean =>
    /^(?:|~|null|Null|NULL)$/.test(literal ?? "?");
  for (const entry of entries) {
    const isList = entry.items.length > 0;
    const isOpaque = isList
      ? entry.scalars.length + entry.entries.length > 0
      : entry.entries.length === 0 && entry.holes.length > 0;
    if (isOpaque || !entry.scalars.every(isBlank))
      refuse(
        entry,
        "not-a-list",
        `${name} is not spelt out as a list here in every Jinja branch. ${BY_HAND}`,
      );
    else if (entry.entries.some((group) => group.entries.length > 0 || group.scalar?.literal))
      refuse(entry, "not-a-list", `${name} is a mapping here, but not one of lists. Check --key`);
  }
  const groups = entries.flatMap((entry) => entry.entries);
  const rows = [...entries, ...groups].flatMap(({ children }) =>
    children.filter(({ kind }) => kind !== "entry"),
  );
  return {
    path: document.path,
    lists: entries.filter(({ items }) => items.length > 0),
    groups: groups.map((group) => group.key?.text ?? ""),
    rows: rows.map(({ source }) => source.replace(/^-\s+/, "").replace(/\s+/g, " ")),
    isCertain: isSpeltOut,
    clears: isSpeltOut && entries.every((entry) => entry.children.length === 0 && !entry.isMapping),
  };
}

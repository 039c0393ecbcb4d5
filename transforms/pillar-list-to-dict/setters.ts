import {
  couldPrint,
  covers,
  mergedMappings,
  nestedIncludes,
  type Place,
  readOrRefuse,
  type SaltDocument,
  type TransformContext,
  type YamlNode,
} from "salt-codemod/transform";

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
  const { tree, refuse, warn } = context;
  const isPillar = (path: string): boolean =>
    path.endsWith(".sls") &&
    (tree.roleOf(path) === "pillar" ||
      (tree.roleOf(path) === "other" && tree.pillarRootOf(path) !== undefined));
  const spells = (path: string, parts: readonly string[]): boolean =>
    tree.search(spelling(parts), (each) => each === path).length > 0;

  for (const { sls, key: under } of nestedIncludes(tree)) {
    const rest = key.slice(under.split(":").length);
    const included = tree.resolveSls(sls.path, sls.value ?? "");
    if (`${key.join(":")}:`.startsWith(`${under}:`) && (!included || spells(included, rest)))
      refuse(
        sls,
        "nested-include",
        `${sls.text} is included under ${under}, so it may set the key too. ${BY_HAND}`,
      );
  }

  const naming = new Set(tree.search(spelling(key.slice(-1)), isPillar));
  for (const path of tree.search(spelling(key.slice(0, 1)), (each) => isPillar(each) && !naming.has(each))) {
    const [place] =
      tree.tryDocument(path, (document) => find(document, key).hidden.filter(({ depth }) => depth > 0)) ?? [];
    if (place)
      warn(
        place.at,
        "hidden-value",
        `Jinja prints pillar here. If that sets ${key.join(":")}, convert it by hand: a list and a mapping do not merge`,
      );
  }
  return [...naming].flatMap((path) => {
    if (tree.roleOf(path) === "other" && !spells(path, key)) return [];
    return readOrRefuse(path, context, (document) => setterIn(document, key, context)) ?? [];
  });
}

/** Matches a text that holds each of these words. */
function spelling(words: readonly string[]): RegExp {
  const escaped = words.map((word) => word.replace(/\W/g, "\\$&"));
  return RegExp(`^${escaped.map((word) => `(?=.*?(?<![\\w-])${word}(?![\\w-]))`).join("")}`, "s");
}

/** The entries that have the key, and the places on the way where Jinja could print it. */
function find(
  document: SaltDocument,
  key: readonly string[],
): { entries: YamlNode[]; hidden: { at: Place; depth: number }[] } {
  const hidden: { at: Place; depth: number }[] = [];
  let children = document.roots();
  let entries: YamlNode[] = [];
  for (const [depth, name] of key.entries()) {
    const couldBe = (node: YamlNode): boolean =>
      node.kind === "hole" || (!!node.key && node.name === undefined && couldPrint(node.key.pattern, name));
    const printed = entries.flatMap(mergedMappings).flatMap(({ scalars }) => scalars);
    for (const at of [...children.filter(couldBe), ...printed.filter(({ literal }) => literal === undefined)])
      hidden.push({ at, depth });
    entries = [...new Set(children.filter((node) => node.name === name))];
    children = entries.flatMap(mergedMappings).flatMap((mapping) => mapping.children);
  }
  return { entries, hidden };
}

function setterIn(
  document: SaltDocument,
  key: readonly string[],
  { refuse }: TransformContext,
): Setter | undefined {
  const { entries, hidden } = find(document, key);
  const name = key.join(":");
  const hasParent = spelling(key).test(document.source);
  const isSpeltOut = covers(
    entries.map(({ context }) => context),
    document.main.context,
  );
  // Salt rejects a key that is printed twice, so what is always spelt out cannot be hidden too.
  for (const { at } of isSpeltOut || !hasParent ? [] : hidden)
    refuse(at, "hidden-value", `Jinja prints pillar here that could set ${name}. ${BY_HAND}`);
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
  const isMapping = (entry: YamlNode): boolean =>
    entry.entries.length > 0 || document.source[entry.flow?.start ?? -1] === "{";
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
    clears: isSpeltOut && entries.every((entry) => entry.children.length === 0 && !isMapping(entry)),
  };
}

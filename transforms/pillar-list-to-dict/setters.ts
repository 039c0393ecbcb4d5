import {
  covers,
  type DataNode,
  entriesAt,
  GAP,
  groupBy,
  includesUnderKeys,
  overlapsKey,
  pillarSources,
  prefilter,
  type Render,
  readOrRefuse,
  type SaltTree,
  siteKey,
  type TransformContext,
} from "salt-codemod/internal";
import { BY_HAND, hasShape, type List, listOf } from "./lists.ts";

/** A pillar file that sets the key, or several that do so by one fragment. */
export interface Setter {
  readonly path: string;
  /** Its lists that have rows. There are several where Jinja picks one. */
  readonly lists: readonly List[];
  /** The names of the groups that it has already. */
  readonly groups: readonly string[];
  readonly rows: readonly string[];
  /** Every render sets the key. */
  readonly isCertain: boolean;
  /** It always sets an empty value that drops what came before, as `[]` does and `{}` will not. */
  readonly clears: boolean;
}

/** The setter of each pillar file that sets the key. Each place that cannot be converted is refused. */
export function settersOf(key: readonly string[], context: TransformContext): Map<string, Setter> {
  const { refuse } = context;
  const found = entriesByFile(key, context);
  const setters = new Map<string, Setter>();
  const owners = new Map<string, { render: Render; sites: string; setter: Setter }>();
  for (const [render, entries] of found) {
    const lists = [...groupBy(entries.filter(hasRows), siteKey)];
    const sites = [...new Set(entries.map(siteKey))].join();
    const [site = "", [shared] = []] = lists.find(([each]) => owners.has(each)) ?? [];
    const owner = owners.get(site);
    const setter = setterOf(render, entries, key, context);
    // One text has one group name, under which the rows of one file would replace those of the other.
    const isSame = owner?.sites === sites && !setter.rows.some((row) => row.includes("{{"));
    if (owner && shared && !isSame) {
      const message = `${owner.render.path} and ${render.path} both print this list, and each needs a group name of its own. ${BY_HAND}`;
      refuse(shared, "shared-list", message);
    }
    setters.set(render.path, owner?.setter ?? setter);
    for (const [each] of owner ? [] : lists) owners.set(each, { render, sites, setter });
  }
  return setters;
}

const hasRows = ({ items }: DataNode): boolean => items.length > 0;

function entriesByFile(key: readonly string[], context: TransformContext): Map<Render, DataNode[]> {
  const { tree, refuse, warn } = context;
  const name = key.join(":");
  const isPillar = (path: string): boolean =>
    tree.roleOf(path) === "pillar" || tree.pillarRootOf(path) !== undefined;
  const holders = key.map((word) => new Set(tree.search(prefilter.word(word), isPillar)));
  /** Whether some files hold, between them, each word of the key from `depth` on. */
  const spell = (paths: readonly string[], depth = 0): boolean =>
    holders.slice(depth).every((holding) => paths.some((path) => holding.has(path)));
  const withLoaded = (path: string): string[] => [...tree.index.loads.renderer.of(path).trace.files];

  for (const { use, key: under } of includesUnderKeys(tree)) {
    const path = under.split(":");
    if (path.length > key.length || !(under === GAP || overlapsKey(path, key))) continue;
    const { certain, complete } = tree.index.filesOf(use);
    const isFollowed = !under.includes(GAP) && path.length < key.length;
    if (!complete || certain.length === 0 || (!isFollowed && spell(certain.flatMap(withLoaded), path.length)))
      refuse(
        use,
        "nested-include",
        `${use.at.source} is included under ${under.replaceAll(GAP, "…")}, so it may set the key too. ${BY_HAND}`,
      );
  }

  const mustRead = new Set(tree.paths.filter((path) => path.endsWith(".sls") && spell([path])));
  const found = new Map<Render, DataNode[]>();
  for (const source of pillarSources(tree)) {
    const { render, under } = source;
    const files = [...render.trace.files];
    const isSpelt = under.every((part, depth) => part === key[depth]) && spell(files, under.length);
    for (const { path } of isSpelt ? render.trace.blindSpots : []) mustRead.add(path);
    const { entries, hidden } = entriesAt(source, key);
    const isMentioned = files.length > 1 || holders.some((holding) => holding.has(render.path));
    for (const { at, depth } of hidden) {
      const doubt = `Jinja prints pillar here that could set ${name}`;
      if (isSpelt || depth === key.length) refuse(at, "hidden-value", `${doubt}. ${BY_HAND}`);
      else if (depth > 0 && isMentioned)
        warn(
          at,
          "hidden-value",
          `${doubt}. If it does, convert it by hand: a list and a mapping do not merge`,
        );
    }
    const valid = entries.filter((entry) => hasShape(entry, name, context));
    if (valid.length > 0) found.set(render, valid);
  }
  for (const path of mustRead) if (tree.roleOf(path) !== "top") readOrRefuse(path, context, () => {});
  return found;
}

function setterOf(
  render: Render,
  entries: readonly DataNode[],
  key: readonly string[],
  context: TransformContext,
): Setter {
  const { tree } = context;
  const groups = entries.flatMap((entry) => entry.entries);
  const rows = [...entries, ...groups].flatMap(({ children }) =>
    children.filter(({ kind }) => kind !== "entry"),
  );
  const lists = [...groupBy(entries.filter(hasRows), siteKey).values()];
  const isCertain = covers(
    entries.map((entry) => entry.context),
    tree.document(render.path).main.context,
  );
  return {
    path: render.path,
    lists: lists.flatMap((copies) => listOf(copies as [DataNode], render, key, context) ?? []),
    groups: groups.map((group) => group.key?.source ?? ""),
    rows: [...new Map(rows.map((row) => [siteKey(row), textOf(row, tree)])).values()],
    isCertain,
    clears:
      isCertain &&
      entries.every((entry) => entry.children.length === 0 && !textOf(entry, tree).endsWith("}")),
  };
}

function textOf({ path, start, end }: DataNode, tree: SaltTree): string {
  return tree.read(path).slice(start, end).replace(/^-\s+/, "").replace(/\s+/g, " ");
}

import { covers } from "../../document/logic.ts";
import { couldPrint } from "../../salt/intent.ts";
import type { Use } from "../references/uses.ts";
import { isReadableSls } from "../render/entries.ts";
import type { Render } from "../render/render.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";
import { isKnown, patternOf, type Site, siteKey } from "../values/text.ts";
import { nestingKeysOf } from "./includes.ts";

/** A pillar file's render, under one of the keys that includes put it under. */
export interface PillarSource {
  readonly render: Render;
  readonly under: readonly string[];
  /** The nearest include that nests it. */
  readonly include: Use | undefined;
}

type Nesting = Omit<PillarSource, "render">;

/** Each way that Salt merges a file into pillar. A fragment is a part of those that include it. */
export const pillarSources = perTree((tree): PillarSource[] => {
  const { loads } = tree.index;
  const isFragment = (path: string): boolean =>
    !loads.isEntry(path) &&
    loads
      .slsLoadersOf(path)
      .some(({ trace }) => trace.loads.some(({ tag, files }) => tag === "include" && files.includes(path)));
  return tree.paths
    .filter((path) => path.endsWith(".sls") && tree.roleOf(path) === "pillar")
    .filter((path) => isReadableSls(tree, path) && !isFragment(path))
    .flatMap((path) =>
      nestingsOf(tree, path).map((nesting) => ({ ...nesting, render: loads.renderer.of(path) })),
    );
});

/** Searches backwards through includes. A file that nothing names is taken to be merged as it is. */
function nestingsOf(tree: SaltTree, start: string): Nesting[] {
  const found = new Map<string, Nesting>();
  const seen = new Set<string>();
  const visit = (path: string, nesting: Nesting, trail: readonly string[]): void => {
    const key = nesting.under.join(":");
    if (trail.includes(path) || seen.has(`${key} ${path}`)) return;
    seen.add(`${key} ${path}`);
    const { certain, possible } = tree.index.loadersOf(path);
    const uses = [...certain, ...possible].filter(({ kind, inPillar }) => kind === "sls" && inPillar);
    const isSure = uses.some((use) => certain.includes(use));
    if (!isSure || uses.some(({ via }) => via !== "include")) found.set(key, nesting);
    for (const use of uses.filter(({ via }) => via === "include")) {
      const nested = nestingKeysOf(use).map((above) => ({
        under: [...above.split(":"), ...nesting.under],
        include: nesting.include ?? use,
      }));
      for (const each of nested.length > 0 ? nested : [nesting])
        visit(use.render.path, each, [...trail, path]);
    }
  };
  const plain = { under: [], include: undefined };
  visit(start, plain, []);
  return found.size > 0 ? [...found.values()] : [plain];
}

/** The written entries that have a key in a source, and the places on the way where Jinja could print it. */
export function entriesAt(
  { render, under }: PillarSource,
  key: readonly string[],
): { entries: DataNode[]; hidden: { at: Site; depth: number }[] } {
  const hidden: { at: Site; depth: number }[] = [];
  let entries: DataNode[] = [];
  if (under.some((part, depth) => part !== key[depth])) return { entries, hidden };
  for (const [depth, name] of [...key.entries()].slice(under.length)) {
    const children = depth === under.length ? render.roots : entries.flatMap((entry) => entry.children);
    const couldBe = ({ texts }: NameValue): boolean =>
      texts.some((text) => couldPrint(patternOf(text), name));
    const printed = entries.flatMap(({ scalars }) => scalars).filter(({ texts }) => !texts.every(isKnown));
    entries = [...new Set(children.filter((node) => node.name === name))];
    const contexts = entries.map(({ context }) => context);
    // Salt rejects a key that is printed twice, so Jinja cannot print one that is spelt out beside it.
    const rivals = children.filter(
      (node) =>
        (node.kind === "hole" || (node.key && node.name === undefined && couldBe(node.key))) &&
        !covers(contexts, node.context),
    );
    for (const at of [...rivals, ...printed]) hidden.push({ at, depth });
  }
  const isData = (entry: DataNode): boolean => entry.key?.style === "data";
  for (const at of entries.filter(isData)) hidden.push({ at, depth: key.length });
  return { entries: entries.filter((entry) => !isData(entry)), hidden };
}

/** Where else in pillar the text of an entry ends up: another key, and the place that puts it there. */
export function otherKeyOf(
  entry: DataNode,
  key: readonly string[],
  tree: SaltTree,
): { at: Site; key: string } | undefined {
  for (const { render, under, include } of pillarSources(tree)) {
    const pending = render.trace.files.has(entry.path) ? [...render.roots] : [];
    for (const node of pending) {
      pending.push(...node.nested);
      if (node.kind !== "entry" || siteKey(node) !== siteKey(entry)) continue;
      const lineage: DataNode[] = [];
      for (let at: DataNode | undefined = node; at; at = at.parent) lineage.unshift(at);
      const own = [...under, ...lineage.map((each) => each.name ?? "…")].join(":");
      if (own !== key.join(":")) return { at: include ?? lineage[0] ?? node, key: own };
    }
  }
  return undefined;
}

import { groupBy, memoized } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import type { YamlNode } from "../../document/node.ts";
import { Target } from "../../salt/target.ts";
import type { Use } from "../references/uses.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import { isKnown, type Site, siteKey } from "../values/text.ts";

/** A target that a top file prints, wherever it is written. */
export interface TopTarget {
  readonly target: Target;
  /** The arms that lead to it, through any fragment or macro. */
  readonly context: Context;
  /** False where no render prints it, or a loop or a macro makes several targets of it. */
  readonly isSingle: boolean;
  readonly entries: readonly Use[];
  /** Whether a macro or a fragment gives it a `match`, which `target` does not show. */
  readonly hasPrintedMatch: boolean;
}

/** A top file's targets in the order that Salt merges them, and the places that may bring in more unseen. */
export function readTop(tree: SaltTree, top: string): { targets: TopTarget[]; unseen: Site[] } {
  const { roots, uses, trace } = tree.index.loads.renderer.of(top);
  const environments = roots.filter(({ name }) => name !== "include");
  const matchers = environments.flatMap(({ entries }) => entries);
  const unseen: Site[] = [
    ...trace.blindSpots,
    ...roots.filter(({ kind, name }) => kind === "hole" || name === "include"),
    ...environments.flatMap(({ holes, scalars, kind }) => (kind === "hole" ? [] : [...holes, ...scalars])),
    ...matchers.flatMap(({ holes, scalars }) => [...holes, ...scalars]),
  ];
  const isHidden = ({ node, matcher, name }: Use): boolean =>
    !isKnown(name) && (node === matcher || node?.kind === "hole");
  const entries = groupBy(
    uses.filter((use) => use.via === "top" && !isHidden(use)),
    ({ matcher }) => matcher,
  );
  const written = memoized((path: string) => writtenNodes(tree, path));
  const writtenAs = (node: DataNode | undefined): YamlNode | undefined =>
    node?.key?.style === "data" ? undefined : node && written(node.path).get(node.start);

  const targets: TopTarget[] = [];
  for (const copies of groupBy(
    matchers.toSorted((a, b) => orderOf(a) - orderOf(b)),
    siteKey,
  ).values()) {
    const [matcher, other] = copies as [DataNode, ...DataNode[]];
    const [node, environment] = [writtenAs(matcher), writtenAs(matcher.parent)];
    if (node && environment)
      targets.push({
        target: new Target(node, environment),
        context: matcher.context,
        isSingle: !other && !matcher.isDead,
        entries: copies.flatMap((each) => entries.get(each) ?? []),
        hasPrintedMatch: copies
          .flatMap(({ items }) => items.flatMap((item) => item.get("match")))
          .some(({ path, start }) => path !== node.path || start < node.start || start >= node.end),
      });
    else unseen.push(matcher);
  }
  return { targets, unseen: [...new Map(unseen.map((site) => [siteKey(site), site])).values()] };
}

/** The entries of a file, in any of its bodies, by their start. */
function writtenNodes(tree: SaltTree, path: string): Map<number, YamlNode> {
  const nodes = tree.tryDocument(path, (document) =>
    document.outline.bodies.flatMap((body) => document.roots(body)).flatMap((root) => root.descendants()),
  );
  return new Map(nodes?.filter(({ kind }) => kind === "entry").map((node) => [node.start, node]));
}

function orderOf({ items }: DataNode): number {
  return Number(items.flatMap((item) => item.get("order")).at(-1)?.scalars[0]?.known) || 0;
}

// What the `include` of a state file names, and how it may be spelt.
import { isGlob } from "../../salt/globs.ts";
import type { Render } from "../render/render.ts";
import type { State } from "../states/states.ts";
import { absoluteInclude, slsNameAt } from "../tree/location.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import type { Use } from "./uses.ts";

/** `a.b`, `a/b` and `a.b.init` are all `a.b`. */
export const plainSlsName = (name: string): string => name.replaceAll("/", ".").replace(/\.init$/, "");

/** Each reference to an SLS of the state tree. An SLS that others only import from counts too, as it can be applied by hand. */
export const slsUses = perTree((tree): readonly Use[] => {
  const { index } = tree;
  const entries = new Set(
    index.renders.flatMap(({ entry }) => (entry.macro === undefined ? entry.path : [])),
  );
  const imported = tree.paths
    .filter(
      (path) => path.endsWith(".sls") && !entries.has(path) && index.isRead(path) && !index.isCopied(path),
    )
    .flatMap((path) => (printersOf(tree, path).length > 0 ? [] : index.loads.renderer.of(path)));
  return [...index.renders, ...imported].flatMap(({ uses }) =>
    uses.filter(({ kind, inPillar }) => kind === "sls" && !inPillar),
  );
});

/** Whether an SLS serves only others: as a fragment, as data, as a file to copy, or with nothing but macros and variables. */
export function isOnlyLoaded(tree: SaltTree, path: string): boolean {
  const { index } = tree;
  const isLibrary = (): boolean =>
    index.loads.renderer.of(path).roots.length === 0 &&
    index.rendersOf(path).some((render) => render.path !== path);
  const isLoaded =
    !index.isRead(path) || index.isCopied(path) || printersOf(tree, path).length > 0 || isLibrary();
  return isLoaded && !index.runs.isNamed(path);
}

/** The `include` keys that a render prints, wherever they are written. */
export const includeKeysOf = ({ roots }: Render): DataNode[] =>
  roots.filter(({ name }) => name === "include");

/** Whether a macro or fragment starts the `include` that has a reference, and its caller goes on with it. */
export const isContinued = ({ render }: Use): boolean =>
  includeKeysOf(render).some(({ printedBy, continuedAt }) => printedBy.length > 0 && continuedAt.length > 0);

/** Whether all that Jinja prints at the top level can be seen, and none of it goes on with an `include`. */
export const isClosed = ({ render }: Use): boolean =>
  render.isWhole && includeKeysOf(render).every(({ continuedAt }) => continuedAt.length === 0);

/** Whether a reference spells out an SLS, which need not be in the tree. A glob does not. */
export function namesSls(tree: SaltTree, use: Use, name: string): boolean {
  const fileOf = (each: string): string | undefined => tree.resolveSls(use.render.path, each);
  // `a` and `a.init` differ where `a.sls` stands beside `a/init.sls`.
  const isSame = (each: string): boolean =>
    plainSlsName(each) === plainSlsName(name) && fileOf(each) === fileOf(name);
  return use.kind === "sls" && !use.inPillar && tree.index.slsNames.namesOf(use).some(isSame);
}

/** Whether a glob brings in an SLS of the tree. */
export function globFinds(tree: SaltTree, use: Use, name: string): boolean {
  const file = isGlob(use.name.text) && tree.resolveSls(use.render.path, name);
  return Boolean(file && tree.index.filesOf(use).certain.includes(file));
}

/** Whether a reference has one text, whatever the minion's grains and pillar. */
export const isFixed = (tree: SaltTree, { at, name }: Use): boolean =>
  at.texts.length === 1 &&
  name.pieces.every(({ literal }) => !literal || tree.pillarRootOf(literal.path) === undefined);

/** The other SLS files that print a file's YAML as part of their own. */
export const printersOf = ({ index }: SaltTree, path: string): Render[] =>
  index
    .rendersOf(path)
    .filter(
      (render) =>
        render.path !== path &&
        render.trace.loads.some((load) => load.tag === "include" && load.files.includes(path)),
    );

/** A name as the `include` of a file can write it with at most so many leading dots, however that file is applied. */
export function relativeInclude(
  tree: SaltTree,
  path: string,
  name: string,
  mostDots: number,
): string | undefined {
  const location = tree.locationOf(path);
  if (location === undefined || mostDots === 0 || printersOf(tree, path).length > 0) return undefined;
  for (let dots = "."; dots.length <= mostDots; dots += ".") {
    const base = absoluteInclude(dots, slsNameAt(location), location, false);
    if (!name.startsWith(base)) continue;
    const relative = dots + name.slice(base.length);
    const means = (asked: string): boolean => absoluteInclude(relative, asked, location, false) === name;
    return tree.index.slsNames.spellingsOf(path).every(means) ? relative : undefined;
  }
  return undefined;
}

/** The states of an SLS and of all that it includes. */
export function statesBelow({ index }: SaltTree, path: string): State[] {
  return [...index.runs.below(path)].flatMap((each) =>
    index.isRead(each) ? index.loads.renderer.of(each).states : [],
  );
}

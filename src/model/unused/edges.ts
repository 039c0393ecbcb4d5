// The files that one file's references lead to.
import { addTo, groupBy, memoized, once } from "../../base/maps.ts";
import { couldMatch, GAP, isGlob } from "../../salt/globs.ts";
import { couldPrint } from "../../salt/intent.ts";
import { builtFrom } from "../references/built-paths.ts";
import { fetchesIn } from "../references/fetches.ts";
import type { Use } from "../references/uses.ts";
import { isReadableSls } from "../render/entries.ts";
import type { Render } from "../render/render.ts";
import { loadsInContents } from "../states/contents.ts";
import { isRelativeLoad, locationOfUrl } from "../tree/location.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown, patternOf, type Site, saysSomething } from "../values/text.ts";
import { saltFiles } from "./entry-points.ts";

/** A way from a place to some files. Leads to the same many files share one list. */
export interface ReferenceEdge {
  readonly at: Pick<Site, "path" | "start">;
  readonly files: Iterable<string>;
  /** Why it may not be taken, as the words after its place. It is absent for a reference that Salt follows. */
  readonly doubt?: string | undefined;
}

const COMPUTED = "has a computed name that could be it";

/** A use that nothing but data from outside the tree decides, as in `salt://{{ path }}`. */
export const isWhollyUnknown = ({ name, via }: Use): boolean =>
  !saysSomething(name) && (!isKnown(name) || via === "prefix");

/** Whether a use brings an SLS into a run. A requisite or an `exclude` only names one. */
const applies = ({ via }: Use): boolean => ["top", "include", "invocation"].includes(via);

export class ReferenceLeads {
  readonly #tree: SaltTree;

  constructor(tree: SaltTree) {
    this.#tree = tree;
  }

  readonly #renders = once(() => groupBy(this.#tree.index.renders, ({ path }) => path));

  /** An SLS that others load has no render in the index, and may be applied all the same. */
  rendersAt(path: string): readonly Render[] {
    const { index } = this.#tree;
    const own = isReadableSls(this.#tree, path) ? index.loads.renderer.of(path) : undefined;
    return [...new Set([...(own ? [own] : []), ...(this.#renders().get(path) ?? [])])];
  }

  from(path: string): ReferenceEdge[] {
    const renders = this.rendersAt(path);
    const fetches = renders.flatMap((render) => fetchesIn(render, this.#tree));
    return [
      ...renders.flatMap(({ uses }) => uses.flatMap((use) => this.#ofUse(use))),
      ...fetches.map(({ state, path: file, isExact }) => ({
        at: state,
        files: [file],
        doubt: isExact ? undefined : COMPUTED,
      })),
      ...loadsInContents(this.#tree).flatMap(({ at, files, entry }) =>
        entry === path ? { at, files, doubt: "is rendered again, and then may load it" } : [],
      ),
    ];
  }

  #ofUse(use: Use): ReferenceEdge[] {
    if (use.kind === "state") return [];
    const { index } = this.#tree;
    const { certain } = index.filesOf(use);
    const isFollowed = use.kind === "file" || applies(use);
    const twins = certain.flatMap((path) => this.#twins().get(this.#placeOf(path)) ?? []);
    return [
      { at: use, files: certain, doubt: isFollowed ? undefined : `names it under \`${use.via}\`` },
      { at: use, files: twins, doubt: "names a file at the same place in another root" },
      ...this.#possible(use).map((files) => ({ at: use, files, doubt: COMPUTED })),
    ];
  }

  #possible(use: Use): Iterable<string>[] {
    const { index } = this.#tree;
    const { kind, via, name, inPillar, load } = use;
    // Roles from the grains or from external pillar are common, so these may well name anything.
    if (isWhollyUnknown(use) && via !== "top" && via !== "include") {
      const fits = kind === "file" ? builtFrom(name) : undefined;
      return fits
        ? [this.#served(inPillar).flatMap(({ path, sls, location }) => (!sls && fits(location) ? path : []))]
        : [];
    }
    if (kind === "sls") {
      const names = applies(use) ? index.slsNames.namesOf(use) : [];
      return names
        .filter((each) => each.includes(GAP) || isGlob(each))
        .map((each) => this.#slsLike(inPillar)(each.replaceAll("/", ".")));
    }
    if (via === "prefix") return [this.#filesLike(inPillar)(name.text + GAP)];
    if (isKnown(name)) return [index.filesOf(use).possible];
    const text = isRelativeLoad(name.text) ? GAP + name.text.replace(/^(?:\.\.?\/)+/, "") : name.text;
    const location = locationOfUrl(text);
    const isFolder = !load && (use.owner?.function ?? "file.recurse") === "file.recurse";
    return [location, ...(isFolder ? [`${location}/${GAP}`] : [])].map(this.#filesLike(inPillar));
  }

  #placeOf(path: string): string {
    const tree = this.#tree;
    // `a.sls` hides `a/init.sls` only in its own root.
    return `${tree.pillarRootOf(path) === undefined} ${tree.slsNameOf(path) ?? `/${tree.locationOf(path)}`}`;
  }

  /** The files that several roots serve under one name. The environment decides which is meant. */
  readonly #twins = once(() => {
    const tree = this.#tree;
    const places = new Map<string, string[]>();
    for (const path of saltFiles(tree)) addTo(places, this.#placeOf(path), path);
    const rootsOf = (paths: readonly string[]): number =>
      new Set(paths.map((path) => tree.pillarRootOf(path) ?? tree.stateRootOf(path))).size;
    return new Map([...places].filter(([, paths]) => rootsOf(paths) > 1));
  });

  readonly #served = memoized((inPillar: boolean) =>
    [...saltFiles(this.#tree)]
      .filter((path) => (this.#tree.pillarRootOf(path) !== undefined) === inPillar)
      .map((path) => ({
        path,
        location: this.#tree.locationOf(path) ?? "",
        sls: this.#tree.slsNameOf(path),
      })),
  );

  readonly #slsLike = memoized((inPillar: boolean) =>
    memoized((text: string) => {
      const glob = patternOf({ text });
      return this.#served(inPillar).flatMap(({ path, sls, location }) => {
        const names = sls === undefined ? [] : [sls, location.slice(0, -4).replaceAll("/", ".")];
        return names.some((name) => couldMatch(glob, name)) ? path : [];
      });
    }),
  );

  /** Jinja is taken to print the path of an SLS file only if the end of it is written out. */
  readonly #filesLike = memoized((inPillar: boolean) =>
    memoized((text: string) => {
      const pattern = patternOf({ text });
      return this.#served(inPillar).flatMap(({ path, sls, location }) =>
        (sls === undefined || pattern.at(-1) !== "") && couldPrint(pattern, location) ? path : [],
      );
    }),
  );
}

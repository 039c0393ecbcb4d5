import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { addTo, groupBy, memoized } from "../base/maps.ts";
import type { Template } from "../jinja/ast.ts";
import { parseTemplate } from "../jinja/parse.ts";
import { SourceError } from "../jinja/source.ts";
import { type Environment, environmentsOf } from "../model/tree/environments.ts";
import { locationsOf, slsNameAt } from "../model/tree/location.ts";
import type { TreeSettings } from "../model/tree/settings.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { readText } from "../run/disk/read.ts";
import { lineage } from "../run/disk/root.ts";
import { treeOf } from "../run/planner.ts";
import { isMasterConfig } from "../salt/settings.ts";
import type { ChangedFile } from "./changes.ts";
import { listFiles } from "./copies.ts";
import { Probes } from "./probes.ts";

/** Stands among the SLS names for all that the state top file gives the minion. */
export const HIGHSTATE = "top.sls";

export interface Roots {
  readonly stateRoots: readonly string[];
  readonly pillarRoots: readonly string[];
}

/** What `state.apply` can be given: one SLS, or the highstate. */
export interface Applicable {
  /** Outside `base`, it starts with the environment: `dev:web`. */
  readonly name: string;
  readonly sls: string;
  readonly environments: readonly string[];
  readonly path: string;
}

const below = (root: string, path: string): string | undefined => {
  const rest = posix.relative(`/${root}`, `/${path}`);
  return rest === ".." || rest.startsWith("../") ? undefined : rest;
};

/** `a/b.sls`, `a/b/init.sls`, `a/b` and `a.b.init` all give `a.b`. */
export function slsName(spelling: string): string {
  return slsNameAt(locationsOf(spelling.replace(/\.sls$/, ""))[0]);
}

/** The scratch copy of a tree, before or after the change. */
export class Side {
  readonly folder: string;
  /** Its Jinja settings are as given, or else as its own master config has them, since that may be what changed. */
  readonly tree: SaltTree;
  readonly environments: { readonly state: readonly Environment[]; readonly pillar: readonly Environment[] };
  /** Each path that leads to a file, straight or through a link, with its real path. */
  readonly #files = new Map<string, string>();

  constructor(folder: string, { stateRoots, pillarRoots, jinja }: Roots & Pick<TreeSettings, "jinja">) {
    this.folder = folder;
    const { paths, links } = listFiles(folder);
    const read = (path: string): string => readText(join(folder, path));
    const [state, pillar] = [stateRoots, pillarRoots].map((roots) => roots.map((root) => root || "."));
    this.tree = treeOf(
      { root: folder, paths, links, read },
      { jinja, stateRoots: state, pillarRoots: pillar },
    );
    this.environments = {
      state: environmentsOf(this.tree, state ?? [], "file_roots"),
      pillar: environmentsOf(this.tree, pillar ?? [], "pillar_roots"),
    };
    const linksTo = new Map<string, string[]>();
    for (const [link, real] of links) addTo(linksTo, real, link);
    for (const path of paths) {
      this.#files.set(path, path);
      for (const real of lineage(path))
        for (const link of linksTo.get(real) ?? []) this.#files.set(link + path.slice(real.length), path);
    }
  }

  /** Empty for no path. Bytes that are not text are replaced. */
  text(path: string | undefined): string {
    if (path === undefined) return "";
    const bytes = readFileSync(join(this.folder, path));
    // A binary file counts as one line.
    return bytes.includes(0) ? bytes.toString("base64") : bytes.toString();
  }

  /** A file as Jinja would read it, unless Jinja would reject it. */
  readonly templateOf = memoized((path: string): Template | undefined => {
    try {
      return parseTemplate(this.text(path));
    } catch (error) {
      if (error instanceof SourceError) return undefined;
      throw error;
    }
  });

  readonly probesOf = memoized((path: string) => {
    const template = this.templateOf(path);
    return template && new Probes(template);
  });

  applicable(inScope: (path: string) => boolean): Applicable[] {
    const found = new Map<string, Applicable>();
    const { state, pillar } = this.environments;
    const all = [...state, ...pillar].flatMap(({ roots }) => roots);
    const together = state.filter(({ isBorrowed }) => !isBorrowed).map(({ name }) => name);
    for (const [path, real] of this.#files) {
      if (!path.endsWith(".sls") || !inScope(real)) continue;
      const [rest = ""] = all.flatMap((root) => below(root, path) ?? []).sort((a, b) => a.length - b.length);
      // Salt reads a dot in a name as a slash, so it cannot reach a path with one.
      if (rest.slice(0, -4).includes(".")) continue;
      const serving = state.filter(({ roots }) => roots.some((root) => below(root, path) === rest));
      const sls = rest === HIGHSTATE ? rest : slsName(rest);
      for (const { name: environment, isBorrowed } of serving) {
        if (isBorrowed && sls !== HIGHSTATE) continue;
        const environments = sls === HIGHSTATE && !isBorrowed ? together : [environment];
        const name = environments[0] === "base" ? sls : `${environment}:${sls}`;
        if (!found.has(name)) found.set(name, { name, sls, environments, path: real });
      }
    }
    return [...found.values()];
  }

  isUnderRoot(path: string): boolean {
    const { state, pillar } = this.environments;
    return [...state, ...pillar].some(({ roots }) => roots.some((root) => below(root, path) !== undefined));
  }

  /** Whether any environment serves a file or a folder under this name. */
  readonly serves = memoized((location: string) =>
    this.environments.state.some(({ roots }) =>
      roots.some((root) => existsSync(join(this.folder, root, location))),
    ),
  );

  /** The files under a root, and the master configs, that differ. One that only changed its path counts as moved. */
  changedSince(before: Side): ChangedFile[] {
    const isUsed = (path: string): boolean =>
      isMasterConfig(path) || path.endsWith(".sls") || this.isUnderRoot(path) || before.isUnderRoot(path);
    const paths = [
      ...new Set([...before.#files, ...this.#files].flatMap(([path, real]) => (isUsed(path) ? real : []))),
    ].sort();
    const gone = groupBy(
      paths.filter((path) => !this.tree.has(path)),
      (path) => before.text(path),
    );
    const changed = paths
      .filter((path) => this.tree.has(path))
      .flatMap((path) => {
        const old = before.tree.has(path) ? path : gone.get(this.text(path))?.shift();
        const [was, is] = [old && join(before.folder, old), join(this.folder, path)];
        return old === path && was && readFileSync(was).equals(readFileSync(is))
          ? []
          : { before: old, after: path };
      });
    return [...changed, ...[...gone.values()].flat().map((path) => ({ before: path, after: undefined }))];
  }
}

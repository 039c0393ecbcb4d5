import { posix } from "node:path";
import { groupBy } from "../../base/maps.ts";
import type { Context } from "../../document/context.ts";
import { isTrue, masterSettings } from "../../salt/settings.ts";
import type { Target } from "../../salt/target.ts";
import type { Use } from "../references/uses.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown, siteKey } from "../values/text.ts";
import { includesOf, nestingKeysOf } from "./includes.ts";
import { readTop } from "./top-targets.ts";

/** A pillar file, as one of those that are merged for a minion. */
export interface Layer {
  readonly path: string;
  /** False where Jinja, or a target that the minion may or may not match, decides it. */
  readonly isCertain: boolean;
  /** Where the top file lists it. */
  readonly context: Context;
  /** It comes from a target that has an audience of its own, which covers what becomes of it. */
  readonly isForeign?: boolean;
}

/** Minions that get the same pillar files, in the order in which Salt merges them. */
export interface Audience {
  readonly target: Target;
  readonly layers: readonly Layer[];
}

type Listed = Omit<Layer, "context">;

/** Works out in which order minions get some of a tree's pillar files. */
export class PillarLayers {
  readonly audiences: Audience[] = [];
  /** The files, as often and in the order that top files bring them in. */
  readonly order: string[] = [];
  /** The places that may bring in files unseen. */
  readonly unseen: { readonly path: string; readonly start: number }[] = [];
  readonly #tree: SaltTree;
  readonly #wanted: ReadonlySet<string>;
  readonly #takesNested: boolean;
  readonly #includesWin: boolean;
  readonly #expanded = new Map<string, Listed[]>();

  /** With `takesNested`, a file that is included under a `key` counts too. */
  constructor(tree: SaltTree, paths: readonly string[], takesNested = false) {
    this.#takesNested = takesNested;
    this.#tree = tree;
    this.#wanted = new Set(paths);
    this.#includesWin = isTrue(
      masterSettings(tree, ["pillar_includes_override_sls"]).at(-1)?.scalar?.literal,
    );
    const topless: string[][] = [];
    for (const [root, own] of groupBy(paths, (path) => tree.pillarRootOf(path))) {
      const top = root === undefined ? undefined : tree.find(posix.join(root, "top.sls"));
      if (!top) topless.push(own);
      else this.#read(top);
    }
    // A file that is alone under its root, as a formula's test pillar is, has nothing to be merged with.
    const listed = new Set(this.order);
    for (const own of topless) {
      const [path, other] = own.filter((each) => !listed.has(each));
      if (path && other) this.unseen.push({ path, start: 0 });
    }
  }

  #read(top: string): void {
    const { targets: printed, unseen } = readTop(this.#tree, top);
    for (const { path, start } of unseen) this.unseen.push({ path, start });

    const contexts = new Map(printed.map(({ target, context }) => [target, context]));
    const listed = new Map<Target, { layers: Layer[]; entry: string }[]>();
    for (const { target, context: own, isSingle, entries } of printed) {
      const lists = entries.flatMap((use) => {
        const context = use.node?.context ?? own;
        const layers = this.#named(use, isSingle && context === own).map((each) => ({ ...each, context }));
        const name = isKnown(use.name) ? use.name.text : use.at.source;
        return layers.length > 0 ? [{ layers, entry: `${siteKey(target.environment)} ${name}` }] : [];
      });
      if (lists.length > 0) listed.set(target, lists);
      for (const { path } of lists.flatMap(({ layers }) => layers)) this.order.push(path);
    }

    const targets = [...listed.keys()];
    const positions = new Map(targets.map((target, index) => [target, index]));
    const open = targets.filter(({ minions }) => !minions);
    const naming = groupBy(
      targets.flatMap((target) => target.minions?.map((id) => ({ id, target })) ?? []),
      ({ id }) => id,
    );
    /** Salt takes each name at its first mention, and a file that is merged twice counts where it comes last. */
    const layersOf = (own: Target, matched: readonly (readonly [Target, boolean | undefined])[]): Layer[] => {
      const seen = new Set<string>();
      const layers = matched
        .filter(([, matches]) => matches !== false)
        .toSorted(([a], [b]) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0))
        .flatMap(([target, matches]) => {
          const context = contexts.get(target);
          const isSure = !!matches && (!context?.fork || context === contexts.get(own));
          return (listed.get(target) ?? []).flatMap(({ layers: each, entry }) => {
            if (seen.has(entry)) return [];
            if (isSure && each.every(({ isCertain }) => isCertain)) seen.add(entry);
            const isForeign = !matches && !own.minions;
            return each.map((layer) => ({ ...layer, isCertain: layer.isCertain && isSure, isForeign }));
          });
        });
      return lastOfEach(layers);
    };
    for (const target of targets) {
      const picksAll = (other: Target): boolean => other.text === "*";
      const reaches = (other: Target): boolean | undefined =>
        other === target || picksAll(other) || (!picksAll(target) && target.couldMeet(other) && undefined);
      const candidates = (id: string): Target[] => [
        ...open,
        ...(naming.get(id) ?? []).map((each) => each.target),
      ];
      const sequences = target.minions?.map((id) =>
        layersOf(
          target,
          candidates(id).map((other) => [other, other.matches(id)]),
        ),
      ) ?? [
        layersOf(
          target,
          open.map((other) => [other, reaches(other)]),
        ),
      ];
      for (const layers of new Map(
        sequences.map((each) => [each.map(({ path }) => path).join("\n"), each]),
      ).values())
        this.audiences.push({ target, layers });
    }
  }

  /** The wanted files that an SLS name brings in. */
  #named(use: Use, isPrinted: boolean): Listed[] {
    const { certain, possible } = this.#tree.index.filesOf(use);
    const isSure = isPrinted && !use.isDead && use.at.known !== undefined;
    return [...certain, ...possible]
      .flatMap((path) => this.#expand(path))
      .map((layer) => ({ ...layer, isCertain: layer.isCertain && isSure }));
  }

  #expand(path: string): Listed[] {
    const known = this.#expanded.get(path);
    if (known) return known;
    const own = this.#wanted.has(path) ? [{ path, isCertain: true }] : [];
    this.#expanded.set(path, own);
    const included = includesOf(this.#tree, path)
      .filter((include) => this.#takesNested || nestingKeysOf(include).length === 0)
      .flatMap((include) => this.#named(include, !include.node?.context.fork));
    const layers = lastOfEach(this.#includesWin ? [...own, ...included] : [...included, ...own]);
    this.#expanded.set(path, layers);
    return layers;
  }
}

/** Drops each layer that is sure to be merged again later. */
function lastOfEach<T extends Listed>(layers: readonly T[]): T[] {
  const [sure, possible] = [new Set<string>(), new Set<string>()];
  return layers
    .toReversed()
    .filter(({ path, isCertain }) => {
      const seen = isCertain ? sure : possible;
      return !sure.has(path) && !seen.has(path) && seen.add(path);
    })
    .reverse();
}

import { posix } from "node:path";
import { addTo } from "../../base/maps.ts";
import { phraseMatches } from "../../compat/naming.ts";
import type { Phrase, Reference } from "../../compat/phrase.ts";
import { References } from "../../compat/references.ts";
import type { Context } from "../../document/context.ts";
import type { SaltTree } from "../../model/tree.ts";
import { isTrue, masterSettings } from "../settings.ts";
import { hiddenTargetsIn, type Target, targetsIn } from "../target.ts";
import { includers, includesOf, nestingKeyOf } from "./includes.ts";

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
  /** The files that are wanted, or may include one. */
  readonly #relevant: readonly string[];
  readonly #includesWin: boolean;
  readonly #expanded = new Map<string, Listed[]>();

  constructor(tree: SaltTree, paths: readonly string[]) {
    this.#tree = tree;
    this.#wanted = new Set(paths);
    this.#relevant = [...new Set([...paths, ...includers(tree)])].sort();
    this.#includesWin = isTrue(
      masterSettings(tree, ["pillar_includes_override_sls"]).at(-1)?.scalar?.literal,
    );
    const topless: string[][] = [];
    for (const [root, own] of groupBy(paths, (path) => tree.pillarRootOf(path))) {
      const top = root === undefined ? undefined : tree.find(posix.join(root, "top.sls"));
      if (!top) topless.push(own);
      else if (!tree.tryDocument(top, (document) => this.#read(References.of(document, tree))))
        this.unseen.push({ path: top, start: 0 });
    }
    // A file that is alone under its root, as a formula's test pillar is, has nothing to be merged with.
    const listed = new Set(this.order);
    for (const own of topless) {
      const [path, other] = own.filter((each) => !listed.has(each));
      if (path && other) this.unseen.push({ path, start: 0 });
    }
  }

  #read(references: References): true {
    const { document } = references;
    const printed = targetsIn(document).flatMap(({ node }) => [...node.holes, ...node.scalars]);
    for (const { start } of [...hiddenTargetsIn(document), ...printed, ...document.unseen()])
      this.unseen.push({ path: document.path, start });

    const entries = groupBy(references.topEntries, ({ matcher }) => matcher);
    const listed = new Map<Target, { layers: Layer[]; entry: string }[]>();
    for (const target of targetsIn(document).sort((a, b) => orderOf(a) - orderOf(b))) {
      const lists = (entries.get(target.node) ?? []).flatMap((entry) => {
        const context = contextOf(entry) ?? target.node.context;
        const layers = this.#named(entry.target, context === target.node.context).map((each) => ({
          ...each,
          context,
        }));
        return layers.length > 0
          ? [{ layers, entry: `${target.environment.start} ${entry.target.text}` }]
          : [];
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
          const isSure = !!matches && (!target.node.context.fork || target.node.context === own.node.context);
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
    return true;
  }

  /** The wanted files that an SLS name brings in. */
  #named(name: Phrase, isCertain: boolean): Listed[] {
    const tree = this.#tree;
    const root = tree.pillarRootOf(name.path);
    const exact = name.value !== undefined && tree.resolveSls(name.path, name.value);
    const fits = (path: string): boolean => {
      const value = tree.slsNameOf(path) ?? "";
      return (
        tree.pillarRootOf(path) === root &&
        phraseMatches(name, { ...name, text: value, value, patterns: [[value]] }) !== false
      );
    };
    const isSure = isCertain && name.value !== undefined;
    return (exact ? [exact] : this.#relevant.filter(fits))
      .flatMap((path) => this.#expand(path))
      .map((layer) => ({ ...layer, isCertain: layer.isCertain && isSure }));
  }

  #expand(path: string): Listed[] {
    const known = this.#expanded.get(path);
    if (known) return known;
    const own = this.#wanted.has(path) ? [{ path, isCertain: true }] : [];
    this.#expanded.set(path, own);
    const included = includesOf(this.#tree, path)
      .filter((include) => nestingKeyOf(include) === undefined)
      .flatMap((include) => this.#named(include.sls, !contextOf(include)?.fork));
    const layers = lastOfEach(this.#includesWin ? [...own, ...included] : [...included, ...own]);
    this.#expanded.set(path, layers);
    return layers;
  }
}

function contextOf({ site }: Reference): Context | undefined {
  return "node" in site ? site.node.context : undefined;
}

function orderOf({ node }: Target): number {
  return Number(node.items.flatMap((item) => item.get("order")).at(-1)?.scalar?.literal) || 0;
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

function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

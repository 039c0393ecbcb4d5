import { addTo, closure, groupBy, memoized, NONE, once } from "../../base/maps.ts";
import type { Queries } from "../../base/queries.ts";
import type { LoadGraph } from "../references/load-graph.ts";
import type { Use } from "../references/uses.ts";
import type { Render } from "../render/render.ts";
import type { SlsNames } from "../tree/sls-names.ts";
import type { DataNode } from "../values/node.ts";

/** The entries of a render's `include`, or of its targets if it is a top file. */
export const includeItemsOf = ({ uses }: Render): Use[] =>
  uses.filter(({ via }) => via === "include" || via === "top");

/** The targets of a top file that have entries. */
export const targetsIn = (top: Render): DataNode[] => [
  ...new Set(includeItemsOf(top).flatMap(({ matcher }) => matcher ?? [])),
];

/** What some entries bring in. It is open if some of that is not in the tree, or cannot be seen. */
export interface Brought {
  readonly files: readonly string[];
  readonly isOpen: boolean;
}

/** A target of a top file, by its place in `targetsIn`. */
export interface Target {
  readonly top: string;
  readonly index: number;
  readonly isForAll: boolean;
}

/** What one file brings in. */
interface Edges extends Brought {
  readonly targets: readonly (Target & Brought)[];
  /** For `SlsNames.matching`, the names that are known only in part. */
  readonly patterns: readonly string[];
}

/** Whether every minion that one target picks gets the other's SLS files. */
export const implies = (target: Target, other: Target): boolean =>
  target.top === other.top && (target.index === other.index || other.isForAll);

/** Which files bring which into a run, in some Jinja branch. It is plain data, so a later run asks it without a render. */
export class RunGraph {
  readonly edgesOf: (path: string) => Edges;
  /** The files and targets that name an SLS themselves. */
  readonly parentsOf: (path: string) => readonly (string | Target)[];
  /** Whether an entry whose name is known only in part could bring an SLS in. */
  readonly mayBeNamed: (path: string) => boolean;

  constructor(queries: Queries, loads: LoadGraph, names: SlsNames) {
    const broughtBy = (entries: readonly Use[]): Brought => {
      const answers = entries.map((use) => names.filesOf(use));
      return {
        files: answers.flatMap(({ certain }) => certain),
        isOpen: answers.some(({ certain, complete }) => !complete || certain.length === 0),
      };
    };
    this.edgesOf = queries.define("edges of runs", (path) => {
      if (!path.endsWith(".top") && !loads.isReadable(path))
        return { files: [], isOpen: false, targets: [], patterns: [] };
      const render = loads.renderer.of(path);
      const entries = includeItemsOf(render);
      const under = groupBy(entries, ({ matcher }) => matcher);
      const { files, isOpen } = broughtBy(under.get(undefined) ?? NONE);
      return {
        files,
        isOpen: isOpen || !render.isWhole,
        targets: targetsIn(render).map((target, index) => ({
          top: path,
          index,
          isForAll: target.name === "*",
          ...broughtBy(under.get(target) ?? NONE),
        })),
        patterns: entries.flatMap((use) => names.patternsOf(use)),
      };
    });
    const paths = (): string[] => [...loads.everySls(), ...loads.topPaths()];
    const parents = once(() => {
      const found = new Map<string, (string | Target)[]>();
      for (const path of paths()) {
        const { files, targets } = this.edgesOf(path);
        for (const file of new Set(files)) addTo(found, file, path);
        for (const { files, top, index, isForAll } of targets)
          for (const file of new Set(files)) addTo(found, file, { top, index, isForAll });
      }
      return found;
    });
    this.parentsOf = queries.define("parents in runs", (path) => parents().get(path) ?? NONE);
    const matches = once(() =>
      [...new Set(paths().flatMap((path) => this.edgesOf(path).patterns))].map(names.matching),
    );
    this.mayBeNamed = queries.define("may be named", (path) => matches().some((files) => files.has(path)));
  }

  /** Some SLS files, with all that they include. */
  below(paths: readonly string[]): Set<string> {
    return closure(paths, (each) => this.edgesOf(each).files);
  }

  /** An SLS, with the others that include it. */
  readonly includersOf = memoized(
    (path: string): ReadonlySet<string> =>
      closure([path], (each) => this.parentsOf(each).filter((parent) => typeof parent === "string")),
  );

  /** The targets of top files that bring an SLS in. */
  readonly targetsOf = memoized((path: string): Target[] => {
    const all = [...this.includersOf(path)].flatMap((each) =>
      this.parentsOf(each).filter((parent) => typeof parent !== "string"),
    );
    return [...new Map(all.map((target) => [`${target.index} ${target.top}`, target])).values()];
  });

  /** Whether some SLS or some target of a top file applies both, counting what `'*'` gives every minion. */
  together(a: string, b: string): boolean {
    const [ofA, ofB] = [this.includersOf(a), this.includersOf(b)];
    const [few, many] = ofA.size < ofB.size ? [ofA, ofB] : [ofB, ofA];
    for (const source of few) if (many.has(source)) return true;
    return this.targetsOf(a).some((mine) =>
      this.targetsOf(b).some((theirs) => implies(mine, theirs) || implies(theirs, mine)),
    );
  }

  /** Every SLS that is `together` with this one. */
  companionsOf(path: string): Set<string> {
    const mine = this.targetsOf(path);
    const targets = [...new Set(mine.map(({ top }) => top))]
      .flatMap((top) => this.edgesOf(top).targets)
      .filter((other) => mine.some((own) => implies(own, other) || implies(other, own)));
    return this.below([...this.includersOf(path), ...targets.flatMap(({ files }) => files)]);
  }

  /** Whether some run that applies an SLS may have states that the tree does not show. */
  isInOpenRun(path: string, isRead: (path: string) => boolean): boolean {
    return (
      this.#hasOpen([...this.includersOf(path)], isRead) ||
      this.targetsOf(path).some((target) => this.isOpen(target, isRead))
    );
  }

  /** Whether a minion that a target picks may get SLS files that the tree does not show. */
  isOpen(target: Target, isRead: (path: string) => boolean): boolean {
    const top = this.edgesOf(target.top);
    return (
      top.isOpen ||
      top.targets.some(
        (other) => implies(target, other) && (other.isOpen || this.#hasOpen(other.files, isRead)),
      )
    );
  }

  #hasOpen(paths: readonly string[], isRead: (path: string) => boolean): boolean {
    return [...this.below(paths)].some((each) => this.edgesOf(each).isOpen || !isRead(each));
  }
}

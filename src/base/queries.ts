// Results that outlive a run. Each is used again for as long as all that it read is unchanged.
import { type Dependency, dependOn, track } from "./dependencies.ts";
import { memoized } from "./maps.ts";

/** Names the functions whose results may be kept. A result must be plain data, as JSON has it. */
export interface Queries {
  /** Whether the results are kept, so that asking costs less than working them out. */
  readonly areKept: boolean;
  define<Value>(name: string, compute: (key: string) => Value): (key: string) => Value;
  /** Notes that the running query reads a file. */
  noteRead(path: string): void;
}

/** Results that last for one run. */
export const UNKEPT: Queries = { areKept: false, define: (_, compute) => memoized(compute), noteRead() {} };

/** The graph of a run, with sources before what read them. A source is an index, and only a query has a name. */
export type SavedGraph = readonly (readonly [
  sources: number[],
  name?: string,
  key?: string,
  json?: string,
])[];

/** The name of the only query that reads no others. Its result is a digest of a file. */
const FILE = "file";

class Node implements Dependency {
  sources: readonly Dependency[];
  /** Whether it is as in the saved run. Absent until that is asked. */
  isSame: boolean | undefined;

  constructor(sources: readonly Dependency[]) {
    this.sources = sources;
  }
}

class Result extends Node {
  readonly name: string;
  readonly key: string;
  /** Empty for `undefined`, and absent before the first run. */
  json: string | undefined;
  value: unknown;

  constructor(sources: readonly Dependency[], name: string, key: string, json?: string) {
    super(sources);
    this.name = name;
    this.key = key;
    this.json = json;
  }
}

/** The results of an earlier run, brought up to date as they are asked for. All must be asked within one query. */
export class KeptQueries implements Queries {
  readonly areKept = true;
  /** Whether any result had to be worked out, so that the graph is worth saving. */
  hasChanged = false;
  readonly #computes = new Map<string, (key: string) => unknown>();
  readonly #resultsOf = memoized((_name: string) => new Map<string, Result>());
  readonly noteRead: (path: string) => void;
  #outermost: Result | undefined;

  constructor(digestOf: (path: string) => string, saved: SavedGraph = []) {
    const nodes: Node[] = [];
    for (const [indexes, name, key = "", json] of saved) {
      const sources = indexes.map((index) => nodes[index] as Node);
      const node = name === undefined ? new Node(sources) : new Result(sources, name, key, json);
      if (node instanceof Result) this.#resultsOf(node.name).set(key, node);
      nodes.push(node);
    }
    this.noteRead = this.define(FILE, digestOf);
  }

  define<Value>(name: string, compute: (key: string) => Value): (key: string) => Value {
    if (this.#computes.has(name)) throw new Error(`two queries are named ${name}`);
    this.#computes.set(name, compute);
    const results = this.#resultsOf(name);
    return (key) => {
      let result = results.get(key);
      if (!result) {
        result = new Result([], name, key);
        results.set(key, result);
      }
      this.#outermost ??= result;
      if (result.isSame === undefined) this.#update(result, compute);
      dependOn(result);
      result.value ??= result.json ? JSON.parse(result.json) : undefined;
      return result.value as Value;
    };
  }

  /** Sources are tried in the order in which they were read, so none is worked out that is no longer needed. */
  readonly #isSame = (dependency: Dependency): boolean => {
    const node = dependency as Node;
    if (node.isSame !== undefined) return node.isSame;
    if (!(node instanceof Result)) {
      node.isSame = node.sources.every(this.#isSame);
      return node.isSame;
    }
    const compute = this.#computes.get(node.name);
    return compute !== undefined && this.#update(node, compute);
  };

  /** A result that comes out as before leaves what read it standing. */
  #update(result: Result, compute: (key: string) => unknown): boolean {
    const isStanding =
      result.json !== undefined && result.name !== FILE && result.sources.every(this.#isSame);
    if (!isStanding) ({ value: result.value, sources: result.sources } = track(() => compute(result.key)));
    const json = isStanding ? result.json : (JSON.stringify(result.value) ?? "");
    result.isSame = json === result.json;
    result.json = json;
    this.hasChanged ||= !result.isSame;
    return result.isSame;
  }

  /** The first query that was asked, with all that it rests on. */
  save(): SavedGraph {
    const graph: SavedGraph[number][] = [];
    const indexes = new Map<Dependency, number>();
    const add = (node: Dependency): number => {
      const known = indexes.get(node);
      if (known !== undefined) return known;
      const sources = node.sources.map(add);
      indexes.set(node, graph.length);
      return graph.push(node instanceof Result ? [sources, node.name, node.key, node.json] : [sources]) - 1;
    };
    if (this.#outermost) add(this.#outermost);
    return graph;
  }
}

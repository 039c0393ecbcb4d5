// Results that outlive a run. Each is used again for as long as all that it read is unchanged.
import { type Dependency, dependOn, track } from "./dependencies.ts";
import { addTo, memoized, NONE } from "./maps.ts";
import { type PackedGraph, QueryGraph } from "./query-graph.ts";

/** Names the functions whose results may be kept. A result is plain data as JSON has it, or `undefined`. */
export interface Queries {
  /** Whether the results are kept, so that asking costs less than working them out. */
  readonly areCached: boolean;
  define<Value>(name: string, compute: (key: string) => Value): (key: string) => Value;
  /** Notes that the running query reads a file. */
  noteRead(path: string): void;
}

/** Results that last for one run. */
export const UNCACHED: Queries = {
  areCached: false,
  define: (_, compute) => memoized(compute),
  noteRead() {},
};

/** The name of the only query that reads no others. Its result is a digest of a file. */
const FILE = "file";

/** A query's result in this run. */
interface Result extends Dependency {
  readonly node: number;
  readonly value: unknown;
}

/** The results of an earlier run, brought up to date as they are asked for. The first query must ask all that is to be saved. */
export class CachedQueries implements Queries {
  readonly areCached = true;
  readonly noteRead: (path: string) => void;
  /** Whether any result is new, so that they are worth saving. */
  hasChanged = false;
  readonly #graph: QueryGraph;
  readonly #computes = new Map<string, (key: string) => unknown>();
  readonly #savedNodes = new Map<string, number[]>();
  /** For each saved node that has been looked at, whether it is as it was. */
  readonly #verdicts: (boolean | undefined)[];
  readonly #unnamed = new Map<Dependency, number>();
  #root: number | undefined;

  constructor(digestOf: (path: string) => string, saved?: PackedGraph) {
    this.#graph = new QueryGraph(saved);
    this.#verdicts = new Array(this.#graph.names.length);
    this.#graph.names.forEach((name, node) => void addTo(this.#savedNodes, name, node));
    this.noteRead = this.define(FILE, digestOf);
  }

  define<Value>(name: string, compute: (key: string) => Value): (key: string) => Value {
    if (this.#computes.has(name)) throw new Error(`two queries are named ${name}`);
    this.#computes.set(name, compute);
    const graph = this.#graph;
    const results = new Map<string, Result>();
    let saved: Map<string | undefined, number> | undefined;
    const find = (key: string): Result => {
      saved ??= new Map(this.#savedNodes.get(name)?.map((node) => [graph.keys[node], node]));
      const known = saved.get(key);
      const node = known ?? graph.add(name, key, NONE);
      this.#root ??= node;
      let value: unknown;
      if (known === undefined) value = this.#run(node, compute);
      else {
        this.#isSame(node);
        [value] = JSON.parse(graph.results[node] as string) as [unknown];
      }
      const result = { sources: NONE, node, value: value ?? undefined };
      results.set(key, result);
      return result;
    };
    return (key) => {
      const result = results.get(key) ?? find(key);
      dependOn(result);
      return result.value as Value;
    };
  }

  /**
   * Sources are tried in the order in which they were read, so none is worked out that is no longer needed.
   * A result that comes out as before leaves what read it standing.
   */
  readonly #isSame = (node: number): boolean => {
    let verdict = this.#verdicts[node];
    if (verdict !== undefined) return verdict;
    const graph = this.#graph;
    const [name, old] = [graph.names[node] as string, graph.results[node]];
    verdict = name !== FILE && graph.everySource(node, this.#isSame);
    if (!verdict && name) {
      const compute = this.#computes.get(name);
      if (!compute) throw new Error(`the query ${name} must be defined before any is asked`);
      this.#run(node, compute);
      verdict = graph.results[node] === old;
    }
    this.#verdicts[node] = verdict;
    return verdict;
  };

  #run(node: number, compute: (key: string) => unknown): unknown {
    const graph = this.#graph;
    const { value, sources } = track(() => compute(graph.keys[node] as string));
    const json = JSON.stringify([value]);
    this.hasChanged ||= json !== graph.results[node];
    graph.results[node] = json;
    graph.setSources(node, sources.map(this.#nodeOf));
    return value;
  }

  readonly #nodeOf = (dependency: Dependency): number => {
    if ("node" in dependency) return (dependency as Result).node;
    const node =
      this.#unnamed.get(dependency) ?? this.#graph.add("", "", dependency.sources.map(this.#nodeOf));
    this.#unnamed.set(dependency, node);
    return node;
  };

  /** The first query that was asked, with all that it rests on. */
  save(): PackedGraph | undefined {
    return this.#root === undefined ? undefined : this.#graph.pack(this.#root);
  }
}

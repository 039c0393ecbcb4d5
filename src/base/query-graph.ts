/** A graph as it is stored. A large tree has a hundred thousand nodes, which as objects take longer to load than to check. */
export interface PackedGraph {
  readonly strings: readonly string[];
  /** For each node: its name, key and result as indexes of `strings`, how many sources it has, and those. */
  readonly numbers: Int32Array;
}

/** What queries gave and what they read. A node is a number. One with no name only stands for its sources. */
export class QueryGraph {
  readonly names: string[] = [];
  readonly keys: string[] = [];
  /** As JSON. */
  readonly results: string[] = [];
  readonly #packed: Int32Array;
  /** A node's sources, or where they are in `#packed`. */
  readonly #sources: (readonly number[] | number)[] = [];

  constructor({ strings, numbers }: PackedGraph = { strings: [], numbers: new Int32Array() }) {
    this.#packed = numbers;
    const stringAt = (at: number): string => strings[numbers[at] as number] as string;
    for (let at = 0; at < numbers.length; at += 4 + (numbers[at + 3] as number)) {
      this.names.push(stringAt(at));
      this.keys.push(stringAt(at + 1));
      this.results.push(stringAt(at + 2));
      this.#sources.push(at + 3);
    }
  }

  add(name: string, key: string, sources: readonly number[]): number {
    this.names.push(name);
    this.keys.push(key);
    this.results.push("");
    return this.#sources.push(sources) - 1;
  }

  setSources(node: number, sources: readonly number[]): void {
    this.#sources[node] = sources;
  }

  /** Whether `test` holds for each source of a node, in order. */
  everySource(node: number, test: (source: number) => boolean): boolean {
    const own = this.#sources[node] ?? [];
    if (typeof own !== "number") return own.every(test);
    for (let at = own + 1, end = at + (this.#packed[own] as number); at < end; at++)
      if (!test(this.#packed[at] as number)) return false;
    return true;
  }

  /** One node, with all that it rests on. */
  pack(root: number): PackedGraph {
    const order = [root];
    const places = new Int32Array(this.names.length).fill(-1);
    places[root] = 0;
    const strings = new Map<string, number>();
    const numbers: number[] = [];
    const addString = (text = ""): void => {
      const index = strings.get(text) ?? strings.set(text, strings.size).size - 1;
      numbers.push(index);
    };
    const addSource = (source: number): boolean => {
      if (places[source] === -1) places[source] = order.push(source) - 1;
      return numbers.push(places[source] as number) > 0;
    };
    for (const node of order) {
      addString(this.names[node]);
      addString(this.keys[node]);
      addString(this.results[node]);
      const start = numbers.push(0);
      this.everySource(node, addSource);
      numbers[start - 1] = numbers.length - start;
    }
    return { strings: [...strings.keys()], numbers: Int32Array.from(numbers) };
  }
}

import { addTo, memoized, once } from "../base/maps.ts";
import data from "./data/vocabulary.json" with { type: "json" };
import { RELEASES, type Release } from "./releases.ts";
import { loosest, parseSignature, type Signature } from "./signature.ts";

type Table = "states" | "calls" | "keywords" | "modules" | "open" | "jinja";
/** The first release is whole. A later one has what differs, with null for what left. */
const CHANGES: Record<Release, Record<Table, Record<string, string | null>>> = data;

export type Loader = "states" | "modules";

/** The functions, arguments and filters that Salt has in any of some releases. */
export class Vocabulary {
  readonly releases: readonly Release[];

  constructor(releases: readonly Release[] = RELEASES) {
    this.releases = releases;
  }

  /** For each key, its row in each release that has it. */
  readonly #table = memoized((table: Table) => {
    const rows = new Map<string, string[]>();
    let current: Record<string, string | null> = {};
    for (const release of RELEASES) {
      current = { ...current, ...CHANGES[release][table] };
      if (!this.releases.includes(release)) continue;
      for (const [key, row] of Object.entries(current)) if (row !== null) addTo(rows, key, row);
    }
    return rows;
  });

  readonly #wordsIn = memoized((table: Table) =>
    memoized((key: string) => [
      ...new Set(
        this.#table(table)
          .get(key)
          ?.flatMap((row) => row.split(" ")),
      ),
    ]),
  );

  #words(table: Table, key: string): readonly string[] {
    return this.#wordsIn(table)(key);
  }

  readonly #stateModules = once(() => {
    const modules = new Map<string, string[]>();
    for (const name of this.#table("states").keys()) addTo(modules, ...(name.split(".") as [string, string]));
    return modules;
  });

  modules(loader: Loader): string[] {
    return [...(loader === "states" ? this.#stateModules() : this.#table("modules")).keys()];
  }

  /** There are none for a module that Salt lacks. */
  functionsOf(loader: Loader, module: string): readonly string[] {
    return loader === "states" ? (this.#stateModules().get(module) ?? []) : this.#words("modules", module);
  }

  /** A module that makes functions as it loads may have any. */
  hasFunction(loader: Loader, name: string): boolean {
    const [module = "", short = ""] = name.split(".");
    return this.functionsOf(loader, module).includes(short) || this.#words("open", loader).includes(module);
  }

  /** Each as `module.function`. */
  functions(loader: Loader): string[] {
    return this.modules(loader).flatMap((module) =>
      this.functionsOf(loader, module).map((name) => `${module}.${name}`),
    );
  }

  /** That of a state function or, from `calls`, of a common execution function. */
  signatureOf(name: string, table: "states" | "calls" = "states"): Signature | undefined {
    return this.#signaturesIn(table)(name);
  }

  readonly #signaturesIn = memoized((table: Table) =>
    memoized((name: string) => {
      const rows = this.#table(table).get(name);
      return rows && loosest(rows.map(parseSignature));
    }),
  );

  /** The names that a state module reads from `**kwargs`. */
  keywordsOf(module: string): readonly string[] {
    return this.#words("keywords", module);
  }

  /** Every name that some state function has as a parameter. */
  readonly parameters = once(
    () => new Set([...this.#table("states").values()].flat().flatMap((row) => parseSignature(row).names)),
  );

  readonly jinja = memoized((kind: "filters" | "tests") => new Set(this.#words("jinja", kind)));
}

/** That of one release, or else of them all. */
export const vocabularyOf = memoized((release: Release | undefined) => new Vocabulary(release && [release]));

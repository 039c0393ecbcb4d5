// Where the last part of a key is written. A look-up ties its own spelling to those of the entries that it may find,
// so a default that is read through the same variable as pillar is the same key.
import { addTo, closure } from "../../base/maps.ts";
import { GAP } from "../../salt/globs.ts";
import type { SaltTree } from "../tree/tree.ts";
import { type PartialString, type Site, saysSomething, siteKey } from "../values/text.ts";
import type { MapEntry, MapShape, Value } from "../values/value.ts";
import type { Access, MappingUse } from "./accesses.ts";
import { keyFlow } from "./flow.ts";
import {
  below,
  couldBe,
  fit,
  type Holder,
  holdersOf,
  isPath,
  type KeyPath,
  keysOf,
  type Store,
  within,
} from "./holders.ts";
import { type PathSegment, type Spelling, spellingKey, spellingOf, stepsOf } from "./path-segments.ts";
import { type PillarEntries, pillarEntries } from "./pillar-entries.ts";

export interface KeyReference {
  readonly at: Site;
  readonly via: string;
  /** Absent where Jinja builds the name, or it is a keyword argument. */
  readonly spelling: Spelling | undefined;
  /** Absent for an entry of a mapping. */
  readonly step?: PathSegment;
  readonly map?: MapShape;
}

/**
 * `computed`: Jinja or a glob may make the key here. `shared`: the same text stands for another key too.
 * `untraced`: it is looked up in what could not be followed, and may be its parent.
 * `copied`: a parent gets its data from another part of pillar, which has the name.
 * `keys` and `whole`: the name is read along with all the others of its mapping.
 */
export interface KeyDoubt {
  readonly at: Site;
  readonly via: string;
  readonly cause: "computed" | "shared" | "untraced" | "copied" | "keys" | "whole";
  /** The level of a look-up that may be the key. */
  readonly step?: PathSegment;
}

/** References that can only be renamed together. */
interface Tie {
  readonly references: readonly KeyReference[];
  readonly fit: ReturnType<typeof fit>;
  /** It is also about something other than the key. */
  readonly isShared: boolean;
  readonly twins?: readonly (readonly string[])[];
}

/** A look-up that finds the key and, as the map of a formula merges `app:lookup` with `app`, its twin too. */
export interface Twin {
  readonly at: Site;
  readonly key: readonly string[];
}

const FITS = ["yes", "maybe", "unknown", "no"] as const;
const best = (fits: readonly Tie["fit"][]): Tie["fit"] => FITS.find((each) => fits.includes(each)) ?? "no";

/** The places that spell the last part of a key of pillar or the grains, and those that may depend on it unseen. */
export class KeyReferences {
  readonly certain: KeyReference[] = [];
  readonly doubts: KeyDoubt[] = [];
  /** Places of which too little is known to tell whether they have the key. */
  readonly unknown: Site[] = [];
  /** The look-ups of the same name that are of other keys. */
  readonly others: KeyReference[] = [];
  readonly twins: Twin[] = [];
  readonly #store: Store;
  readonly #name: string;
  /** The key, with `*` for the items of each list on its way. */
  readonly #key: readonly string[];
  /** The lengths of the paths above it at which the tree's pillar has a list. */
  readonly #lists: number[] = [];
  readonly #spellings = new Set<string>();

  /** A search of all that a tree has. */
  static in(tree: SaltTree, store: Store, key: readonly string[]): KeyReferences {
    return new KeyReferences(
      store,
      key,
      keyFlow(tree).accesses,
      store === "pillar" ? pillarEntries(tree) : undefined,
    );
  }

  constructor(
    store: Store,
    key: readonly string[],
    accesses: readonly Access[],
    pillar: PillarEntries | undefined,
  ) {
    this.#store = store;
    this.#name = key.at(-1) ?? "";
    const lists = pillar?.lists ?? [];
    const full = [...key];
    for (let at = 1; at < full.length; at++) {
      if (!lists.some((parts) => parts.length === at && fit(parts, full) === "yes")) continue;
      this.#lists.push(at);
      if (!/^(?:\*|\d+)$/.test(full[at] ?? "")) full.splice(at, 0, "*");
    }
    this.#key = full;
    const lookUps = accesses.filter((each) => each.kind === "look-up");
    const uses = accesses.filter((each) => each.kind !== "look-up" && each.kind !== "layers");
    const steps = lookUps.flatMap((each) =>
      stepsOf(
        each,
        (part) =>
          couldBe(part, this.#name) ||
          (each.via === "target" && part.toLowerCase() === this.#name.toLowerCase()),
      ),
    );
    const isSpelt = ({ name }: PathSegment): boolean => name === this.#name;
    this.#settle([
      ...(pillar ? this.#definitions(pillar) : []),
      ...uses.flatMap((use) => (use.kind === "merge" ? this.#mirrors(use) : [])),
      ...steps.filter(isSpelt).map((step) => this.#tieOf(step)),
    ]);
    for (const step of steps.filter((each) => !isSpelt(each))) {
      const { lookUp, holders } = step;
      const part = lookUp.path.map(({ text }) => text).join("");
      this.#weigh(
        { ...lookUp, step },
        "computed",
        this.#holds(holders),
        holders,
        saysSomething({ text: part }),
      );
    }
    for (const use of uses) if (use.kind === "keys" || use.kind === "whole") this.#weighUse(use, use.kind);
    for (const lookUp of lookUps.filter(({ takesAll }) => takesAll)) {
      const found = lookUp.path.reduce((holders, { text }) => below(holders, text), holdersOf(lookUp.object));
      this.#weigh(lookUp, "whole", this.#holds(found, true), found);
    }
  }

  /** How well a path fits the key with `rest` levels left, or with any number of them. */
  #fit({ kind, parts }: KeyPath, rest?: number): Tie["fit"] {
    // In a path, a name after a list finds the entries of its items.
    const full = [...parts];
    for (const at of this.#lists)
      if (at < full.length && full[at] === this.#key[at + 1]) full.splice(at, 0, GAP);
    const isLong =
      rest === undefined ? full.length < this.#key.length : full.length + rest === this.#key.length;
    return kind === this.#store && isLong ? fit(full, this.#key) : "no";
  }

  #entry(entry: MapEntry, map: MapShape, at: Site, via: string): KeyReference[] {
    return keysOf(entry).map((key) => {
      const spelling = spellingOf(key);
      return { at: spelling?.literal ?? at, via, spelling, map };
    });
  }

  #entriesIn(holders: readonly Holder[], at: Site): KeyReference[] {
    return holders.flatMap((map) => {
      const entry = map.kind === "map" && map.entries.get(this.#name);
      return entry ? this.#entry(entry, map, at, "default") : [];
    });
  }

  #definitions({ entries, hidden, copies }: PillarEntries): Tie[] {
    for (const { at, parts, origin } of copies) {
      const own = this.#fit({ kind: "pillar", parts });
      if (own === "no") continue;
      const key = [...origin.parts, ...this.#key.slice(parts.length)].map((part) =>
        part.includes(GAP) ? "*" : part,
      );
      const isDefined =
        origin.kind === "pillar" &&
        entries.some((each) => each.parts.length === key.length && /yes|maybe/.test(fit(each.parts, key)));
      if (isDefined && own !== "unknown") this.doubts.push({ at, via: "pillar", cause: "copied" });
      else if (isDefined || own === "yes") this.unknown.push(at);
    }
    for (const { source, parts } of hidden)
      if (parts.length > 0 && this.#fit({ kind: "pillar", parts }) === "yes") this.unknown.push(source.at);
    return entries.flatMap(({ source, parts, entry, map }): Tie[] => {
      if (!couldBe(parts.at(-1) ?? "", this.#name)) return [];
      const own = this.#fit({ kind: "pillar", parts }, 0);
      const references = this.#entry(entry, map, source.at, "pillar");
      if (parts.at(-1) === this.#name) return [{ references, fit: own, isShared: own !== "yes" }];
      if (own === "maybe")
        this.doubts.push({ at: references[0]?.at ?? source.at, via: "pillar", cause: "computed" });
      return [];
    });
  }

  /** The entries that stand in for the key, where a mapping above it is merged with others. */
  #mirrors({ at, value }: MappingUse): Tie[] {
    const holders = holdersOf(value);
    const maps = holders.filter(({ kind }) => kind === "map");
    if (maps.length === 0) return [];
    return holders
      .filter(isPath)
      .filter((path) => this.#fit(path) === "yes")
      .map(({ parts }): Tie => {
        const rest = this.#key.slice(parts.length, -1);
        const parents = rest.reduce((some, part) => below(some, part === "*" ? GAP : part), maps);
        return { references: this.#entriesIn(parents, at), fit: "yes", isShared: false };
      });
  }

  /** The key with `lookup` as its second level, or without it, if a path is the parent of that. */
  #twinAt({ kind, parts }: KeyPath): string[] | undefined {
    const key = this.#key;
    if (kind !== "pillar" || this.#store !== kind || key.length < 2) return undefined;
    const twin = key[1] === "lookup" ? key.toSpliced(1, 1) : key.toSpliced(1, 0, "lookup");
    return parts.length === twin.length - 1 && fit([...parts, this.#name], twin) === "yes" ? twin : undefined;
  }

  #tieOf(step: PathSegment): Tie {
    const { lookUp, level, holders } = step;
    const { at, via, path } = lookUp;
    const paths = holders.filter(isPath);
    const twins = paths.map((each) => this.#twinAt(each));
    const fits = paths
      .filter((_, index) => !twins[index])
      // `config.get` tries both pillar and the grains.
      .filter(({ kind }) => kind === this.#store || !via.startsWith("config."))
      .map(({ kind, parts }) => {
        const own = this.#fit({ kind, parts: [...parts, this.#name] }, 0);
        // What Jinja prints at the start of a path may be several levels.
        const isOpen = kind === this.#store && parts[0] === GAP && parts.length === 1;
        return own === "no" && isOpen && this.#key.length > 1 ? (level > 0 ? "maybe" : "unknown") : own;
      });
    const isOpaque = holders.some(({ kind }) => kind === "opaque");
    // What is merged in unseen may have the old name.
    if (isOpaque && fits.includes("yes")) this.unknown.push(at);
    const own = { at, via, step, spelling: spellingOf(path[level] as PartialString) };
    return {
      references: [own, ...this.#entriesIn(holders, at)],
      twins: twins.filter((each) => each !== undefined),
      fit: best(isOpaque ? [...fits, "unknown"] : fits),
      isShared:
        (isOpaque && holders.every(({ kind }) => kind === "opaque")) || fits.some((each) => each !== "yes"),
    };
  }

  #settle(ties: readonly Tie[]): void {
    const spellingsOf = ({ references }: Tie): string[] =>
      references.flatMap(({ spelling }) => (spelling ? spellingKey(spelling) : []));
    const bySpelling = new Map<string, Tie[]>();
    for (const tie of ties) for (const spelling of spellingsOf(tie)) addTo(bySpelling, spelling, tie);
    const reached = closure(
      ties.filter((tie) => tie.fit === "yes"),
      (tie) => {
        const fresh = spellingsOf(tie).filter(
          (each) => !this.#spellings.has(each) && this.#spellings.add(each),
        );
        return fresh.flatMap((each) => bySpelling.get(each) ?? []);
      },
    );
    const seen = new Set<string>();
    for (const tie of ties) {
      const [first] = tie.references;
      if (!first) continue;
      if (reached.has(tie)) {
        // A look-up of the twin alone would lose it.
        if (tie.isShared || (tie.twins?.length && tie.fit !== "yes"))
          this.doubts.push({ ...first, cause: "shared" });
        else for (const key of tie.twins ?? []) this.twins.push({ at: first.at, key });
        for (const each of tie.references) {
          const identity = `${each.spelling && spellingKey(each.spelling)} ${siteKey(each.at)} ${each.at.end}`;
          if (!seen.has(identity) && seen.add(identity)) this.certain.push(each);
        }
      } else if (tie.fit === "maybe") this.doubts.push({ ...first, cause: "computed" });
      else if (tie.fit === "unknown") this.unknown.push(first.at);
      else this.others.push(first);
    }
  }

  /** Whether a value may be a mapping that has the key. */
  isIn(value: Value): boolean {
    return this.#holds(holdersOf(value)) === "yes";
  }

  /** Whether one of these has the key, as its own or with `isDeep` further down. */
  #holds(holders: readonly Holder[], isDeep = false): Tie["fit"] {
    const isOurs = ({ spelling }: KeyReference): boolean =>
      spelling !== undefined && this.#spellings.has(spellingKey(spelling));
    if (this.#entriesIn(holders, { path: "", start: 0, end: 0 }).some(isOurs)) return "yes";
    return best(holders.filter(isPath).map((path) => this.#fit(path, isDeep ? undefined : 1)));
  }

  #weighUse(use: MappingUse, cause: "keys" | "whole"): void {
    const own = holdersOf(use.value);
    const holders = (cause === "whole" ? within(own) : own).filter(
      (each) => !isPath(each) || !each.isTurn || this.#isItem(each),
    );
    this.#weigh(use, cause, this.#holds(holders, cause === "whole"), holders);
  }

  /** Whether what a plain loop gives is an item of a list: the tree's pillar has one there, or the key is looked up in it. */
  #isItem({ parts }: KeyPath): boolean {
    const isTurn = (each: Holder): boolean =>
      isPath(each) && each.isTurn === true && each.parts.length === parts.length;
    return (
      this.#lists.includes(parts.length - 1) || this.certain.some(({ step }) => step?.holders.some(isTurn))
    );
  }

  /** All of pillar is above every key, so a computed name in it counts only if some of its words are known. */
  #weigh(
    { at, via, step }: Omit<KeyDoubt, "cause">,
    cause: KeyDoubt["cause"],
    holds: Tie["fit"],
    holders: readonly Holder[],
    isSpelt = true,
  ): void {
    const isTop = holders.some(
      (each) => isPath(each) && each.kind === this.#store && each.parts.length === 0,
    );
    if (holds === "unknown" || (holds === "yes" && isTop && !isSpelt)) this.unknown.push(at);
    else if (holds !== "no") this.doubts.push({ at, via, cause, ...(step && { step }) });
  }
}

// Which keys of pillar the tree's look-ups and loops reach.
import { groupBy, once } from "../../base/maps.ts";
import { GAP } from "../../salt/globs.ts";
import type { SaltTree } from "../tree/tree.ts";
import { saysSomething } from "../values/text.ts";
import type { MapEntry } from "../values/value.ts";
import type { MappingUse } from "./accesses.ts";
import { keyFlow } from "./flow.ts";
import { below, couldBe, entriesOf, type Holder, holdersOf, isPath, keysOf, within } from "./holders.ts";
import { spellingKey, spellingOf, stepsOf } from "./path-segments.ts";

/** A tree of the paths that are read. */
class Level {
  readonly named = new Map<string, Level>();
  readonly computed = new Map<string, Level>();
  isWhole = false;

  at(part: string): Level {
    const levels = part.includes(GAP) ? this.computed : this.named;
    const level = levels.get(part) ?? new Level();
    levels.set(part, level);
    return level;
  }

  reaches(parts: readonly string[], depth = 0): boolean {
    const part = parts[depth];
    if (part === undefined || this.isWhole) return true;
    const computed = [...this.computed].flatMap(([name, level]) => (couldBe(name, part) ? level : []));
    // A gap may be an item of a list, which a path passes over.
    const named = part.includes(GAP) ? [...this.named.values(), this] : (this.named.get(part) ?? []);
    return computed.concat(named).some((level) => level.reaches(parts, depth + 1));
  }
}

export class ReachedKeys {
  /** Whether some Jinja takes all of pillar. */
  takesAll = false;
  /** Whether some Jinja looks up a top-level key that is wholly unknown. */
  isOpen = false;
  readonly #top = new Level();
  /** The entries that Jinja reads where they are written, as a pillar file does in the data that it imports. */
  readonly #spellings = new Set<string>();
  readonly #tested = new Map<string, readonly string[]>();
  readonly #testedByLength = once(() => groupBy(this.#tested.values(), ({ length }) => length));

  constructor(tree: SaltTree) {
    for (const access of keyFlow(tree).accesses) {
      if (access.kind === "keys") this.#note(holdersOf(access.value), GAP);
      else if (access.kind === "test") this.#noteTest(access);
      else if (access.kind === "whole") this.#noteAll(holdersOf(access.value));
      else if (access.kind === "look-up" && !access.isDefinition) {
        const steps = stepsOf(access, () => true);
        for (const { holders, name } of steps) this.#note(holders, name);
        const last = steps.at(-1);
        if (access.takesAll) this.#noteAll(last ? below(last.holders, last.name) : holdersOf(access.object));
      }
    }
  }

  #levelOf(holder: Holder, ...more: string[]): Level | undefined {
    if (!isPath(holder) || holder.kind !== "pillar") return undefined;
    const parts = [...holder.parts, ...more];
    if (parts.some((text) => saysSomething({ text })))
      return parts.reduce((level, part) => level.at(part), this.#top);
    this.isOpen = true;
    this.takesAll ||= parts.length === 0;
    return undefined;
  }

  #note(holders: readonly Holder[], name: string): void {
    for (const holder of holders) {
      this.#levelOf(holder, name);
      for (const entry of holder.kind === "map" ? entriesOf(holder, name) : [])
        for (const each of spellingsOf(entry)) this.#spellings.add(each);
    }
  }

  #noteTest({ via, value }: MappingUse): void {
    const holders = holdersOf(value);
    if (/^\|(?:length|count)$/.test(via)) this.#note(holders, GAP);
    else if (!/^(?:is |\.|\|is_)/.test(via))
      for (const each of holders)
        if (isPath(each) && each.kind === "pillar") this.#tested.set(each.parts.join("\n"), each.parts);
  }

  /** Whether some Jinja may ask if the mapping at a path is empty. */
  isTested(path: readonly string[]): boolean {
    return (this.#testedByLength().get(path.length) ?? []).some(
      (parts) =>
        parts.some((text) => saysSomething({ text })) &&
        parts.every((part, at) => couldBe(part, path[at] ?? "")),
    );
  }

  #noteAll(holders: readonly Holder[]): void {
    for (const holder of within(holders)) {
      const level = this.#levelOf(holder);
      if (level) level.isWhole = true;
      else if (holder.kind === "map") this.#note([holder], GAP);
    }
  }

  has(parts: readonly string[], entry: MapEntry): boolean {
    return this.#top.reaches(parts) || spellingsOf(entry).some((each) => this.#spellings.has(each));
  }
}

const spellingsOf = (entry: MapEntry): string[] =>
  keysOf(entry)
    .flatMap((key) => spellingOf(key) ?? [])
    .map(spellingKey);

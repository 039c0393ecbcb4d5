// Which keys of pillar the tree's look-ups and loops reach.
import { GAP } from "../../salt/globs.ts";
import { saysSomething } from "../text.ts";
import type { SaltTree } from "../tree.ts";
import type { MapEntry } from "../value.ts";
import { keyFlow } from "./flow.ts";
import { below, couldBe, entriesOf, type Holder, holdersOf, isPath, keysOf, within } from "./holders.ts";
import { spellingKey, spellingOf, stepsOf } from "./steps.ts";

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

  constructor(tree: SaltTree) {
    for (const access of keyFlow(tree).accesses) {
      if (access.kind === "keys") this.#note(holdersOf(access.value), GAP);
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

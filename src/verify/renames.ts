import { locationOfUrl } from "../model/location.ts";
import type { Intent } from "../salt/intent.ts";
import { slsName } from "./side.ts";
import { isMapping, type Reference } from "./states.ts";

type Rename = Extract<Intent, { kind: "rename-id" }>;
type Move = Extract<Intent, { kind: "move-sls" }>;

/** The arguments of these modules can name SLS files and IDs, as can a command such as `state.apply`. */
const RUNS_STATES = new Set(["salt", "module", "schedule", "docker_image"]);

const SALT_URL = /^salt:\/\/+\|?/;

const locationIn = (url: string): string => locationOfUrl(url.replace(SALT_URL, ""));

/** What the plan's renames and moves, in their order, make of the old names. */
export class Renames {
  readonly #renames: readonly Rename[];
  readonly #moves: readonly Move[];

  constructor(intents: readonly Intent[]) {
    this.#renames = intents.filter((intent) => intent.kind === "rename-id");
    this.#moves = intents.filter((intent) => intent.kind === "move-sls").filter((move) => !move.pillar);
  }

  id(old: string): string {
    return this.#renames.reduce((id, { from, to }) => (id === from ? to : id), old);
  }

  /** In its plain spelling. */
  sls(old: string): string {
    return this.#moves.reduce((sls, { from, to, folder }) => {
      const moved = sls === slsName(from) || (folder && sls.startsWith(`${slsName(from)}.`));
      return moved ? slsName(to) + sls.slice(slsName(from).length) : sls;
    }, slsName(old));
  }

  sameReference(before: Reference, after: Reference): boolean {
    if (before.requisite !== after.requisite || before.module !== after.module) return false;
    if (before.target === after.target) return true;
    return before.module === "sls"
      ? this.sls(before.target) === slsName(after.target)
      : this.id(before.target) === after.target;
  }

  /** Whether two values differ only by the new names in them. Without a `module`, they are pillar. */
  sameValue(before: unknown, after: unknown, module?: string): boolean {
    if (typeof before === "string" && typeof after === "string") return this.#sameText(before, after, module);
    if (Array.isArray(before) && Array.isArray(after))
      return (
        before.length === after.length &&
        before.every((item, index) => this.sameValue(item, after[index], module))
      );
    if (isMapping(before) && isMapping(after)) {
      const keys = Object.keys(before);
      return (
        keys.length === Object.keys(after).length &&
        keys.every((key) => this.sameValue(before[key], after[key], module))
      );
    }
    return before === after;
  }

  #sameText(before: string, after: string, module: string | undefined): boolean {
    const namesStates = module === undefined || RUNS_STATES.has(module) || /\bstate\.\w/.test(before);
    if (before === after || (namesStates && this.id(before) === after)) return true;
    const [old = [], now = []] = [before, after].map((text) => text.split(/([\s,'"=?|[\]{}]+)/));
    const sameWord = (word: string, other = ""): boolean => {
      if (word === other) return true;
      if (SALT_URL.test(word) && SALT_URL.test(other))
        return this.#moved(locationIn(word), locationIn(other));
      return namesStates && (this.id(word) === other || this.#moved(word, other));
    };
    return old.length === now.length && old.every((word, index) => sameWord(word, now[index]));
  }

  #moved(before: string, after: string): boolean {
    return this.#moves.length > 0 && this.sls(before) === slsName(after);
  }
}

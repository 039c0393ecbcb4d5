import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CONTEXT_ARGUMENTS } from "../model/states/template-variables.ts";
import { locationOfUrl } from "../model/tree/location.ts";
import type { Intent } from "../salt/intent.ts";
import { isUnder } from "../salt/paths.ts";
import type { Data } from "./run-driver.ts";
import { slsName } from "./side.ts";
import { isMapping, leavesOf, type Reference } from "./states.ts";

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
  readonly #files: readonly Extract<Intent, { kind: "move-file" }>[];
  /** Pairs of texts that count as the same: the longer, and the shorter. */
  readonly #texts: readonly (readonly [string, string])[];
  /** The old and the new names of keys and variables. */
  readonly #names: { readonly from: ReadonlySet<string>; readonly to: ReadonlySet<string> };

  constructor(intents: readonly Intent[]) {
    this.#renames = intents.filter((intent) => intent.kind === "rename-id");
    this.#moves = intents.filter((intent) => intent.kind === "move-sls").filter((move) => !move.pillar);
    this.#files = intents.filter((intent) => intent.kind === "move-file");
    const names = intents.filter((intent) => intent.kind === "rename-key" || intent.kind === "rename-var");
    this.#names = {
      from: new Set(names.flatMap(({ from }) => from)),
      to: new Set(names.flatMap(({ to }) => to)),
    };
    this.#texts = intents
      .filter((intent) => intent.kind === "replace")
      .map(({ from, to }) => (from.length >= to.length ? [from, to] : [to, from]));
  }

  /** An ID may be a URL, as that of `cmd.script` often is. */
  sameId(before: string, after: string): boolean {
    return this.id(before) === after || this.sameValue(before, after, "");
  }

  /** A URL as the moves of files leave it. Any other text stays. */
  url(text: string): string {
    return SALT_URL.test(text) ? `salt://${this.#file(locationIn(text))}` : text;
  }

  /** Whether an argument came or went as one that a template reads was renamed. */
  isRenamedArgument(name: string, before: Data, after: Data): boolean {
    const { from, to } = this.#names;
    return [...from].some((old) =>
      [...to].some(
        (now) =>
          [old, now].includes(name) &&
          !(old in after) &&
          !(now in before) &&
          isDeepStrictEqual(before[old], after[now]),
      ),
    );
  }

  isNewName(name: string): boolean {
    return this.#names.to.has(name);
  }

  /** The same for a text before and after the plan's replacements. */
  plain(text: string): string {
    return this.#texts.reduce((plain, [longer, shorter]) => plain.replaceAll(longer, () => shorter), text);
  }

  plainData(data: unknown): unknown {
    if (this.#texts.length === 0) return data;
    if (Array.isArray(data)) return data.map((item) => this.plainData(item));
    if (isMapping(data))
      return Object.fromEntries(
        Object.entries(data).map(([key, value]) => [this.plain(key), this.plainData(value)]),
      );
    return typeof data === "string" || typeof data === "number" ? this.plain(String(data)) : data;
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
    if (this.plain(this.url(before.target)) === this.plain(after.target) || before.target === after.target)
      return true;
    return before.module === "sls"
      ? this.sls(before.target) === slsName(after.target)
      : this.id(before.target) === after.target;
  }

  /** Whether two values differ only by the new names in them. Without a `module`, they are pillar. */
  sameValue(before: unknown, after: unknown, module?: string, argument?: string): boolean {
    // What these give a template shows in its output, which is compared too.
    if (CONTEXT_ARGUMENTS.includes(argument ?? "") && this.#names.to.size > 0)
      return this.#same(leavesOf(before).map(String).sort(), leavesOf(after).map(String).sort(), module);
    return this.#same(this.plainData(before), this.plainData(after), module);
  }

  /** Whether a text has the same lines, with renamed keys. A mapping that is printed in sorted order moves those. */
  sameLines(before: string, after: string): boolean {
    const { from, to } = this.#names;
    const namesIn = (text: string): string[] => text.match(/[\w-]+/g) ?? [];
    const linesOf = (text: string): string =>
      text
        .replace(/[\w-]+/g, (word) => (from.has(word) || to.has(word) ? "\0" : word))
        .split(/,?\r?\n|, /)
        .sort()
        .join("\n");
    const uses = (text: string): number =>
      namesIn(text).filter((word) => to.has(word) && !from.has(word)).length;
    return uses(after) > uses(before) && linesOf(before) === linesOf(after);
  }

  #same(before: unknown, after: unknown, module: string | undefined): boolean {
    if (typeof before === "string" && typeof after === "string") return this.#sameText(before, after, module);
    if (Array.isArray(before) && Array.isArray(after))
      return (
        before.length === after.length &&
        before.every((item, index) => this.#same(item, after[index], module))
      );
    if (isMapping(before) && isMapping(after)) {
      const keys = Object.keys(before);
      return (
        keys.length === Object.keys(after).length &&
        keys.every((key) => this.#same(before[key], after[key], module))
      );
    }
    return before === after;
  }

  #sameText(before: string, after: string, module: string | undefined): boolean {
    const namesStates = module === undefined || RUNS_STATES.has(module) || /\bstate\.\w/.test(before);
    if (before === after || (namesStates && this.id(before) === after)) return true;
    const [old = [], now = []] = [before, after].map((text) => text.split(/([\s,'"=?|[\]{}<>()]+)/));
    const sameWord = (word: string, other = ""): boolean => {
      if (word === other) return true;
      if (SALT_URL.test(word) && SALT_URL.test(other))
        return (
          this.#moved(locationIn(word), locationIn(other)) ||
          this.#file(locationIn(word)) === posix.join(".", locationIn(other))
        );
      if (this.#isRenamedKey(word, other, before.includes("__slot__:"))) return true;
      return namesStates && (this.id(word) === other || this.#moved(word, other));
    };
    return old.length === now.length && old.every((word, index) => sameWord(word, now[index]));
  }

  /** Whether two words spell a key in its old and its new way: in a path, a target, a slot, or the name of a stand-in. */
  #isRenamedKey(before: string, after: string, inSlot: boolean): boolean {
    const { from, to } = this.#names;
    if (to.size === 0) return false;
    if (before.includes("placeholder") && after.includes("placeholder")) return true;
    const rest = (word: string): string =>
      word
        .split(inSlot ? /[:.]/ : /[:@]/)
        .filter((part) => !from.has(part) && !to.has(part))
        .join(":");
    return rest(before) === rest(after);
  }

  #file(location: string): string {
    return this.#files.reduce(
      (path, { from, to }) => (path === from || isUnder(from, path) ? to + path.slice(from.length) : path),
      posix.join(".", location),
    );
  }

  #moved(before: string, after: string): boolean {
    return this.#moves.length > 0 && this.sls(before) === slsName(after);
  }
}

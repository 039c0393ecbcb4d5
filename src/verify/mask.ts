import { addTo, memoized } from "../base/maps.ts";
import type { Difference, StateName } from "./report.ts";
import { isMapping, leavesOf } from "./states.ts";

const MASK = "<pillar>";

/** A shorter text would be found inside too many others, so it is masked only where it stands alone. */
const MIN_LENGTH = 4;

/** Salt's and Jinja's own words that they put in quotes. */
const QUOTED_WORDING = /(?<=')(?:[\w.]+ object|None(?=')|base(?=[:']))/g;

const isLetter = (character = ""): boolean => /\w/.test(character);

/** Whether a text has some words whole, and not as part of longer ones. */
function hasWords(text: string, words: string): boolean {
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1))
    if (!isLetter(text[at - 1]) && !isLetter(text[at + words.length])) return true;
  return false;
}

/** The forms in which templates commonly print a value. */
function spellings(text: string): string[] {
  if (text.length < MIN_LENGTH) return [];
  return [
    text,
    text.toUpperCase(),
    text.toLowerCase(),
    ...text.split("\n").map((line) => line.trim()),
    text.replace(/\s+/g, " ").trim(),
    JSON.stringify(text).slice(1, -1),
    text.replaceAll("'", `'"'"'`),
    // What is left of it once it is escaped or folded in any other way.
    ...(text.match(/[\p{L}\p{N}]+/gu) ?? []).filter(
      (word) => word.length > MIN_LENGTH + 1 || /\d/.test(word),
    ),
    Buffer.from(text).toString("base64"),
  ].filter((spelling) => spelling.length >= MIN_LENGTH);
}

/**
 * Hides the values of some pillars wherever they show. Keys stay: they say what changed. So do words that the state
 * tree's `sources` have, which are no secret.
 */
export class Mask {
  readonly #whole: ReadonlySet<string>;
  /** By their first letters. */
  readonly #parts = new Map<string, string[]>();
  readonly #sources: string;
  readonly #wording: string;

  /** `wording` is the source of the modules that Salt's messages come from. */
  constructor(pillars: readonly unknown[], sources = "", wording = "") {
    const values = leavesOf(pillars).filter((leaf) => typeof leaf === "string" || typeof leaf === "number");
    this.#whole = new Set(
      values.map(String).filter((text) => text !== "" && !text.startsWith("placeholder-")),
    );
    for (const part of new Set([...this.#whole].flatMap(spellings)))
      addTo(this.#parts, part.slice(0, MIN_LENGTH), part);
    this.#sources = sources;
    this.#wording = wording;
  }

  text(text: string): string {
    return this.#masked(text, () => false);
  }

  /** As `text`, for a message of Salt's. It puts data in quotes, so a word of its source outside them is its own. */
  message(whole: string): string {
    const text = whole.replace(/(["'])(.*?)\1/g, (quoted, quote: string, inside: string) =>
      inside.length < MIN_LENGTH && this.#isSecret(inside) ? quote + MASK + quote : quoted,
    );
    const quotes = [...text.matchAll(/(["']).*?\1/g)];
    const phrases = [...text.matchAll(QUOTED_WORDING)];
    return this.#masked(text, (start, end) => {
      const covers = ({ 0: found, index }: RegExpExecArray): boolean =>
        index <= start && end <= index + found.length;
      const word = text.slice(start, end);
      return (
        phrases.some(covers) || (!quotes.some(covers) && !/\d/.test(word) && hasWords(this.#wording, word))
      );
    });
  }

  #masked(text: string, isWording: (start: number, end: number) => boolean): string {
    if (this.#isSecret(text)) return MASK;
    let masked = "";
    let hiddenTo = 0;
    for (let at = 0; at < text.length; at++) {
      const wasHidden = at < hiddenTo;
      for (const part of this.#parts.get(text.slice(at, at + MIN_LENGTH)) ?? []) {
        if (!text.startsWith(part, at)) continue;
        let [start, end] = [at, at + part.length];
        while (isLetter(text[start]) && isLetter(text[start - 1])) start--;
        while (isLetter(text[end - 1]) && isLetter(text[end])) end++;
        if (!this.#isInSources(text.slice(start, end)) && !isWording(start, end))
          hiddenTo = Math.max(hiddenTo, at + part.length);
      }
      if (!wasHidden) masked += at < hiddenTo ? MASK : text[at];
    }
    return masked;
  }

  #isSecret(text: string): boolean {
    return this.#whole.has(text) && !this.#isInSources(text);
  }

  readonly #isInSources = memoized((text: string) => hasWords(this.#sources, text));

  difference(difference: Difference): Difference {
    const { kind, state, before, after } = difference;
    const shown = { ...difference, state: state && this.#state(state) };
    if (kind === "sls" || kind === "function") return shown;
    if (kind === "broken") return { ...shown, after: this.message(String(after)) };
    const hide = (value: unknown): unknown => this.#value(value, kind === "pillar");
    const name = kind === "argument" ? { name: this.text(difference.name ?? "") } : {};
    return { ...shown, ...name, before: hide(before), after: hide(after) };
  }

  #state(state: StateName): StateName {
    return { ...state, id: this.text(state.id), ...(state.name && { name: this.text(state.name) }) };
  }

  #value(value: unknown, all: boolean): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#value(item, all));
    if (isMapping(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [all ? key : this.text(key), this.#value(item, all)]),
      );
    if (value === undefined) return value;
    if (all || (typeof value === "number" && this.#isSecret(String(value)))) return MASK;
    if (typeof value !== "string") return value;
    // A requisite is shown as `module: target`, and a short target stands alone there.
    const [, module = "", rest = ""] = /^(\w+: )?(.*)$/s.exec(value) ?? [];
    return this.#isSecret(rest) ? this.text(module) + MASK : this.text(value);
  }
}

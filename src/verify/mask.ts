import { addTo, memoized } from "../base/maps.ts";
import type { Difference, StateName } from "./report.ts";
import { isMapping, leavesOf } from "./states.ts";

const MASK = "<pillar>";

/** A shorter text would be found inside too many others, so it is masked only where it stands alone. */
const MIN_LENGTH = 4;

/** Phrases that Salt and Jinja put together, so that their source does not have them whole. */
const BUILT_PHRASES = /\w+ object\b|'base:|'None'/g;

const isLetter = (character = ""): boolean => /\w/.test(character);

/** The forms in which templates commonly print a value. */
function spellings(text: string): string[] {
  if (text.length < MIN_LENGTH) return [];
  return [
    text,
    ...text.split("\n").map((line) => line.trim()),
    text.replace(/\s+/g, " ").trim(),
    JSON.stringify(text).slice(1, -1),
    text.replaceAll("'", `'"'"'`),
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

  /** As `text`, for a message of Salt's. A word of its own is known by a neighbour that it has in Salt's source too. */
  message(text: string): string {
    const phrases = [...text.matchAll(BUILT_PHRASES)];
    return this.#masked(text, (start, end) => {
      const word = text.slice(start, end);
      const [before, after] = [/\w+\W{1,2}$/.exec(text.slice(0, start)), /^\W{1,2}\w+/.exec(text.slice(end))];
      const pairs = [before && before[0] + word, after && word + after[0]];
      return (
        phrases.some(({ 0: phrase, index }) => index <= start && end <= index + phrase.length) ||
        pairs.some((pair) => pair && this.#wording.includes(pair))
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

  /** As whole words. */
  readonly #isInSources = memoized((text: string): boolean => {
    const sources = this.#sources;
    for (let at = sources.indexOf(text); at >= 0; at = sources.indexOf(text, at + 1))
      if (!isLetter(sources[at - 1]) && !isLetter(sources[at + text.length])) return true;
    return false;
  });

  difference(difference: Difference): Difference {
    const { kind, state, before, after } = difference;
    const shown = { ...difference, state: state && this.#state(state) };
    if (kind === "sls" || kind === "function") return shown;
    if (kind === "broken") return { ...shown, after: this.message(String(after)) };
    const hide = (value: unknown): unknown => this.#value(value, kind === "pillar");
    return { ...shown, before: hide(before), after: hide(after) };
  }

  #state(state: StateName): StateName {
    return { ...state, id: this.text(state.id), ...(state.name && { name: this.text(state.name) }) };
  }

  #value(value: unknown, all: boolean): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#value(item, all));
    if (isMapping(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#value(item, all)]));
    if (value === undefined) return value;
    if (all || (typeof value === "number" && this.#isSecret(String(value)))) return MASK;
    if (typeof value !== "string") return value;
    // A requisite is shown as `module: target`, and a short target stands alone there.
    const [, module = "", rest = ""] = /^(\w+: )?(.*)$/s.exec(value) ?? [];
    return this.#isSecret(rest) ? this.text(module) + MASK : this.text(value);
  }
}

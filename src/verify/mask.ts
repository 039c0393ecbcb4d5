import { addTo } from "../base/maps.ts";
import type { Difference, StateName } from "./report.ts";
import { isMapping } from "./states.ts";

const MASK = "<pillar>";

/** A shorter text would be found inside too many others, so it is masked only where it stands alone. */
const MIN_LENGTH = 4;

function leaves(value: unknown): unknown[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : [value];
}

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

/** Hides the values of some pillars wherever they show. Keys stay: they say what changed. */
export class Mask {
  readonly #whole: ReadonlySet<string>;
  /** By their first letters. */
  readonly #parts = new Map<string, string[]>();

  constructor(pillars: readonly unknown[]) {
    const values = leaves(pillars).filter((leaf) => typeof leaf === "string" || typeof leaf === "number");
    this.#whole = new Set(values.map(String).filter((text) => text !== ""));
    for (const part of new Set([...this.#whole].flatMap(spellings)))
      addTo(this.#parts, part.slice(0, MIN_LENGTH), part);
  }

  text(text: string): string {
    if (this.#whole.has(text)) return MASK;
    let masked = "";
    let hiddenTo = 0;
    for (let at = 0; at < text.length; at++) {
      const wasHidden = at < hiddenTo;
      for (const part of this.#parts.get(text.slice(at, at + MIN_LENGTH)) ?? [])
        if (text.startsWith(part, at)) hiddenTo = Math.max(hiddenTo, at + part.length);
      if (!wasHidden) masked += at < hiddenTo ? MASK : text[at];
    }
    return masked;
  }

  difference(difference: Difference): Difference {
    const { kind, state, before, after } = difference;
    if (kind === "sls" || kind === "function") return { ...difference, state: state && this.#state(state) };
    const hide = (value: unknown): unknown => this.#value(value, kind === "pillar");
    return { ...difference, state: state && this.#state(state), before: hide(before), after: hide(after) };
  }

  #state(state: StateName): StateName {
    return { ...state, id: this.text(state.id), ...(state.name && { name: this.text(state.name) }) };
  }

  #value(value: unknown, all: boolean): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#value(item, all));
    if (isMapping(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#value(item, all)]));
    if (value === undefined) return value;
    if (all || (typeof value === "number" && this.#whole.has(String(value)))) return MASK;
    if (typeof value !== "string") return value;
    // A requisite is shown as `module: target`, and a short target stands alone there.
    const [, module = "", rest = ""] = /^(\w+: )?(.*)$/s.exec(value) ?? [];
    return this.#whole.has(rest) ? this.text(module) + MASK : this.text(value);
  }
}

import { addTo } from "../base/maps.ts";
import { fnmatch } from "../salt/globs.ts";
import { couldPrint, type Intent, type Pattern } from "../salt/intent.ts";
import type { Delivery } from "./run-driver.ts";
import { slsName } from "./side.ts";
import type { State } from "./states.ts";

export type StateIntent = Extract<Intent, { id: unknown }>;

/** Whether an edit to a call of `written` can be an edit to this state. */
function isCallOf(state: State, written: string): boolean {
  const parts = written.split(/\{[{%].*[%}]\}/s);
  return [state.function, state.declared, state.module].some((text) => couldPrint(parts, text));
}

/** YAML drops the space beside an expression that prints nothing. */
const couldBeId = (id: Pattern, text: string): boolean =>
  [text, `${text} `, ` ${text}`].some((each) => couldPrint(id, each));

function concerns(intent: StateIntent, state: State): boolean {
  if (intent.kind === "arguments") return isCallOf(state, intent.function);
  if (intent.kind === "function") return isCallOf(state, intent.from) || isCallOf(state, intent.to);
  return intent.module === undefined || isCallOf(state, intent.module);
}

/** Whether one of two keys lies under the other. The empty key is the whole pillar. */
function overlap(claimed: string, key: string): boolean {
  const [outer = [], steps = []] = [claimed, key].map((each) => (each === "" ? [] : each.split(":")));
  return outer.every((step, index) => {
    const other = steps[index];
    return other === undefined || step === other || fnmatch(other, step);
  });
}

/** What a plan's edits say that they do. */
export class Claims {
  readonly #literal = new Map<string, StateIntent[]>();
  readonly #templated: StateIntent[] = [];
  readonly #pillarKeys: string[] = [];
  readonly #paths = new Set<string>();
  readonly #known = new WeakMap<State, readonly StateIntent[]>();

  constructor(intents: readonly Intent[]) {
    for (const intent of intents) {
      if (intent.kind === "pillar") this.#pillarKeys.push(intent.key);
      else if (intent.kind === "file") this.#paths.add(intent.path);
      else if (!("id" in intent)) continue;
      else if (intent.id.length > 1) this.#templated.push(intent);
      else addTo(this.#literal, intent.id.join(""), intent);
    }
  }

  /** The intents that concern a state. An `extend` may give its name in place of its ID. */
  on(state: State): readonly StateIntent[] {
    const found =
      this.#known.get(state) ??
      [
        ...(this.#literal.get(state.id) ?? []),
        ...(state.name === state.id ? [] : (this.#literal.get(state.name) ?? [])),
        ...this.#templated.filter(({ id }) => [state.id, state.name].some((text) => couldBeId(id, text))),
      ].filter((intent) => concerns(intent, state));
    this.#known.set(state, found);
    return found;
  }

  pillar(key: string): boolean {
    return this.#pillarKeys.some((claimed) => overlap(claimed, key));
  }

  /** Whether a state may appear, vanish or differ in any way. */
  whole(state: State): boolean {
    return (
      this.on(state).some(({ kind }) => kind === "state") ||
      state.pillarReads.some((key) => this.pillar(key)) ||
      this.files(state.files)
    );
  }

  /** Whether what is rendered from any of these files may differ. */
  files(paths: readonly string[]): boolean {
    return paths.some((path) => this.#paths.has(path));
  }

  delivery({ files, pillarReads }: Delivery): boolean {
    return this.files(files.map(([, path]) => path)) || pillarReads.some(([, key]) => this.pillar(key));
  }

  /** Whether a state is in the SLS that it was to be moved to. */
  arrived(state: State): boolean {
    return this.on(state).some((intent) => intent.kind === "move-state" && intent.to === slsName(state.sls));
  }

  /** The entries of `names` hold arguments of their own, so a claim on it covers them all. */
  argument(state: State, name: string): boolean {
    return (
      this.whole(state) ||
      this.on(state).some(
        (intent) =>
          intent.kind === "arguments" && intent.names.some((each) => each === name || each === "names"),
      )
    );
  }

  /** Whether the function may have become that of `after`, in one step or in several. */
  function(before: State, after: State): boolean {
    const renames = (state: State, end: "from" | "to"): boolean =>
      this.on(state).some((intent) => intent.kind === "function" && isCallOf(state, intent[end]));
    return this.whole(before) || this.whole(after) || (renames(before, "from") && renames(after, "to"));
  }
}

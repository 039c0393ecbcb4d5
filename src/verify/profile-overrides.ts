import { type Constraint, SOMETHING } from "../model/runs/constraints.ts";
import type { Assumptions, Profile } from "../run/profile.ts";
import { SYSTEMS } from "../salt/systems.ts";
import type { Data } from "./run-driver.ts";
import { isMapping } from "./states.ts";

export type Minion = Readonly<Record<Constraint["kind"], Data>>;

export interface Assumption {
  readonly path: string;
  /** A Jinja test, or a target of a top file. */
  readonly text: string;
  readonly holds: boolean;
}

const valueAt = (data: unknown, path: readonly string[]): unknown =>
  path.reduce((value, key) => (isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);

function withValue(data: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  return { ...(isMapping(data) ? data : {}), [key]: withValue(valueAt(data, [key]), rest, value) };
}

/** What a derived profile lays over a real one. Each `with` gives a new one, or nothing if there is a conflict. */
export class ProfileOverrides {
  readonly #real: Minion;
  readonly #data: Minion;
  readonly #constraints: readonly Constraint[];
  readonly #assumed: Assumptions;

  constructor(
    real: Minion,
    data: Minion = { pillar: {}, grains: {} },
    constraints: readonly Constraint[] = [],
    assumed: Assumptions = {},
  ) {
    this.#real = real;
    this.#data = data;
    this.#constraints = constraints;
    this.#assumed = assumed;
  }

  with(constraints: readonly Constraint[], assumptions: readonly Assumption[]): ProfileOverrides | undefined {
    let assumed = this.#assumed;
    for (const { path, text, holds } of assumptions) {
      if (valueAt(assumed, [path, text]) === !holds) return undefined;
      assumed = withValue(assumed, [path, text], holds) as Assumptions;
    }
    let made = new ProfileOverrides(this.#real, this.#data, this.#constraints, assumed);
    for (const constraint of constraints) {
      const next = made.#meeting(constraint);
      if (!next) return undefined;
      made = next;
    }
    return made;
  }

  /** As many of the constraints as go together. */
  possibleOf(constraints: readonly Constraint[]): Constraint[] {
    const kept: Constraint[] = [];
    for (const each of constraints) if (this.with([...kept, each], [])) kept.push(each);
    return kept;
  }

  get profile(): Profile {
    const {
      pillar,
      grains: { id, ...grains },
    } = this.#data;
    const parts = Object.entries({ grains, pillar, assume: this.#assumed }).filter(
      ([, part]) => Object.keys(part).length > 0,
    );
    return { ...(id !== undefined && { minion: String(id) }), ...Object.fromEntries(parts) };
  }

  #valueOf({ kind, path }: Constraint, data = this.#data): unknown {
    const own = valueAt(data[kind], path);
    return own === undefined ? valueAt(this.#real[kind], path) : own;
  }

  #meeting(constraint: Constraint): ProfileOverrides | undefined {
    const { kind, path } = constraint;
    const all = [...this.#constraints, constraint];
    const related = all.filter(
      (each) => each.kind === kind && (kind === "grains" || each.path[0] === path[0]),
    );
    const data = [...this.#options(constraint)].find((option) =>
      related.every((each) => each.accepts(this.#valueOf(each, option))),
    );
    return data && new ProfileOverrides(this.#real, data, all, this.#assumed);
  }

  /** The data as it is, then with the grains of another system, then with each example. */
  *#options(constraint: Constraint): Generator<Minion> {
    const { kind, path, examples } = constraint;
    const [data, present] = [this.#data, this.#valueOf(constraint)];
    yield data;
    if (constraint.accepts(present)) return;
    if (kind === "grains" && valueAt(SYSTEMS[0], path) !== undefined)
      for (const system of SYSTEMS) yield { ...data, grains: { ...data.grains, ...system } };
    // The version that compiles the tree is not the profile's to choose.
    if (kind === "grains" && /^saltversion/.test(path[0] ?? "")) return;
    const isText = typeof present === "string" && !present.startsWith("placeholder-");
    const isId = kind === "grains" && path.join() === "id";
    const fits = (example: unknown): boolean =>
      isId ? typeof example === "string" && example !== "" : !(isText && Array.isArray(example));
    for (const example of examples.filter(fits)) {
      const something =
        typeof present === "boolean" || `placeholder-${path.join("-").replace(/[^\w-]/g, "")}`;
      const value =
        example === SOMETHING
          ? something
          : Array.isArray(present) && !Array.isArray(example)
            ? [example]
            : example;
      yield { ...data, [kind]: withValue(data[kind], path, value) };
    }
  }
}

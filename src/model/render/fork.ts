import { NONE } from "../../base/maps.ts";
import type { Context, Fork } from "../../document/context.ts";
import type { Branch, Span } from "../../jinja/ast.ts";
import { fingerprint } from "../values/fingerprint.ts";
import type { Value } from "../values/value.ts";

/** One time that a render meets an `if` or a `for` whose outcome it does not know. */
export class RenderedFork implements Fork {
  readonly branch: Branch;
  readonly arms: Context[];
  prints = true;
  readonly #tests: readonly Value[];
  #shared: Fork["sharedTests"] | undefined;

  /** `tests` let equal tests elsewhere in the render agree with these. */
  constructor(branch: Branch, parent: Context, count: number, tests: readonly Value[] = NONE) {
    this.branch = branch;
    this.arms = Array.from({ length: count }, (_, index) => ({ parent, fork: this, index, nodes: NONE }));
    this.#tests = tests;
  }

  get sharedTests(): Fork["sharedTests"] {
    this.#shared ??= this.#tests.map((test, index) => {
      const [only, other] = test;
      const negated =
        only?.kind === "unknown" && only.operation === "not" && !other ? only.operands[0] : undefined;
      return { index, question: fingerprint(negated ?? test), answer: !negated };
    });
    return this.#shared;
  }
}

/** A context for each of the files that a tag or a call may stand for. A real render has just one of them. */
export function alternatives({ start, end }: Span, parent: Context, count: number): Context[] {
  if (count < 2) return [parent];
  const arm = { start, end, tag: undefined, test: undefined, target: undefined, body: NONE };
  const endTag = {
    start: end,
    end,
    kind: "statement",
    name: "",
    open: "",
    close: "",
    expressions: NONE,
  } as const;
  return new RenderedFork({ type: "If", start, end, arms: Array(count).fill(arm), endTag }, parent, count)
    .arms;
}

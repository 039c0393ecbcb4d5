import { NONE } from "../../base/maps.ts";
import type { Context, Fork } from "../../document/context.ts";
import type { Branch } from "../../jinja/ast.ts";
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

import { NONE } from "../../base/maps.ts";
import { armsTo, type Context, type Fork } from "../../document/context.ts";
import type { Branch, Span } from "../../jinja/ast.ts";
import { fingerprint } from "../values/fingerprint.ts";
import { isKnown } from "../values/text.ts";
import type { Shape, Value } from "../values/value.ts";

/** A filter, a method, a test or an operator. The other operations are calls and names, which may give anything. */
const OPERATOR = /^(?:[^\w]|is |not\b|in$)/;

/** Several texts come from a choice between minions. Several outcomes come from `and` and `or`. */
const isMadeOfLiterals = (value: Value): boolean =>
  (value.length === 1 || value.every(({ kind }) => kind === "unknown")) && value.every(isLiteral);

function isLiteral(shape: Shape): boolean {
  if (shape.kind === "text") return isKnown(shape);
  if (shape.kind === "list") return shape.isExact && shape.items.every(isMadeOfLiterals);
  if (shape.kind === "map") return shape.merged.length === 0;
  if (shape.kind === "unknown")
    return OPERATOR.test(shape.operation) && shape.operands.every(isMadeOfLiterals);
  return shape.kind === "constant";
}

/** Whether an arm on the way may be one that no minion takes, as under `name.startswith('db')` with a known name. */
export const mayBeDead = (context: Context): boolean =>
  armsTo(context).some(({ fork }) => fork instanceof RenderedFork && fork.isSameForAll);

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

  /** Whether every minion takes the same arm, though the model does not work out which. */
  get isSameForAll(): boolean {
    return this.#tests.length > 0 && this.#tests.every(isMadeOfLiterals);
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

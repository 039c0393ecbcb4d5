import type { Context } from "../../document/context.ts";
import type { Scope as Block } from "../../jinja/ast.ts";
import type { FileSummary } from "../tree/summary.ts";
import type { Condition } from "../values/node.ts";
import type { Site } from "../values/text.ts";
import { UNDEFINED, union, type Value } from "../values/value.ts";
import type { Blocks } from "./inheritance.ts";
import type { Printer } from "./printer.ts";

/** The variables of one scope of a render. */
export class Variables {
  readonly own: Map<string, Value>;
  readonly #outer: Variables | ((name: string) => Value | undefined);

  constructor(
    outer: Variables | ((name: string) => Value | undefined),
    own: Iterable<readonly [string, Value]> = [],
  ) {
    this.#outer = outer;
    this.own = new Map(own);
  }

  get(name: string): Value | undefined {
    let scope: Variables = this;
    while (!scope.own.has(name) && scope.#outer instanceof Variables) scope = scope.#outer;
    return scope.own.get(name) ?? (scope.#outer as (name: string) => Value | undefined)(name);
  }

  /** After an `if`, a variable has the value of any of the arms, each of which ran in a scope inside this one. */
  join(arms: readonly Variables[]): void {
    for (const name of new Set(arms.flatMap(({ own }) => [...own.keys()])))
      this.own.set(name, union(...arms.map((arm) => arm.get(name) ?? UNDEFINED)));
    // A macro that an arm defined goes on seeing this scope.
    for (const arm of arms) arm.own.clear();
  }
}

export interface Macro {
  readonly kind: "macro";
  readonly name: string;
  readonly block: Block;
  readonly file: FileSummary;
  readonly variables: Variables;
}

export const siteOf = ({ file, block }: Pick<Macro, "file" | "block">): Site => ({
  path: file.path,
  start: block.start,
  end: block.end,
});

/** Where a render has got to. */
export interface Frame extends Condition {
  readonly file: FileSummary;
  readonly variables: Variables;
  readonly printer: Printer;
  /** Present where the file extends another, or is extended. */
  readonly blocks?: Blocks | undefined;
  /** After `extends`, a template's own text, `{{ }}` tags and blocks print nothing. */
  readonly isAfterExtends?: boolean;
  /** Where the nearest loop has met a `break` so far. */
  readonly breaks?: Context[];
}

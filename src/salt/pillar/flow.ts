import { addTo } from "../../base/maps.ts";
import { filesNamedBy } from "../../compat/files.ts";
import type { References } from "../../compat/references.ts";
import type { Expression, Statement } from "../../jinja/ast.ts";
import { walkExpression, walkNodes } from "../../jinja/walk.ts";
import type { SaltTree } from "../../model/tree.ts";
import { carriedBy, isWholePillar, mergeInto, type Step, stepOf } from "./steps.ts";

/** A variable that other files import, and that holds a mapping above the key. */
export interface MapExport {
  readonly path: string;
  readonly name: string;
  /** The keys that lead from the variable to the value. */
  readonly rest: readonly string[];
  /** Whether every render of the file sets it. */
  readonly isCertain: boolean;
}

/** What an expression may hold: the pillar under the first `depth` parts of the key. */
export interface Held {
  readonly depth: number;
  /** The first export that it came through. */
  readonly via?: MapExport | undefined;
  /** The look-up that reached it. */
  readonly source?: Expression;
}

export type Variables = ReadonlyMap<string, readonly Held[]>;

export interface Surroundings {
  readonly tree: SaltTree;
  readonly key: readonly string[];
  exportsOf(path: string): Variables;
}

/** Follows one pillar key, and the mappings above it, through the Jinja of one file. */
export class Flow {
  readonly references: References;
  readonly #around: Surroundings;
  readonly #given: Variables;
  /** The `set` and import tags, by the offset at which what they bind begins to hold. */
  readonly #statements = new Map<number, Statement>();
  readonly #merges = new Map<string, { end: number; value: Expression }[]>();
  readonly #names = new Set<string>();
  readonly #known = new Map<Expression, Held[]>();

  /** `given` are the variables that the file gets from those that render it. */
  constructor(references: References, around: Surroundings, given: Variables = new Map()) {
    this.references = references;
    this.#around = around;
    this.#given = given;
    const { body, tags } = references.document.template;
    walkNodes(body, (node) => {
      if (node.type === "Set" || node.type === "Import") this.#statements.set(node.end, node);
      if (node.type === "Set" && node.target.type === "Name") this.#names.add(node.target.name);
      if (node.type === "Import") for (const { local } of node.bindings) this.#names.add(local);
    });
    for (const root of tags.flatMap(({ expressions }) => expressions)) {
      walkExpression(root, (node) => {
        const { name = "", value } = mergeInto(node) ?? {};
        if (value) addTo(this.#merges, name, { end: node.end, value });
      });
    }
  }

  held(node: Expression): Held[] {
    const held = this.#known.get(node) ?? distinct(this.#compute(node));
    this.#known.set(node, held);
    return held;
  }

  /** The variables that hold some of the key at an offset. */
  variablesAt(offset: number): Variables {
    const names = [...this.#names, ...this.#given.keys()];
    const variables = names.map((name) => [name, distinct(this.#variable(name, offset))] as const);
    return new Map(variables.filter(([, held]) => held.length > 0));
  }

  get exports(): Variables {
    const { path, source } = this.references.document;
    const { key } = this.#around;
    const end = source.length;
    const exported = (name: string, { depth, via }: Held): Held => {
      if (via || depth === 0 || depth === key.length) return { depth, via };
      return {
        depth,
        via: {
          path,
          name,
          rest: key.slice(depth),
          isCertain: this.references.bindings.at(name, end).isCertain,
        },
      };
    };
    return new Map(
      [...this.variablesAt(end)].map(([name, held]) => [name, held.map((each) => exported(name, each))]),
    );
  }

  /** What a look-up starts from. */
  startOf({ object }: Step): Held[] {
    return object ? this.held(object) : [{ depth: 0 }];
  }

  /** The keys that a look-up follows, where they are known. */
  keysOf({ key, isPath }: Step): string[] | undefined {
    const text = typeof key === "string" ? key : this.references.phrase(key).value;
    return text === undefined ? undefined : isPath ? text.split(":") : [text];
  }

  #compute(node: Expression): Held[] {
    if (node.type === "Name") return this.#variable(node.name, node.start);
    if (isWholePillar(node)) return [{ depth: 0 }];
    const step = stepOf(node);
    return [...(step ? this.#follow(node, step) : []), ...carriedBy(node).flatMap((each) => this.held(each))];
  }

  #follow(source: Expression, step: Step): Held[] {
    const { key } = this.#around;
    const from = this.startOf(step);
    const module = step.object?.type === "Name" ? this.#moduleOf(step.object) : [];
    const keys = from.length + module.length > 0 ? this.keysOf(step) : undefined;
    if (!keys) return [];
    return [
      ...module.flatMap((variables) => variables.get(keys.join(":")) ?? []),
      ...from
        .filter(({ depth }) => keys.every((each, index) => each === key[depth + index]))
        .map(({ depth, via }) => ({ depth: depth + keys.length, via, source })),
    ];
  }

  #bindersOf(name: string, offset: number): { statements: Statement[]; isCertain: boolean } {
    const { bindings, isCertain } = this.references.bindings.at(name, offset);
    return {
      statements: bindings.flatMap(({ visible }) => this.#statements.get(visible.start) ?? []),
      isCertain,
    };
  }

  #imported(statement: Statement): Variables[] {
    if (statement.type !== "Import" || statement.tag.name.startsWith("import_")) return [];
    const { tree, exportsOf } = this.#around;
    return filesNamedBy(tree, this.references.phrase(statement.template)).map(exportsOf);
  }

  /** The exports of the files that `import "file" as name` binds. */
  #moduleOf({ name, start }: Expression & { type: "Name" }): Variables[] {
    const { statements } = this.#bindersOf(name, start);
    return statements.filter(({ tag }) => tag.name === "import").flatMap((each) => this.#imported(each));
  }

  #variable(name: string, offset: number): Held[] {
    const { statements, isCertain } = this.#bindersOf(name, offset);
    const bound = statements.flatMap((statement) => {
      if (statement.type === "Set") return statement.target.type === "Name" ? this.held(statement.value) : [];
      const binding =
        statement.type === "Import" ? statement.bindings.find(({ local }) => local === name) : undefined;
      return this.#imported(statement).flatMap((variables) => variables.get(binding?.imported ?? "") ?? []);
    });
    const merged = this.#merges
      .get(name)
      ?.flatMap(({ end, value }) => (end <= offset ? this.held(value) : []));
    const outer = name === "pillar" ? [{ depth: 0 }] : (this.#given.get(name) ?? []);
    return [...bound, ...(merged ?? []), ...(isCertain ? [] : outer)];
  }
}

export function distinct(held: readonly Held[]): Held[] {
  const identity = ({ depth, via, source }: Held): string =>
    `${depth} ${via?.path} ${via?.name} ${source?.start}`;
  return [...new Map(held.map((each) => [identity(each), each])).values()];
}

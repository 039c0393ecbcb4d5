import type { Scalar, YamlNode } from "../document/node.ts";
import type { Expression } from "../jinja/ast.ts";
import type { Pattern } from "../salt/intent.ts";

/**
 * A text that names something, and what Jinja may make of it. It is plain data.
 * @deprecated Use the `name` of a `Use`.
 */
export interface Phrase {
  readonly path: string;
  readonly start: number;
  /** Without quotes, and with any Jinja as it is written. */
  readonly text: string;
  /** One for each value that it may have. */
  readonly patterns: readonly Pattern[];
  /** Its value, where it has just one and all of that is known. */
  readonly value: string | undefined;
}

/**
 * Where a phrase is written: the key or value of a YAML node, or an expression in a tag.
 * @deprecated Use the place of a `Use`.
 */
export type Site = { readonly node: YamlNode; readonly scalar: Scalar } | { readonly expression: Expression };

/** @deprecated Use `Use`. */
export interface Reference {
  readonly target: Phrase;
  readonly site: Site;
}

/** @deprecated Use the `name` of a `Use`. */
export function phraseOf(path: string, start: number, text: string, patterns: readonly Pattern[]): Phrase {
  const distinct = [...new Map(patterns.map((pattern) => [pattern.join("\0"), pattern])).values()];
  const [only] = distinct;
  const value = distinct.length === 1 && only?.length === 1 ? only[0] : undefined;
  return { path, start, text, patterns: distinct, value };
}

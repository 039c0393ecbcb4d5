import type { ScalarStyle } from "../document/syntax.ts";
import type { Span } from "../jinja/ast.ts";
import type { Splice } from "./splice.ts";
import type { Piece } from "./write-scalar.ts";

/** The parent of top-level nodes, in the place of a node's id. */
export const ROOT = -1;

/** In the YAML of a `value` effect, the value that the node had. */
export const OLD_VALUE = "\x05";

/** A difference that an edit means to make. Nodes go by id, and `yaml` is an entry or item at column 0. */
export type Effect =
  /** `parent` gains `yaml` at source offset `at`, in exactly the views that show `anchor`. */
  | {
      readonly kind: "insert";
      readonly parent: number;
      readonly anchor: number;
      readonly at: number;
      readonly yaml: string;
    }
  | { readonly kind: "remove"; readonly node: number }
  /** A node whose children all go becomes `[]` or `{}`, even in views where it had none. */
  | { readonly kind: "empty"; readonly node: number; readonly brackets: string }
  /** A node may lose all its children and get no brackets, since others are printed into it from elsewhere. */
  | { readonly kind: "open"; readonly node: number }
  | { readonly kind: "replace"; readonly node: number; readonly yaml: string }
  /** A node takes the value of `yaml`: always, or only where its value is the scalar at `scalar`. */
  | { readonly kind: "value"; readonly node: number; readonly yaml: string; readonly scalar?: number }
  /** The first `from` in the scalar at `scalar` becomes `to`. */
  | { readonly kind: "text"; readonly scalar: number; readonly from: string; readonly to: string }
  /** The scalar at `scalar` has another text in the place of each that a branch gave it, and is read as if in `style`. They have tags, and not filler. */
  | {
      readonly kind: "spelling";
      readonly scalar: number;
      readonly texts: readonly (readonly [from: string, to: readonly Piece[]])[];
      readonly style: ScalarStyle;
    }
  /** The nodes in a span vanish when the `if` written around it is false. */
  | { readonly kind: "guard"; readonly span: Span }
  /** Of the arms of the fork in `span`, only those at `kept` can be taken, and they are all it has left. */
  | { readonly kind: "fold"; readonly span: Span; readonly kept: readonly number[] }
  /** The tag that starts at `tag` gains a `-` after its opening delimiter. */
  | { readonly kind: "trim"; readonly tag: number }
  /** The word in a span of a tag becomes another. */
  | { readonly kind: "name"; readonly span: Span }
  | { readonly kind: "expression"; readonly span: Span; readonly code: string };

/** One way to write an edit. */
export interface Attempt {
  /**
   * `data`: each view loads to the old data plus the effects. `tags`: each tag parses to the old tree
   * plus the effects. `text`: as `tags`, and the text that stays prints as it did. `syntax`: the result parses, and no more is
   * known. `none`: the file is plain text, so that splices mean what they say.
   */
  readonly proof: "data" | "tags" | "text" | "syntax" | "none";
  /** It also leaves no YAML invalid that was valid. */
  readonly keepsYaml?: boolean;
  readonly splices: readonly Splice[];
  readonly effects: readonly Effect[];
}

export interface Refusal {
  readonly kind: "refusal";
  readonly code: string;
  /** Why, as a clause that follows "cannot do this: ". */
  readonly reason: string;
}

/** Ways to write one edit, best first. The first that passes its proof is used. */
export interface Placement {
  readonly kind: "placement";
  readonly attempts: readonly Attempt[];
  /** A parent whose set of children this edit relies on, so that no other may take children from it. */
  readonly claims?: number;
}

export interface Insertion {
  readonly kind: "insert";
  readonly parent: number;
  readonly anchor: number;
  readonly first: boolean;
  /** The child that it must stand next to, outside any block that only that child is in. */
  readonly next?: { readonly side: "before" | "after"; readonly to: number };
  readonly yaml: string;
}

export interface Removal {
  readonly kind: "remove";
  readonly nodes: readonly number[];
  /** What the Jinja below them prints is known, and does not go on with them. */
  readonly isClosed?: boolean;
  /** Their parent always has another child, which is printed into it from elsewhere. */
  readonly leavesSome?: boolean;
}

/** An edit to one file's text. Insertions and removals are placed late, with the rest of their change in sight. */
export type Operation = Insertion | Removal | Placement | Refusal;

export function refusal(code: string, reason: string): Refusal {
  return { kind: "refusal", code, reason };
}

/** Attempts that all mean the same effects, one for each list of splices. */
export function placement(effects: readonly Effect[], ...ways: readonly (readonly Splice[])[]): Placement {
  return { kind: "placement", attempts: ways.map((splices) => ({ proof: "data", splices, effects })) };
}

export function insertAt(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

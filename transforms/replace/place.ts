import {
  type Operation,
  type Piece,
  refusal,
  type Span,
  type Splice,
  type Substitution,
} from "salt-codemod/internal";

export const KINDS = ["values", "ids", "keys", "includes", "strings", "text", "comments"] as const;
export type Kind = (typeof KINDS)[number];

export type Find = (text: string) => readonly Substitution[];

/** A scalar, a string, a comment or a stretch of text, in which something may be replaced. */
export interface TextPlace extends Span {
  /** Asked only where something is found. */
  kind(): Kind;
  /** Whether it is a value of its own, as `--whole` asks. */
  readonly isString?: boolean;
  /** Whether it stands in Jinja's code, where it may name a key. */
  readonly isCode?: boolean;
  /** As it reads, in each branch, with `TAG` for Jinja. */
  readonly texts: readonly string[];
  /** The name that it is, if it is the key of a mapping that Jinja could look into. */
  readonly key?: string | undefined;
  replace(find: Find): Replacement[];
}

export interface Replacement extends Span {
  /** The text as it was. */
  readonly old: string;
  readonly operation: Operation;
  readonly unsafe?: string | undefined;
}

export const hasTags = (pieces: readonly Piece[]): boolean =>
  pieces.some((piece) => typeof piece !== "string");

export const NO_JINJA = refusal("no-jinja", "the new text has Jinja, and Jinja does not render this");

export const spliced = (proof: "none" | "tags" | "data", splice: Splice, keepsYaml = false): Operation => ({
  kind: "placement",
  attempts: [{ proof, keepsYaml, splices: [splice], effects: [] }],
});

/** With no empty text, and no two texts in a row. */
export function withTextsJoined(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces.filter((each) => each !== ""))
    joined.push(
      typeof piece === "string" && typeof joined.at(-1) === "string" ? `${joined.pop()}${piece}` : piece,
    );
  return joined;
}

/** What the model knows of a question. */
export interface Answer<T> {
  /** These hold in some Jinja branch, by what the tree itself says. */
  readonly certain: readonly T[];
  /** These hold if values that the tree does not give turn out so. */
  readonly possible: readonly T[];
  /** Whether there can be no others. */
  readonly complete: boolean;
}

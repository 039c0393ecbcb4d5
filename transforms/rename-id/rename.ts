import type { Refactoring, SaltTree, State } from "salt-codemod/internal";

export interface Rename {
  readonly from: string;
  readonly to: string;
  readonly tree: SaltTree;
  readonly draft: Refactoring;
  /** The states that get the new ID, with those that an `extend` adds to it. */
  readonly renamed: ReadonlySet<State>;
}

export const filesOf = (states: Iterable<State>): string[] => [
  ...new Set([...states].map(({ id, path }) => id?.path ?? path)),
];

/** Whether a state still answers to its old ID afterwards, because that is its name. */
export const keepsName = ({ names }: State, from: string): boolean =>
  names.length === 0 || names.some(({ known }) => known === from);

/** The renamed states that a reference to one module could mean. */
export const renamedOf = ({ renamed }: Rename, module: string | undefined): State[] =>
  [...renamed].filter(
    (state) => module === undefined || state.module === undefined || state.module === module,
  );

import type { Draft, Phrase, SaltTree } from "salt-codemod/internal";
import { couldBe, type State, type Survey } from "./survey.ts";

export interface Rename {
  readonly from: string;
  readonly to: string;
  readonly tree: SaltTree;
  readonly survey: Survey;
  readonly draft: Draft;
  /** The states that get the new ID, and their files. */
  readonly renamed: readonly State[];
  readonly files: readonly string[];
  /** The states in other files that keep the old ID. */
  readonly rivals: readonly State[];
  /** Other states whose `name` is the old ID. */
  readonly namesakes: readonly State[];
}

export const idOf = ({ ids }: State, id: string): Phrase | undefined => ids.find((each) => couldBe(each, id));

export const filesOf = (states: readonly State[]): string[] => [...new Set(states.map(({ path }) => path))];

/** Whether a state still answers to its old ID afterwards, because that is its name. */
export const keepsName = ({ names }: State, from: string): boolean =>
  names.length === 0 || names.some(({ value }) => value === from);

export const isOfModule = (module: string | undefined) => (state: State) =>
  module === undefined || state.module === undefined || state.module === module;

/** What programs.test.ts hands to a program, so that it imports nothing but salt-codemod. */
interface Checks {
  /** Fails the test unless they are deeply equal. */
  same(actual: unknown, expected: unknown): void;
  /** As `same`, but objects may have more fields than are expected. */
  like(actual: unknown, expected: object): void;
  /** The one item of a list. */
  only<T>(items: readonly T[] | undefined): T;
  defined<T>(value: T | undefined): T;
}

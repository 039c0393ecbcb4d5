/** A write or an undo that did not go through. The message says what state the tree is in. */
export class WriteError extends Error {
  override readonly name = "WriteError";
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `.catch`: gives undefined for the errors named, and throws the rest. */
export function tolerate(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(codeOf(error) ?? "")) throw error;
    return undefined;
  };
}

/** A few paths in full, and a count of the rest. */
export function some(paths: readonly string[]): string {
  return paths.slice(0, 5).join(", ") + (paths.length > 5 ? ` and ${paths.length - 5} more` : "");
}

export function staleMessage(paths: readonly string[]): string {
  return `${some(paths)} changed on disk since the run began: run it again`;
}

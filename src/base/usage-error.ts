/** A mistake in what the user asked for. It is shown without a stack trace, and nothing is written. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

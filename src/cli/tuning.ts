import type { FileStore } from "../run/store.ts";

const MANY_FILES = 500;

/** A run is over before V8's deepest optimizing repays its cost: without it, a bulk edit takes a quarter less CPU. */
export async function tuneFor({ paths }: FileStore): Promise<void> {
  if (paths.length <= MANY_FILES) return;
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--no-turbo-inlining");
  // Left alone, the heap grows to four times what is live before it is collected.
  setFlagsFromString("--heap-growing-percent=100");
}

import { createRequire } from "node:module";
import { UsageError } from "../../base/usage-error.ts";

/** The heap is looked at once in so many renders. A small run does not even load the module for it. */
const INTERVAL = 50;
/** Fuller than this, V8 does little but collect garbage until it gives up. */
const FULL = 0.8;

/** V8's limit counts the space for new objects, which cannot keep a render. */
const YOUNG_BYTES = 48 * 2 ** 20;

let renders = 0;

/** Ends a run that is about to exhaust Node's heap, while it can still say what to do. */
export function requireHeapForRender(): void {
  if (++renders % INTERVAL !== 0) return;
  const v8 = createRequire(import.meta.url)("node:v8") as typeof import("node:v8");
  const { used_heap_size: used, heap_size_limit } = v8.getHeapStatistics();
  const limit = heap_size_limit - YOUNG_BYTES;
  if (used < FULL * limit) return;
  const megabytes = Math.round(limit / 2 ** 20);
  throw new UsageError(
    `this tree needs more memory than the ${megabytes} MB that Node may use. Give one repository at a time, or set NODE_OPTIONS=--max-old-space-size=${3 * megabytes}`,
  );
}

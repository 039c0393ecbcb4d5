import { addTo } from "../base/maps.ts";
import { firstIndex, SourceError } from "../jinja/source.ts";
import { type Chooser, forksIn } from "./choices.ts";
import type { Chunk } from "./chunks.ts";
import { armsTo, type BranchTree, type Context, type Fork } from "./context.ts";
import { Answers } from "./logic.ts";

/** Each takes a view of the whole body. */
const MOST_LINES = 256;

/** Text that goes on with a state after the block that opened the state has ended. */
interface ContinuationLine {
  readonly start: number;
  readonly context: Context;
}

const contextOfKey = ({ view, head }: Chunk): Context => view.segmentAt(head).context;

/** The last continuation line of a chunk in each context. */
function continuationLines(chunk: Chunk): ContinuationLine[] {
  const { view, head, contentEnd } = chunk;
  const armEnd = contextOfKey(chunk).nodes.at(-1)?.end ?? Infinity;
  if (view.sourceEnd(contentEnd) <= armEnd) return [];
  const lines = view.segments
    .slice(view.segmentIndexAt(head), view.segmentIndexAt(contentEnd - 1) + 1)
    .filter(
      ({ start, at }, index, all) =>
        start >= armEnd && view.text.slice(at, all[index + 1]?.at ?? contentEnd).trim(),
    );
  return [...new Map(lines.map((line) => [line.context, line])).values()];
}

/** In other branches a continuation line belongs to another state. These choosers show each under the earliest that it can join. */
export function continuationChoosers(chunks: readonly Chunk[], outline: BranchTree): Chooser[] {
  const lines = chunks.flatMap(continuationLines);
  if (lines.length === 0) return [];
  const keys = new Keys(chunks, outline);
  const choosers: Chooser[] = [];
  for (const line of lines) {
    const chooser = keys.chooserFor(line);
    if (chooser && choosers.push(chooser) > MOST_LINES) {
      const message = `in more than ${MOST_LINES} places, Jinja decides which state a line belongs to; split the file`;
      throw new SourceError(message, line.start, "too-tangled");
    }
  }
  return choosers;
}

/** The top-level keys of a body, by offset. */
class Keys {
  readonly #outline: BranchTree;
  readonly #byContext = new Map<Context, number[]>();
  /** How far each key's state is known to go. */
  readonly #ends = new Map<number, number>();
  readonly #keyless = new Map<Fork, Context[]>();

  constructor(chunks: readonly Chunk[], outline: BranchTree) {
    this.#outline = outline;
    for (const chunk of chunks) {
      const key = chunk.view.sourceStart(chunk.head);
      if (!this.#ends.has(key)) addTo(this.#byContext, contextOfKey(chunk), key);
      this.#ends.set(key, Math.max(this.#ends.get(key) ?? 0, chunk.view.sourceEnd(chunk.contentEnd)));
    }
    for (const keys of this.#byContext.values()) keys.sort((a, b) => a - b);
  }

  /** There is none if the earliest key is already known to reach the continuation line. */
  chooserFor({ start, context }: ContinuationLine): Chooser | undefined {
    const answers = new Answers();
    const taken = new Map<Fork, number>();
    const take = (fork: Fork, index: number): Context => {
      taken.set(fork, answers.takeNearest(fork, index));
      return fork.arms[taken.get(fork) as number] as Context;
    };
    const keyAbove = (within: Context, offset: number): number | undefined => {
      const keys = this.#byContext.get(within) ?? [];
      const own = keys[firstIndex(keys, (key) => key >= offset) - 1];
      for (const fork of forksIn(within.nodes, this.#outline, own, offset).reverse()) {
        const skipping = this.#keylessArms(fork).findLast(({ index }) => answers.allows(fork, index));
        const key = keyAbove(take(fork, skipping?.index ?? 0), offset);
        if (key !== undefined) return key;
      }
      return own;
    };

    for (const { fork, index } of armsTo(context)) take(fork, index);
    let key = keyAbove(context, start);
    for (let at = context; key === undefined && at.parent && at.fork; at = at.parent)
      key = keyAbove(at.parent, at.fork.branch.start);
    if (key === undefined || (this.#ends.get(key) ?? 0) > start) return undefined;
    this.#ends.set(key, start + 1);
    return (fork) => taken.get(fork) ?? answers.takeNearest(fork, fork.arms.length - 1);
  }

  #keylessArms(fork: Fork): Context[] {
    const isKeyless = (arm: Context): boolean =>
      !this.#byContext.has(arm) &&
      forksIn(arm.nodes, this.#outline).every((inner) => this.#keylessArms(inner).length > 0);
    const arms = this.#keyless.get(fork) ?? fork.arms.filter(isKeyless);
    this.#keyless.set(fork, arms);
    return arms;
  }
}

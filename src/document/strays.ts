import { type Chooser, forksIn } from "./choices.ts";
import type { Chunk } from "./chunks.ts";
import { armsTo, type Context, type Fork, type Outline } from "./context.ts";
import { Answers } from "./logic.ts";

const MOST_VIEWS = 64;

const contextOfKey = ({ view, head }: Chunk): Context => view.segmentAt(head).context;

/**
 * Lines that go on with a state after the block that opened it has ended belong to an earlier state wherever that
 * block is skipped. These choosers print such lines, and as few top-level keys above them as they can.
 */
export function strayChoosers(chunks: readonly Chunk[], outline: Outline): Chooser[] {
  const keyed = new Set(chunks.map(contextOfKey));
  const keyless = new Map<Fork, Context[]>();
  const keylessArms = (fork: Fork): Context[] => {
    const arms =
      keyless.get(fork) ??
      fork.arms.filter(
        (arm) =>
          !keyed.has(arm) && forksIn(arm.nodes, outline).every((inner) => keylessArms(inner).length > 0),
      );
    keyless.set(fork, arms);
    return arms;
  };

  const strays = new Set<Context>();
  for (const chunk of chunks) {
    const { view, head, contentEnd } = chunk;
    const end = view.sourceEnd(contentEnd);
    if (end <= (contextOfKey(chunk).nodes.at(-1)?.end ?? end)) continue;
    const skipped = armsTo(contextOfKey(chunk)).filter(({ fork }) => keylessArms(fork).length > 0);
    const from = Math.min(...skipped.map(({ fork }) => fork.branch.end));
    for (let at = view.segmentIndexAt(head); at <= view.segmentIndexAt(contentEnd - 1); at++) {
      const segment = view.segments[at];
      if (segment && segment.start >= from && view.text.slice(segment.at, view.segments[at + 1]?.at).trim())
        strays.add(segment.context);
    }
  }

  return [...strays].slice(0, MOST_VIEWS).map((context): Chooser => {
    const answers = new Answers();
    const taken = new Map(armsTo(context).map(({ fork, index }) => [fork, index]));
    for (const [fork, index] of taken) answers.take(fork, index);
    return (fork) => {
      const arm = keylessArms(fork).findLast(({ index }) => answers.allows(fork, index));
      return taken.get(fork) ?? answers.takeNearest(fork, arm?.index ?? fork.arms.length - 1);
    };
  });
}

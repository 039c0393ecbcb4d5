import type { TemplateNode } from "../jinja/ast.ts";
import { firstEndingAfter, firstIndex } from "../jinja/source.ts";
import { armsTo, type Body, type BranchTree, type Context, type Fork, isInline } from "./context.ts";
import { Answers } from "./logic.ts";

/** Picks the arm of each fork that a render reaches, in source order. */
export type Chooser = (fork: Fork) => number;

/** The forks directly in `nodes` that overlap a range of the source. */
export function forksIn(
  nodes: readonly TemplateNode[],
  outline: BranchTree,
  from = 0,
  to = Infinity,
): Fork[] {
  const forks: Fork[] = [];
  for (let at = firstEndingAfter(nodes, from); at < nodes.length; at++) {
    const node = nodes[at] as TemplateNode;
    if (node.start >= to) break;
    if (node.type === "If" || node.type === "For") forks.push(outline.forks.get(node) as Fork);
    if (node.type === "Scope" && isInline(node)) forks.push(...forksIn(node.body, outline, from, to));
  }
  return forks;
}

/** A fork with the arms, or the arms with forks in them, that no view has shown yet. */
interface Unseen {
  readonly fork: Fork;
  /** Last arm first, so that finished ones are popped. */
  readonly arms: { readonly index: number; inner: Unseen[] }[];
}

/** Few choosers that together show every arm of a body that prints anything. */
export function coveringChoosers(body: Body, outline: BranchTree): Chooser[] {
  const unseenIn = (context: Context): Unseen[] =>
    forksIn(context.nodes, outline)
      .filter((fork) => fork.prints)
      .map((fork) => ({
        fork,
        arms: fork.arms.map((arm) => ({ index: arm.index, inner: unseenIn(arm) })).reverse(),
      }));
  const choosers: Chooser[] = [];
  let unseen = unseenIn(body.context);
  do {
    const answers = new Answers();
    const claimed = new Map<Fork, number>();
    // The first claim is never refused, so that an arm which contradicts those around it is shown too.
    let progressed = false;
    const claim = (forks: Unseen[]): Unseen[] =>
      forks.filter(({ fork, arms }) => {
        const arm = arms.at(-1);
        if (!arm || (progressed && !answers.allows(fork, arm.index))) return arm;
        claimed.set(fork, arm.index);
        answers.take(fork, arm.index);
        arm.inner = claim(arm.inner);
        progressed = true;
        if (arm.inner.length === 0) arms.pop();
        return arms.length > 0;
      });
    unseen = claim(unseen);
    // A fork that is fully seen prints as little as it can.
    choosers.push((fork) => claimed.get(fork) ?? answers.takeNearest(fork, fork.arms.length - 1));
  } while (unseen.length > 0);
  return choosers;
}

/**
 * At most so many choosers for the combinations of the forks that start between `from` and `to`, where `context`
 * is printed. With 16, that is all of them for up to four two-way forks, and for more, all of any four in a row.
 */
export function combinedChoosers(
  body: Body,
  outline: BranchTree,
  context: Context,
  from: number,
  to: number,
  most: number,
): Chooser[] {
  const combinationsIn = (nodes: readonly TemplateNode[]): number =>
    forksIn(nodes, outline, from, to).reduce((product, fork) => {
      const arms = fork.branch.start < from ? [armAt(fork, from)] : fork.arms;
      const inner = arms.reduce((all, arm) => all * combinationsIn(arm.nodes), 1);
      return Math.min(most, product * arms.length * inner);
    }, 1);
  const count = outline.forks.size > 0 ? combinationsIn(body.context.nodes) : 1;
  if (count === 1) return [];
  return Array.from({ length: count }, (_, combination): Chooser => {
    const answers = new Answers();
    for (const { fork, index } of armsTo(context)) answers.take(fork, index);
    let radix = 1;
    return (fork) => {
      if (fork.branch.start < from) return armAt(fork, from).index;
      if (radix * fork.arms.length > most) radix = 1;
      const digit = Math.floor(combination / radix) % fork.arms.length;
      radix *= fork.arms.length;
      return answers.takeNearest(fork, digit);
    };
  });
}

/** The arm of a fork that holds a source offset. */
function armAt(fork: Fork, offset: number): Context {
  const index = firstIndex(fork.branch.arms, (arm) => arm.start > offset) - 1;
  return fork.arms[Math.max(0, index)] as Context;
}

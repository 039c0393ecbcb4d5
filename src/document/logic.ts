import { armsTo, type Context, type Fork } from "./context.ts";

/** The answers given so far to the tests that several forks share. */
export class Answers {
  readonly #given = new Map<string, boolean>();

  allows(fork: Fork, arm: number): boolean {
    return fork.sharedTests.every(({ index, question, answer }) => {
      const given = this.#given.get(question);
      return index > arm || given === undefined || (given === answer) === (index === arm);
    });
  }

  take(fork: Fork, arm: number): void {
    for (const { index, question, answer } of fork.sharedTests) {
      if (index <= arm) this.#given.set(question, answer === (index === arm));
    }
  }

  /** Takes the first allowed arm from `preferred` on, going round. */
  takeNearest(fork: Fork, preferred: number): number {
    const count = fork.arms.length;
    let step = 0;
    while (step < count && !this.allows(fork, (preferred + step) % count)) step++;
    this.take(fork, (preferred + step) % count);
    return (preferred + step) % count;
  }
}

/** Whether one render can print all these contexts. Two turns of a loop count as two renders. */
export function canCoexist(...contexts: readonly Context[]): boolean {
  const chosen = new Map<Fork, number>();
  const answers = new Answers();
  for (const { fork, index } of contexts.flatMap(armsTo)) {
    if (chosen.get(fork) === index) continue;
    if (chosen.has(fork)) return false;
    // An arm that contradicts those around it is dead, but still holds together in itself.
    if (!answers.allows(fork, index)) return areNested(contexts);
    chosen.set(fork, index);
    answers.take(fork, index);
  }
  return true;
}

function areNested(contexts: readonly Context[]): boolean {
  const paths = contexts.map(armsTo);
  return new Set(paths.flat()).size === Math.max(...paths.map((path) => path.length));
}

/** Past this many, correlated conditions are not reasoned about, and `covers` says no. */
const MOST_FORKS_TRIED = 10;
const MOST_COMBINATIONS_TRIED = 4096;

interface Placed {
  readonly context: Context;
  readonly parents?: readonly { readonly context: Context; readonly start: number }[];
}

/** Whether a later key, or the same one in a loop's next turn, can take a node from the key that `given` puts it under. */
export function canBeTaken({ context, parents = [] }: Placed, ...given: readonly Context[]): boolean {
  if (parents.length < 2) return false;
  const [own] = parents
    .filter((parent) => covers([parent.context], context, ...given))
    .sort((a, b) => b.start - a.start);
  if (!own) return false;
  const shared = armsTo(context);
  return (
    armsTo(own.context).some(
      (arm) => arm.fork.branch.type === "For" && arm.index === 0 && !shared.includes(arm),
    ) || parents.some((parent) => parent.start > own.start && canCoexist(parent.context, context, ...given))
  );
}

/** Whether every render that prints all of `given` also prints at least one of `places`, which are contexts or nodes. */
export function covers(
  places: readonly (Context | { readonly context: Context })[],
  ...given: readonly Context[]
): boolean {
  const contexts = places.flatMap((place) => {
    if (!("context" in place)) return [place];
    return canBeTaken(place, ...given) ? [] : [place.context];
  });
  const covered = new Set<Context>();
  const coveredArms = new Map<Fork, number>();
  for (const context of contexts) {
    for (let at: Context | undefined = context; at && !covered.has(at); at = at.parent) {
      covered.add(at);
      if (!at.fork) return true;
      const count = (coveredArms.get(at.fork) ?? 0) + 1;
      coveredArms.set(at.fork, count);
      if (count < at.fork.arms.length) break;
    }
  }
  if (given.flatMap(armsTo).some((arm) => covered.has(arm))) return true;
  return coversByCorrelation(contexts, given);
}

function coversByCorrelation(contexts: readonly Context[], given: readonly Context[]): boolean {
  const [wanted, assumed] = [contexts.map(armsTo), given.flatMap(armsTo)];
  const forks = [...new Set([...wanted.flat(), ...assumed].map(({ fork }) => fork))];
  const total = forks.reduce((product, fork) => product * fork.arms.length, 1);
  if (forks.length > MOST_FORKS_TRIED || total > MOST_COMBINATIONS_TRIED) return false;
  const questions = forks.flatMap(({ sharedTests }) => sharedTests.map(({ question }) => question));
  if (new Set(questions).size === questions.length) return false;
  const chosen = new Map<Fork, number>();
  const isPrinted = (arms: typeof assumed): boolean =>
    arms.every(({ fork, index }) => chosen.get(fork) === index);
  for (let combination = 0; combination < total; combination++) {
    const answers = new Answers();
    let rest = combination;
    for (const fork of forks) {
      chosen.set(fork, answers.takeNearest(fork, rest % fork.arms.length));
      rest = Math.floor(rest / fork.arms.length);
    }
    if (isPrinted(assumed) && !wanted.some(isPrinted)) return false;
  }
  return true;
}

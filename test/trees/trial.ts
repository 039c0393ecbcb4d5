import { isDeepStrictEqual } from "node:util";
import { builtIn, planRun, UsageError } from "../../src/index.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { differences, isOnlyUnfinished } from "./compare.ts";
import { generateTree } from "./generate.ts";
import { randomFrom } from "./random.ts";
import { expectedAfter, REFACTORINGS } from "./refactorings.ts";

const ONLY = process.env.FUZZ_ONLY?.split(",");
const CHOSEN = REFACTORINGS.filter(({ transform }) => ONLY?.includes(transform) ?? true);

function pickRefactoring(given) {
  for (let attempt = 0; attempt < 100; attempt++) {
    const refactoring = given.random.weighted(CHOSEN);
    const options = refactoring.pick(given);
    if (options) return { refactoring, options };
  }
  return {};
}

/** The plan, and its warnings and errors. A usage error counts as a refusal. */
async function plan(tree, step, unsafe) {
  try {
    const { files, diagnostics } = await planRun({ store: memoryStore(tree), steps: [step], unsafe });
    return { files, warnings: diagnostics.filter(({ severity }) => severity !== "info") };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { files: [], warnings: [{ path: ".", line: 1, code: "usage", message: error.message }] };
  }
}

/** Plans the step, and says which of the `OUTCOMES` it had. */
async function judge({ tree, before, expected, step, compiler, isUnsafe = false }) {
  const attempt = async (unsafe) => {
    const { files, warnings } = await plan(tree, step, unsafe);
    const edited = treeAfter(tree, { files });
    const after = files.length > 0 ? await compiler.compile(edited) : before;
    return { isMade: files.length > 0, warnings, edited, after, found: differences(expected, after) };
  };
  const result = await attempt(isUnsafe);
  const { isMade, warnings, after, found } = result;
  const outcome = (name) => ({ ...result, outcome: name });
  if (found.length === 0) return outcome(isMade ? "safe" : "nothing to do");
  if (warnings.length === 0) return outcome("silent");
  if (isMade && !isOnlyUnfinished(found, before, after)) return outcome("warned");
  const forced = await attempt(true);
  if (forced.found.length === 0) return outcome("withheld though safe");
  if (isDeepStrictEqual(forced.edited, result.edited)) return outcome("refused");
  // What `unsafe` would break says more than what was left undone.
  return { ...outcome("withheld"), found: forced.found };
}

export const OUTCOMES = [
  // The change was made, and Salt's result is the expected one.
  "safe",
  // The tree already gave the expected result.
  "nothing to do",
  // All or part of the change was left out with a warning. With `unsafe` the result is right...
  "withheld though safe",
  // ...or wrong...
  "withheld",
  // ...or no different.
  "refused",
  // The result is wrong, with a warning or an error.
  "warned",
  // The result is wrong or unfinished, with neither.
  "silent",
  // The tool threw an exception.
  "crashed",
];

/** Generates the tree of one seed and tries a refactoring on it. Returns undefined if the tree does not compile. */
export async function runTrial(seed, compiler) {
  const random = randomFrom(seed);
  const tree = generateTree(random);
  const before = await compiler.compile(tree);
  if (Object.values(before.minions).some(({ errors }) => errors)) return undefined;
  const { refactoring, options } = pickRefactoring({ random, tree, before });
  if (!refactoring) return undefined;
  const expected = expectedAfter(refactoring, options, before);
  const step = { transform: await builtIn(refactoring.transform), options };
  const verdict = await judge({ tree, before, expected, step, compiler, isUnsafe: refactoring.unsafe }).catch(
    (error) => ({
      outcome: "crashed",
      found: [{ message: error.stack }],
      warnings: [],
      edited: tree,
    }),
  );
  return { seed, tree, refactoring, options, ...verdict };
}

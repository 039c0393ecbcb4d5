// FUZZ_SECONDS and FUZZ_SEED give a longer or another run. The trees of seed 7 have the seeds 7.0, 7.1 and so on,
// and FUZZ_SEED=7.12 tries that tree alone and prints it. FUZZ_ONLY=add-arg,guard tries only those transforms.
import { expect, onTestFinished, test } from "vitest";
import { startCompiler } from "./compiler.ts";
import { generateTree, MINIONS } from "./generate.ts";
import { randomFrom } from "./random.ts";
import { describe, summarize, Totals } from "./report.ts";
import { runTrial } from "./trial.ts";

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const SEED = process.env.FUZZ_SEED ?? "1";
const IS_ONE_TREE = SEED.includes(".");
const TREES = 12;
const FAULTS_IN_FULL = 10;
/** With fewer samples than this, a rate says little. */
const ENOUGH = 200;

function* seeds() {
  if (IS_ONE_TREE) return yield SEED;
  const deadline = Date.now() + SECONDS * 1000;
  for (let index = 0; SECONDS ? Date.now() < deadline : index < TREES; index++) yield `${SEED}.${index}`;
}

function compilerForTest() {
  const compiler = startCompiler(MINIONS);
  onTestFinished(compiler.stop);
  return compiler;
}

test("a refactoring of a generated tree changes only what it intends, or says so", {
  timeout: 120_000 + SECONDS * 1000,
}, async () => {
  const compiler = compilerForTest();
  const totals = new Totals();
  const faults = [];
  for (const seed of seeds()) {
    const trial = await runTrial(seed, compiler);
    if (!trial) {
      totals.skipped++;
      continue;
    }
    totals.add(trial);
    if (trial.outcome === "silent" || trial.outcome === "crashed")
      faults.push(faults.length < FAULTS_IN_FULL ? describe(trial) : summarize(trial));
    else if (IS_ONE_TREE) console.log(describe(trial));
  }
  console.log(String(totals));

  const [tried, withheld] = [totals.count("tried"), totals.count("withheld though safe")];
  const safe = totals.count("safe") + withheld;
  expect.soft(faults.length, `${faults.join("\n")}\n`).toBe(0);
  expect.soft(totals.skipped, "trees that do not compile").toBeLessThan(tried / 4);
  if (safe >= ENOUGH) expect.soft(withheld / safe, "the share of safe changes withheld").toBeLessThan(0.1);
  // Without this, a tool that refuses everything would pass.
  if (!IS_ONE_TREE) expect.soft(totals.count("safe"), "changes made and right").toBeGreaterThan(tried / 3);
});

test("the compiler keeps nothing from one tree to the next", async () => {
  const [used, fresh] = [compilerForTest(), compilerForTest()];
  const [first, second, last] = ["a", "b", "c"].map((seed) => generateTree(randomFrom(seed)));
  const afterOthers = async () => {
    for (const tree of [first, second]) await used.compile(tree);
    return used.compile(last);
  };
  const [actual, expected] = await Promise.all([afterOthers(), fresh.compile(last)]);
  expect(expected.minions.web1.errors).toBeUndefined();
  expect(actual).toEqual(expected);
});

import { expect, test } from "vitest";
import { compareWithJinja } from "./compare.ts";
import { templateGenerator } from "./generate.ts";

// One batch by default. For a longer run: FUZZ_SECONDS=600 FUZZ_SEED=7 npx vitest run test/jinja/fuzz
const seconds = Number(process.env.FUZZ_SECONDS ?? 0);
const seed = Number(process.env.FUZZ_SEED ?? 1);
const BATCH = 8000;

test(`random templates are read as Jinja2 reads them (seed ${seed})`, {
  timeout: (seconds + 180) * 1000,
}, () => {
  const generate = templateGenerator(seed);
  const deadline = Date.now() + seconds * 1000;
  let total = 0;
  do {
    // Characters given by name, as in `\N{BULLET}`, are not looked up.
    const cases = Array.from({ length: BATCH }, generate).filter(({ source }) => !source.includes("\\N{"));
    const { differences, accepted } = compareWithJinja(cases);
    expect(differences.slice(0, 5)).toEqual([]);
    expect(Math.min(accepted, cases.length - accepted)).toBeGreaterThan(BATCH / 4);
    total += cases.length;
  } while (Date.now() < deadline);
  if (seconds > 0) console.log(`${total} templates agree`);
});

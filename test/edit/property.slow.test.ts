// FUZZ_SECONDS and FUZZ_SEED give a longer or another run.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { memoryStore } from "../../src/testing/memory.ts";
import { builtIns } from "../../transforms/index.ts";
import { python } from "../support/python.ts";
import { callsOf, EDITS } from "./expected.ts";
import { CONTEXTS, slsFile } from "./generate.ts";

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);

async function edited({ source, jinja, choice }) {
  const edit = EDITS[choice % EDITS.length];
  const glob = edit.name === "rename-function" || choice % 3 === 0 ? "file.managed" : "*";
  const plan = await planRun({
    store: memoryStore({ "a.sls": source }),
    jinja: { sls: jinja },
    steps: [{ transform: await builtIns[edit.name](), options: { ...edit.options, function: glob } }],
  });
  return { source, jinja, edit, glob, after: plan.files[0]?.after ?? source, diagnostics: plan.diagnostics };
}

/** What is wrong with one edited file, by Jinja2's and PyYAML's reading of it in every context. */
function faultIn({ edit, glob, diagnostics }, befores, afters, tally) {
  const normalize = edit.normalize ?? ((args) => args);
  const outcomes = new Map();
  for (const [index, context] of CONTEXTS.entries()) {
    const [before, after] = [callsOf(befores[index]), callsOf(afters[index])];
    if (!before) continue;
    if (after?.length !== before.length) return `the states no longer load with ${JSON.stringify(context)}`;
    for (const [position, old] of before.entries()) {
      const now = after[position];
      const isPicked = glob === "*" || old.fn === glob;
      const isRight = (args) =>
        isDeepStrictEqual(
          { ...now, args: normalize(now.args) },
          { id: old.id, fn: edit.fn ?? old.fn, args: normalize(args) },
        );
      const [isDone, isSame] = [
        isPicked && edit.results(old.args).some(isRight),
        isDeepStrictEqual(old, now),
      ];
      if (!isDone && !isSame)
        return `${JSON.stringify(old)} became ${JSON.stringify(now)} with ${JSON.stringify(context)}`;
      const site = `${old.id.split("-")[0]} ${old.fn}`;
      if (isPicked && isDone !== isSame) outcomes.set(site, (outcomes.get(site) ?? new Set()).add(isDone));
    }
  }
  for (const [site, outcome] of outcomes) {
    tally[outcome.has(false) ? "reported" : "edited"]++;
    if (outcome.has(false) && diagnostics.length === 0) return `${site} was left alone silently`;
    if (outcome.size > 1 && diagnostics.length === 0) return `${site} was edited in only some branches`;
  }
  return undefined;
}

test("random edits to generated files are exact in every branch", {
  timeout: 120_000 + SECONDS * 1000,
}, async () => {
  const tally = { files: 0, edited: 0, reported: 0 };
  const faults = [];
  const deadline = Date.now() + SECONDS * 1000;
  let seed = Number(process.env.FUZZ_SEED ?? 1);
  do {
    const cases = await Promise.all(fc.sample(slsFile, { seed: seed++, numRuns: 200 }).map(edited));
    const templates = cases.flatMap(({ source, after, jinja }) =>
      [source, after].map((text) => ({ source: text, jinja })),
    );
    const loaded = python(new URL("render.py", import.meta.url), { templates, contexts: CONTEXTS });
    cases.forEach((each, index) => {
      const fault = faultIn(each, loaded[2 * index], loaded[2 * index + 1], tally);
      if (fault) faults.push({ fault, ...each, isSound: loaded[2 * index].every(callsOf) });
    });
    tally.files += cases.length;
  } while (Date.now() < deadline);

  const describe = ({ fault, edit, glob, jinja, source, after }) =>
    `${edit.name} ${JSON.stringify({ glob, ...edit.options, ...jinja })}: ${fault}\n${source}\n----\n${after}`;
  const shortest = faults
    .sort((a, b) => b.isSound - a.isSound || a.source.length - b.source.length)
    .slice(0, 4);
  if (SECONDS)
    console.log(
      tally,
      "faults",
      faults.length,
      "in sound files",
      faults.filter((each) => each.isSound).length,
    );
  expect(faults.length, shortest.map(describe).join("\n====\n")).toBe(0);
  expect(tally.edited).toBeGreaterThan(2 * tally.reported);
});

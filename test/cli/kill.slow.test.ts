import { mkdirSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { snapshot } from "../support/plans.ts";
import { ADD, BIN, state, tree } from "./support.ts";

/** docs/safety.md quotes a run with KILLS=50. */
const KILLS = Number(process.env.KILLS ?? 3);
const FILES = 1000;

function bigTree() {
  const paths = Array.from({ length: FILES }, (_, n) => `salt/${n % 20}/s${n}.sls`);
  const fleet = tree(Object.fromEntries(paths.map((path, n) => [path, state(`s${n}`)])));
  mkdirSync(fleet.journals);

  /** Starts a run, and waits until a name that ends in `suffix` appears in `folder`. */
  async function startUntil(folder, suffix) {
    const watcher = watch(folder);
    const seen = new Promise((resolve) =>
      watcher.on("change", (_, name) => name.endsWith(suffix) && resolve()),
    );
    const run = fleet.start(process.execPath, [BIN, ...ADD], { stdio: "ignore" });
    await Promise.race([seen, run.closed]);
    watcher.close();
    return run;
  }
  return { ...fleet, paths, startUntil, original: snapshot(fleet.root) };
}

test("after a kill at a random moment each file is old or new, and undo restores the tree", {
  timeout: 60_000 * KILLS,
}, async () => {
  const { root, run, journals, paths, original, startUntil } = bigTree();
  const { closed } = await startUntil(journals, ".pending.json.tmp");
  const began = performance.now();
  await closed;
  const writing = performance.now() - began;
  const written = snapshot(root);
  run(["undo"]);

  const found = { old: 0, mixed: 0, new: 0 };
  // Before the journal is begun nothing is at stake, so the moments are drawn from the time after it.
  for (const share of fc.sample(fc.noBias(fc.nat(1000)), { seed: 5, numRuns: KILLS })) {
    const { child, closed } = await startUntil(journals, ".pending.json.tmp");
    await setTimeout((writing * share) / 1000);
    child.kill("SIGKILL");
    await closed;
    const left = snapshot(root);
    expect(paths.filter((path) => left[path] !== original[path] && left[path] !== written[path])).toEqual([]);
    const done = paths.filter((path) => left[path] === written[path]).length;
    found[done === 0 ? "old" : done === FILES ? "new" : "mixed"]++;
    if (done > 0 && done < FILES) {
      const message = expect.stringContaining(`cut short: ${done} of its ${FILES} files are written`);
      expect(run(ADD)).toMatchObject({ status: 2, stderr: message });
    }
    run(["undo"]);
    expect(snapshot(root)).toEqual(original);
  }
  if (process.env.KILLS) console.log("Trees that the kills left:", found);
});

test("Ctrl-C while files are being replaced puts every one back", async () => {
  const { root, original, startUntil } = bigTree();
  const { child, closed } = await startUntil(join(root, "salt/0"), ".sls");
  child.kill("SIGINT");
  expect(await closed).toEqual([130, null]);
  expect(snapshot(root)).toEqual(original);
});

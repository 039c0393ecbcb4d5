import { existsSync, readdirSync, writeFileSync } from "node:fs";
import fs from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { commitPlan } from "../../../src/run/write/commit.ts";
import { WriteError } from "../../../src/run/write/error.ts";
import { settleCutShort } from "../../../src/run/write/recover.ts";
import { undo } from "../../../src/run/write/undo.ts";
import { snapshot } from "../../support/plans.ts";
import { fleet, privateState } from "./support.ts";

const STEPS = ["mkdir", "writeFile", "chown", "chmod", "rename", "unlink", "rmdir", "open", "stat"];

/** Calls `before(number, name, args)` ahead of each step on the disk but the lock's release. */
function intercept(before) {
  let number = 0;
  for (const name of STEPS) {
    const real = fs[name];
    vi.spyOn(fs, name).mockImplementation(async (...args) => {
      if (!(name === "unlink" && args[0].endsWith(".lock"))) before(number++, name, args);
      return real(...args);
    });
  }
  return () => {
    vi.restoreAllMocks();
    return number;
  };
}

/** As on a real full disk, a write gets part of the way. */
function diskFull(name, [path, data, options]) {
  if (name === "writeFile" && data.length > 0) writeFileSync(path, data.slice(0, 2), options);
  throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
}

/** Runs `trial(step, written)` for each step of a clean commit, or of the undo that follows one. */
async function forEachStep(of, trial) {
  privateState();
  const { root, plan } = fleet();
  const commitSteps = intercept(() => {});
  await commitPlan(plan);
  const steps = { commit: commitSteps() };
  const written = snapshot(root);
  const undoSteps = intercept(() => {});
  await undo(root);
  steps.undo = undoSteps();
  expect(steps[of]).toBeGreaterThan(30);
  for (let step = 0; step < steps[of]; step++) await trial(step, written);
}

const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

test("a failure at any one step leaves the tree whole", async () => {
  await forEachStep("commit", async (step, written) => {
    const state = privateState();
    const { root, plan, original } = fleet();
    const stop = intercept((number, name, args) => number === step && diskFull(name, args));
    const error = await failureOf(commitPlan(plan));
    stop();
    expect(snapshot(root), `step ${step}`).toEqual(error ? original : written);
    if (!error) return;
    expect(error).toBeInstanceOf(WriteError);
    expect(existsSync(state) ? readdirSync(state) : [], `step ${step}`).toEqual([]);
  });
});

test("an interruption at any step leaves the tree whole", async () => {
  let interrupted = 0;
  await forEachStep("commit", async (step, written) => {
    const { root, plan, original } = fleet();
    const controller = new AbortController();
    const stop = intercept((number) => number === step && controller.abort());
    const error = await failureOf(commitPlan(plan, { signal: controller.signal }));
    stop();
    expect(snapshot(root), `step ${step}`).toEqual(error ? original : written);
    if (error) interrupted++;
  });
  expect(interrupted).toBeGreaterThan(30);
});

test("if nothing works from some step on, each file is old or new, and undo restores the tree", async () => {
  let mixed = 0;
  await forEachStep("commit", async (step, written) => {
    const { root, plan, original } = fleet();
    const stop = intercept((number, name, args) => number >= step && diskFull(name, args));
    await failureOf(commitPlan(plan));
    stop();
    const left = snapshot(root);
    for (const path of new Set([...Object.keys(original), ...Object.keys(written)])) {
      expect([original[path], written[path]], `step ${step}: ${path}`).toContain(left[path]);
    }
    const refusal = await failureOf(settleCutShort(root));
    if (refusal) {
      expect(refusal.message).toMatch(/was cut short: [1-7] of its 8 files are written.*salt-codemod undo/);
      mixed++;
    }
    await undo(root);
    expect(snapshot(root), `step ${step}`).toEqual(original);
  });
  expect(mixed).toBeGreaterThan(5);
});

test("an undo that fails from any step on can be run again", async () => {
  await forEachStep("undo", async (step) => {
    const { root, plan, original } = fleet();
    await commitPlan(plan);
    const stop = intercept((number, name, args) => number >= step && diskFull(name, args));
    await failureOf(undo(root));
    stop();
    await undo(root);
    expect(snapshot(root), `step ${step}`).toEqual(original);
  });
});

test("an edit made while the run writes is kept, and the run is taken back", async () => {
  privateState();
  const { root, plan, original } = fleet();
  intercept((_, name, [path]) => {
    if (name === "writeFile" && path.includes("/deep/")) writeFileSync(join(root, "salt/a.sls"), "mine");
  });
  await expect(commitPlan(plan)).rejects.toThrow("salt/a.sls: it changed on disk");
  expect(snapshot(root)).toEqual({ ...original, "salt/a.sls": expect.stringMatching(/ mine$/) });
});

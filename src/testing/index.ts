import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import glob from "fast-glob";
import { renderPatch } from "../report/patch.ts";
import type { Plan } from "../run/plan.ts";
import { planRun } from "../run/planner.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { Transform } from "../transform/transform.ts";
import { diagnosticLines, readFixture, readTree, recordFixture, type Tree, writeTree } from "./fixture.ts";
import { memoryStore, treeAfter } from "./memory.ts";

/** The fixtures under a folder: each folder there that has a `before/`. */
export function findFixtures(folder: string): { name: string; path: string }[] {
  const names = glob.sync("*/before", { cwd: folder, onlyDirectories: true }).map(dirname).sort();
  return names.map((name) => ({ name, path: resolve(folder, name) }));
}

/**
 * Throws unless the transform turns `before/` into `after/` with the expected diagnostics, a second run
 * changes nothing, and the patch does the same through `git apply`; and all that again with CRLF.
 * With `update`, it first records the transform's result as what is expected.
 */
export async function checkFixture(
  transform: Transform,
  folder: string,
  { update = false } = {},
): Promise<void> {
  const { settings, before } = readFixture(folder);
  const plan = (tree: Tree, prefilter = true): Promise<Plan> =>
    planRun({
      ...settings,
      store: memoryStore(tree, settings.paths),
      steps: [{ transform, options: settings.options }],
      prefilter,
    });
  if (update) {
    const recorded = await plan(before);
    recordFixture(folder, recorded, treeAfter(before, recorded));
  }
  const { after, settings: expected } = readFixture(folder);

  for (const [variant, from, to] of [
    ["as it is", before, after],
    ["with CRLF", withCrlf(before), withCrlf(after)],
  ] as const) {
    const planned = await plan(from);
    const result = treeAfter(from, planned);
    // A new file has no neighbouring lines to take its line ends from.
    for (const path of new Set([...Object.keys(result), ...Object.keys(to)])) {
      const isNew = planned.files.some((file) => file.path === path && file.kind === "create");
      strictEqual(result[path], isNew ? after[path] : to[path]);
    }
    deepStrictEqual(diagnosticLines(planned), expected.diagnostics ?? []);
    for (const words of expected.messages ?? []) {
      ok(
        planned.diagnostics.some(({ message }) => message.includes(words)),
        `no diagnostic says "${words}"`,
      );
    }
    deepStrictEqual(patched(from, planned), result, `the patch does not give after/ (${variant})`);
    deepStrictEqual(
      (await plan(result).catch(idleIfMoot)).files,
      [],
      `a second run changes more (${variant})`,
    );
  }

  const [filtered, unfiltered] = [await plan(before), await plan(before, false)];
  const refusals = ({ diagnostics }: Plan): unknown =>
    diagnostics.filter(({ severity }) => severity === "error");
  deepStrictEqual(
    [unfiltered.files, refusals(unfiltered)],
    [filtered.files, refusals(filtered)],
    "skipping files by their text changes the result",
  );
}

/** A rename that is done cannot be asked for again. */
function idleIfMoot(error: unknown): Pick<Plan, "files"> {
  if (error instanceof UsageError && !error.cause) return { files: [] };
  throw error;
}

function withCrlf(tree: Tree): Tree {
  return Object.fromEntries(
    Object.entries(tree).map(([path, text]) => [path, text.replace(/\r?\n/g, "\r\n")]),
  );
}

function patched(tree: Tree, { files }: Plan): Tree {
  if (files.length === 0) return tree;
  const folder = mkdtempSync(join(tmpdir(), "salt-codemod-fixture-"));
  try {
    writeTree(folder, tree);
    const env = { ...process.env, GIT_CEILING_DIRECTORIES: dirname(folder) };
    execFileSync("git", ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"], {
      cwd: folder,
      env,
      input: renderPatch(files),
    });
    return readTree(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

import { dirname, resolve } from "node:path";
import glob from "fast-glob";
import type { Plan } from "../run/plan.ts";
import { planRun } from "../run/planner.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { Transform } from "../transform/transform.ts";
import { Expectations } from "./expectations.ts";
import { diagnosticLines, readFixture, recordFixture, type Tree } from "./fixture.ts";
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
 *
 * `subject` is a transform, or the path of a file that `apply` could load as one.
 */
export async function checkFixture(
  subject: Transform | string,
  folder: string,
  { update = false } = {},
): Promise<void> {
  const transform =
    typeof subject === "string"
      ? await (await import("../run/load/module.ts")).loadTransformFile(resolve(subject), subject)
      : subject;
  const { settings, before } = readFixture(folder, transform);
  const plan = (tree: Tree, prefilter = true): Promise<Plan> =>
    planRun({
      ...settings,
      store: memoryStore(tree, settings.paths),
      steps: [{ transform, options: settings.options }],
      prefilter,
    });
  const plain = new Expectations(folder, "as it is");
  const first = await plain.result(plan(before));
  if (update) recordFixture(folder, first, treeAfter(before, first));
  const { after, settings: expected } = readFixture(folder, transform);

  for (const [expect, from, to] of [
    [plain, before, after],
    [new Expectations(folder, "with CRLF"), withCrlf(before), withCrlf(after)],
  ] as const) {
    const planned = from === before ? first : await expect.result(plan(from));
    const result = treeAfter(from, planned);
    // A new file has no neighbouring lines to take its line ends from.
    const created = planned.files.filter(({ kind, path }) => kind === "create" && path in after);
    const wanted = { ...to, ...Object.fromEntries(created.map(({ path }) => [path, after[path] as string])) };
    expect.sameTree("the result is not after/", wanted, result, planned);
    expect.sameLines(
      "the diagnostics are not those of case.yaml",
      expected.diagnostics ?? [],
      diagnosticLines(planned),
      planned,
    );
    for (const words of expected.messages ?? []) expect.said(words, planned);
    expect.patchGives(result, from, planned);
    const again = await expect.result(plan(result).catch(ignoreAlreadyDone));
    expect.sameTree("a second run changes more", result, again ? treeAfter(result, again) : result);
  }

  const expect = new Expectations(folder, "with every file parsed");
  const unfiltered = await expect.result(plan(before, false));
  const fault = "`select` or `prefilter` skips text that matters";
  expect.sameTree(fault, treeAfter(before, first), treeAfter(before, unfiltered));
  expect.sameLines(fault, outcomes(first), outcomes(unfiltered));
}

/** A rename that is done cannot be asked for again. */
function ignoreAlreadyDone(error: unknown): undefined {
  if (error instanceof UsageError && !error.cause) return undefined;
  throw error;
}

/** A line for each change and each refusal. */
function outcomes({ files, diagnostics }: Plan): string[] {
  return [
    ...files.flatMap(({ path, changes }) => changes.map(({ line, message }) => `${path}:${line} ${message}`)),
    ...diagnostics.flatMap(({ path, line, severity, message }) =>
      severity === "error" ? [`${path}:${line} ${message}`] : [],
    ),
  ];
}

function withCrlf(tree: Tree): Tree {
  return Object.fromEntries(
    Object.entries(tree).map(([path, text]) => [path, text.replace(/\r?\n/g, "\r\n")]),
  );
}

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { structuredPatch } from "diff";
import { renderPatch } from "../report/patch.ts";
import { visible } from "../report/words.ts";
import type { Plan } from "../run/plan.ts";
import { messageOf } from "../run/write/error.ts";
import { readTree, type Tree, writeTree } from "./fixture.ts";

/** The checks of one variant of a fixture. A failure names the fixture, the variant and the file. */
export class Expectations {
  readonly #label: string;

  constructor(folder: string, variant: string) {
    this.#label = `${relative(".", folder)} (${variant})`;
  }

  async result<T>(run: Promise<T>): Promise<T> {
    try {
      return await run;
    } catch (error) {
      throw new Error(`${this.#label}: ${messageOf(error)}`, { cause: error });
    }
  }

  sameTree(fault: string, expected: Tree, actual: Tree, plan?: Plan): void {
    const differences = [...new Set([...Object.keys(expected), ...Object.keys(actual)])].flatMap((path) => {
      const [wanted, found] = [expected[path], actual[path]];
      if (wanted === found) return [];
      if (wanted === undefined) return [`${path} is not expected`];
      return found === undefined
        ? [`${path} is missing`]
        : [`${path} (- expected, + actual)`, ...diff(wanted, found)];
    });
    if (differences.length > 0) this.#fail(fault, differences, plan);
  }

  sameLines(fault: string, expected: readonly string[], actual: readonly string[], plan?: Plan): void {
    const text = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");
    const differences = diff(text(expected), text(actual));
    if (differences.length > 0) this.#fail(`${fault} (- expected, + actual)`, differences, plan);
  }

  said(words: string, plan: Plan): void {
    if (!plan.diagnostics.some(({ message }) => message.includes(words)))
      this.#fail(`no diagnostic says "${words}"`, [], plan);
  }

  /** That `git apply` makes `expected` of `tree` with the plan's patch. */
  patchGives(expected: Tree, tree: Tree, { files }: Plan): void {
    if (files.length === 0) return;
    const folder = mkdtempSync(join(tmpdir(), "salt-codemod-fixture-"));
    let patched: Tree;
    try {
      writeTree(folder, tree);
      // A git hook that runs the tests points these variables at the user's repository.
      const outside = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
      const env = { ...Object.fromEntries(outside), GIT_CEILING_DIRECTORIES: dirname(folder) };
      const args = ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"];
      execFileSync("git", args, { cwd: folder, env, input: renderPatch(files), stdio: "pipe" });
      patched = readTree(folder);
    } catch (error) {
      this.#fail("git could not apply the patch", messageOf(error).trim().split("\n"));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
    this.sameTree("the patch does not give after/", expected, patched);
  }

  /** With `plan`, its diagnostics follow, since they often say why. */
  #fail(fault: string, details: readonly string[], plan?: Plan): never {
    const reported = (plan?.diagnostics ?? []).map(
      ({ path, line, severity, code, message }) => `  ${path}:${line} ${severity} ${code}: ${message}`,
    );
    const lines = [
      `${this.#label}: ${fault}`,
      ...details,
      ...(reported.length > 0 ? ["The run reported:"] : []),
      ...reported,
    ];
    throw new Error(lines.map(visible).join("\n"));
  }
}

function diff(expected: string, actual: string): string[] {
  const { hunks } = structuredPatch("", "", expected, actual, "", "", { context: 2 });
  return hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines]);
}

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import { parse, parseDocument } from "yaml";
import type { Plan } from "../run/plan.ts";
import type { TreeSettings } from "../salt/tree.ts";

export type Tree = Readonly<Record<string, string>>;

/** What `case.yaml` may hold. */
export interface CaseSettings extends TreeSettings {
  readonly options?: Readonly<Record<string, unknown>>;
  readonly unsafe?: boolean;
  /** The files and folders to take targets from. By default, all. */
  readonly paths?: readonly string[];
  /** Each as `path:line severity code`, in the report's order. */
  readonly diagnostics?: readonly string[];
  /** Words that the message of some diagnostic must hold. */
  readonly messages?: readonly string[];
}

export interface Fixture {
  readonly settings: CaseSettings;
  readonly before: Tree;
  readonly after: Tree;
}

export function readTree(folder: string): Tree {
  const paths = glob.sync("**", { cwd: folder, dot: true }).sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

export function writeTree(folder: string, tree: Tree): void {
  for (const [path, text] of Object.entries(tree)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** A fixture without `after/` expects no change. */
export function readFixture(folder: string): Fixture {
  const [settings, after] = [join(folder, "case.yaml"), join(folder, "after")];
  const before = readTree(join(folder, "before"));
  return {
    settings: (existsSync(settings) && (parse(readFileSync(settings, "utf8")) as CaseSettings | null)) || {},
    before,
    after: existsSync(after) ? readTree(after) : before,
  };
}

export function diagnosticLines({ diagnostics }: Plan): string[] {
  return diagnostics.map(({ path, line, severity, code }) => `${path}:${line} ${severity} ${code}`);
}

/** Makes a fixture expect what a plan does. */
export function recordFixture(folder: string, plan: Plan, result: Tree): void {
  rmSync(join(folder, "after"), { recursive: true, force: true });
  if (plan.files.length > 0) writeTree(join(folder, "after"), result);
  const path = join(folder, "case.yaml");
  const settings = parseDocument(existsSync(path) ? readFileSync(path, "utf8") : "");
  if (plan.diagnostics.length > 0) settings.set("diagnostics", diagnosticLines(plan));
  else if (settings.has("diagnostics")) settings.delete("diagnostics");
  if (settings.contents) writeFileSync(path, settings.toString({ lineWidth: 0 }));
}

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import glob from "fast-glob";
import { parseDocument } from "yaml";
import type { TreeSettings } from "../model/tree/settings.ts";
import { readOptions } from "../run/load/options.ts";
import { readSettings } from "../run/load/settings-file.ts";
import type { Plan } from "../run/plan.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { Transform } from "../transform/transform.ts";

export type Tree = Readonly<Record<string, string>>;

/** What `case.yaml` may hold. */
interface CaseSettings extends TreeSettings {
  readonly options?: Readonly<Record<string, unknown>>;
  readonly unsafe?: boolean;
  /** The files and folders to take targets from. By default, all. */
  readonly paths?: readonly string[];
  /** Each as `path:line severity code`, in the report's order. */
  readonly diagnostics?: readonly string[];
  /** Words that the message of some diagnostic must hold. */
  readonly messages?: readonly string[];
}

interface Fixture {
  readonly settings: CaseSettings;
  readonly before: Tree;
  readonly after: Tree;
}

const KEYS = [
  "version",
  "options",
  "unsafe",
  "paths",
  "stateRoots",
  "pillarRoots",
  "jinja",
  "diagnostics",
  "messages",
];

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
export function readFixture(folder: string, transform: Transform): Fixture {
  const [before, after] = [join(folder, "before"), join(folder, "after")];
  const tree = readTree(before);
  if (Object.keys(tree).length === 0) throw new UsageError(`${before} holds no files to start from`);
  return {
    settings: readCase(join(folder, "case.yaml"), transform),
    before: tree,
    after: existsSync(after) ? readTree(after) : tree,
  };
}

function readCase(file: string, transform: Transform): CaseSettings {
  if (!existsSync(file)) return {};
  const entries = readSettings(file, relative(".", file), "the case").entries(KEYS);
  const texts = (key: string): string[] | undefined =>
    entries
      .get(key)
      ?.items()
      .map((item) => item.text());
  const options = entries.get("options");
  return {
    options: options && readOptions(options, transform, (name) => name),
    unsafe: entries.get("unsafe")?.boolean(),
    paths: texts("paths"),
    stateRoots: texts("stateRoots"),
    pillarRoots: texts("pillarRoots"),
    jinja: entries.get("jinja")?.data() as CaseSettings["jinja"],
    diagnostics: texts("diagnostics"),
    messages: texts("messages"),
  };
}

export function diagnosticLines({ diagnostics }: Plan): string[] {
  // That nothing matches shows in the result, and cases need not list it.
  return diagnostics
    .filter(({ code }) => code !== "no-match")
    .map(({ path, line, severity, code }) => `${path}:${line} ${severity} ${code}`);
}

/** Makes a fixture expect what a plan does. */
export function recordFixture(folder: string, plan: Plan, result: Tree): void {
  rmSync(join(folder, "after"), { recursive: true, force: true });
  if (plan.files.length > 0) writeTree(join(folder, "after"), result);
  const path = join(folder, "case.yaml");
  // Under any other schema, an option such as `0644` would be written back as 644.
  const settings = parseDocument(existsSync(path) ? readFileSync(path, "utf8") : "", { schema: "failsafe" });
  if (plan.diagnostics.length > 0) settings.set("diagnostics", diagnosticLines(plan));
  else if (settings.has("diagnostics")) settings.delete("diagnostics");
  if (settings.contents) writeFileSync(path, settings.toString({ lineWidth: 0 }));
}

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../transform/diagnostic.ts";
import type { Plan, PlannedFile, PlannedStep } from "../plan.ts";
import { some } from "./error.ts";
import { isPureRename } from "./prepare.ts";

/** A commit's message lists this many changes, and counts the rest. */
const LISTED_CHANGES = 50;

export function requireCleanRepository(root: string): void {
  if (!existsSync(join(root, ".git")))
    throw new UsageError(`--commit needs a git repository, and ${root} is not the top of one`);
  const dirty = records(git(root, ["status", "--porcelain", "--no-renames", "-z"])).map((line) =>
    line.slice(3),
  );
  if (dirty.length > 0) {
    throw new UsageError(`--commit needs a clean tree: commit or stash ${some(dirty)} first`);
  }
}

/** In a clean tree an untracked file is an ignored one, and may be a secret. */
export function requireTracked({ root, files }: Plan): void {
  const index = readIndex(root);
  const untracked = files
    .filter(({ kind }) => kind !== "create")
    .map(({ path, from = path }) => from)
    .filter((path) => !index.has(path));
  if (untracked.length > 0) {
    throw new UsageError(
      `this repository does not track ${some(untracked)}: use --exclude, or leave out --commit`,
    );
  }
}

/** Makes a commit of each step of a plan that is written, or else none. Gives a line for each commit. */
export async function commitSteps({ root, steps, files }: Plan, signal?: AbortSignal): Promise<string[]> {
  const start = git(root, ["rev-parse", "--verify", "HEAD"]).trim();
  const onDisk = new Map(files.filter(({ kind }) => kind === "edit").map(({ path, after }) => [path, after]));
  try {
    const lines: string[] = [];
    for (const step of steps.filter((each) => each.files.length > 0)) {
      stage(root, step.files, onDisk);
      await commit(root, messageOf(step), signal);
      lines.push(git(root, ["log", "-1", "--no-show-signature", "--format=%h %s"]).trim());
    }
    return lines;
  } catch (error) {
    git(root, ["reset", "--quiet", "--mixed", start, "--"]);
    const saved = files.flatMap((file) => setAsideEdits(root, file));
    if (saved.length === 0) throw error;
    throw new UsageError(`${(error as Error).message}. A hook's edits were taken back too: ${some(saved)}`);
  }
}

/** Hooks may take long, so this does not block: a signal has to stop them. */
async function commit(cwd: string, message: string, signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  const child = spawn("git", ["commit", "--quiet", "--cleanup=whitespace", "--file=-"], { cwd });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text: string) => {
      output += text;
    });
  const stop = (): void => {
    child.kill("SIGTERM");
    // What a hook started may hold the pipes open long after git has ended.
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  };
  signal?.addEventListener("abort", stop);
  child.stdin.on("error", () => {}).end(message);
  const [status, killer] = await once(child, "close").finally(() =>
    signal?.removeEventListener("abort", stop),
  );
  signal?.throwIfAborted();
  if (status !== 0)
    throw new UsageError(`git commit failed: ${output.trim() || `it ended with ${killer ?? status}`}`);
}

/** Makes git's index agree with the last commit for these paths. */
export function unstage(root: string, paths: readonly string[]): void {
  const args = ["--literal-pathspecs", "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"];
  if (existsSync(join(root, ".git"))) git(root, args, paths.join("\0"));
}

/** A hook that formats a file and then fails would keep that file from being put back. Its version stays in git. */
function setAsideEdits(root: string, file: PlannedFile): string[] {
  const { kind, path, after } = file;
  const onDisk = join(root, path);
  if (kind === "delete" || isPureRename(file) || !lstatSync(onDisk, { throwIfNoEntry: false })?.isFile())
    return [];
  if (readFileSync(onDisk, "utf8") === after) return [];
  const blob = git(root, ["hash-object", "-w", "--no-filters", "--", path]).trim();
  writeFileSync(onDisk, after);
  return [`\`git show ${blob.slice(0, 12)}\` prints its ${path}`];
}

/** The disk holds the last step's result, so an earlier step's goes to the index straight from the plan. */
function stage(root: string, files: readonly PlannedFile[], onDisk: ReadonlyMap<string, string>): void {
  const index = readIndex(root);
  let removed = "";
  let added = "";
  let fromDisk = "";
  for (const file of files) {
    const { kind, path, from = path, after } = file;
    const { mode = "100644", blob = "" } = index.get(from) ?? {};
    if (kind === "delete" || kind === "rename") removed += `0 ${blob}\t${from}\0`;
    if (kind === "edit" && onDisk.get(path) === after) fromDisk += `${path}\0`;
    else if (kind !== "delete") {
      const stored = isPureRename(file)
        ? blob
        : git(root, ["hash-object", "-w", "--stdin", `--path=${path}`], after);
      added += `${mode} ${stored.trim()}\t${path}\0`;
    }
  }
  git(root, ["update-index", "-z", "--index-info"], removed + added);
  git(root, ["update-index", "-z", "--stdin"], fromDisk);
}

function messageOf({ summary, transform, files }: PlannedStep): string {
  const changes = files.flatMap(({ path, changes }) => changes.map(({ message }) => `- ${path}: ${message}`));
  const unlisted = changes.length - LISTED_CHANGES;
  const lines = [
    summary,
    "",
    `Made by salt-codemod with ${transform}.`,
    "",
    ...changes.slice(0, LISTED_CHANGES),
  ];
  if (unlisted > 0) lines.push(`- and ${unlisted} more`);
  return `${lines.map((line) => line.replace(/\p{Cc}/gu, " ")).join("\n")}\n`;
}

function readIndex(root: string): Map<string, { mode?: string; blob?: string }> {
  return new Map(
    records(git(root, ["ls-files", "--stage", "-z"])).map((line) => {
      const [mode, blob] = line.split(" ", 2);
      return [line.slice(line.indexOf("\t") + 1), { mode, blob }];
    }),
  );
}

function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

function git(cwd: string, args: readonly string[], input = ""): string {
  const { status, signal, stdout, stderr, error } = spawnSync("git", args, {
    cwd,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (status === 0) return stdout;
  const reason = (stderr || stdout || error?.message || `it ended with ${signal ?? status}`).trim();
  throw new UsageError(`git ${args[0]} failed: ${reason}`);
}

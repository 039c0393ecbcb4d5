import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Profile } from "../run/profile.ts";
import { UsageError } from "../transform/diagnostic.ts";
import main from "./driver/__main__.py?raw";
import guard from "./driver/guard.py?raw";
import minion from "./driver/minion.py?raw";
import placeholder from "./driver/placeholder.py?raw";
import pure from "./driver/pure.py?raw";
import { HOW_TO_GET_SALT } from "./salt-python.ts";

export type Data = Readonly<Record<string, unknown>>;

/** What the driver prints for the pillar, or for one SLS with all that it includes. */
export interface Result {
  readonly errors: readonly string[];
  readonly pillar?: Data;
  readonly chunks?: readonly Data[];
  /** What `require_in` and its kin name, and Salt did not find. */
  readonly missingTargets?: readonly string[];
  /** Each call that did not run, with how it was answered. */
  readonly answers: readonly (readonly [string, string])[];
  /** The files that Salt asked for, relative to a root. */
  readonly files: readonly string[];
  /** An SLS, and a key that it looked up. An empty key is the whole pillar. */
  readonly pillarReads: readonly (readonly [string, string])[];
}

interface Job {
  readonly python: string;
  /** The folder that holds the tree's copy, and takes all that Salt writes. */
  readonly scratch: string;
  readonly stateRoots: readonly string[];
  readonly pillarRoots: readonly string[];
  /** Salt's `jinja_env` and `jinja_sls_env`. */
  readonly jinja: Data;
  readonly profile: Profile;
  readonly trust: boolean;
  /** The seconds that one render may take. */
  readonly timeout: number;
  readonly names: readonly string[];
  readonly signal: AbortSignal;
}

interface Greeting {
  readonly version: string;
  readonly minion: string;
}

export interface Compilation extends Greeting {
  readonly pillar: Result;
  /** One for each of the job's names. */
  readonly results: readonly Result[];
}

/** Loading Salt is no render, and is slow on a cold or busy machine. */
const START_SECONDS = 120;

/** Compiles every name in one process. When a render hangs or crashes, a new process takes the rest. */
export async function runDriver(job: Job): Promise<Compilation> {
  const results: Result[] = [];
  let pillarFailure: Result | undefined;
  for (;;) {
    const names = job.names.slice(results.length);
    const withoutPillar = pillarFailure && { pillarRoots: [], profile: { ...job.profile, pillar: {} } };
    const { lines, ending } = await runOnce({ ...job, names, ...withoutPillar });
    const [greeting, pillar, ...compiled] = lines as [Greeting?, Result?, ...Result[]];
    if (!greeting || (!pillar && pillarFailure))
      throw new UsageError(`Salt did not start under ${job.python}: ${ending}\n${HOW_TO_GET_SALT}`);
    const failure = { errors: [ending], answers: [], files: [], pillarReads: [] };
    if (!pillar) {
      pillarFailure = failure;
      continue;
    }
    for (const result of compiled) results.push(result);
    if (compiled.length < names.length) results.push(failure);
    if (results.length === job.names.length) return { ...greeting, pillar: pillarFailure ?? pillar, results };
  }
}

async function runOnce({
  python,
  signal,
  timeout,
  ...job
}: Job): Promise<{ lines: unknown[]; ending: string }> {
  signal.throwIfAborted();
  const home = mkdtempSync(join(job.scratch, "salt-"));
  mkdirSync(join(home, "driver"));
  for (const [name, text] of Object.entries({ __main__: main, guard, minion, placeholder, pure }))
    writeFileSync(join(home, "driver", `${name}.py`), text);

  const child = spawn(python, ["-B", join(home, "driver")], {
    cwd: home,
    // A set must list its items in the same order on both sides.
    env: { ...process.env, PYTHONHASHSEED: "0", PYTHONUTF8: "1", TMPDIR: home },
    signal,
    killSignal: "SIGKILL",
  });
  const lines: string[] = [];
  let stopped: string | undefined;
  let stderr = "";
  const allow = (seconds: number): NodeJS.Timeout =>
    setTimeout(() => {
      stopped = `stopped after ${seconds} s; --render-timeout allows more`;
      child.kill("SIGKILL");
    }, seconds * 1000);
  let watchdog = allow(START_SECONDS);
  // Scratch paths reach states through `tplpath` and `opts`, and differ between the two sides.
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  createInterface(child.stdout).on("line", (line) => {
    // A line that is cut short is the last of a process that died.
    if (stopped || !line.endsWith("}")) return;
    clearTimeout(watchdog);
    watchdog = allow(timeout);
    lines.push(line.replaceAll(inJson(home), "<salt>").replaceAll(inJson(job.scratch), "<scratch>"));
  });
  child.stderr.on("data", (chunk) => {
    stderr = `${stderr}${chunk}`.slice(-2000);
  });
  child.on("error", (error) => {
    stopped = error.message;
  });
  // A Python that dies before it reads the job says why on standard error.
  child.stdin.on("error", () => {}).end(JSON.stringify({ ...job, home }));
  await new Promise((resolve) => child.on("close", resolve));
  clearTimeout(watchdog);

  const parsed = lines.map((line) => JSON.parse(line) as { usage?: string });
  const usage = parsed.at(-1)?.usage;
  if (usage) throw new UsageError(usage.split("\n\n---")[0]);
  return { lines: parsed, ending: stopped ?? (stderr.trim().split("\n").at(-1) || "Salt's process died") };
}

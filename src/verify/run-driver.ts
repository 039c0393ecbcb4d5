import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Profile } from "../run/profile.ts";
import type { Intent } from "../salt/intent.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { DRIVER } from "./driver/files.ts";
import { HOW_TO_GET_SALT } from "./salt-python.ts";
import type { Applicable } from "./side.ts";

export type Data = Readonly<Record<string, unknown>>;

/** A table, or a top file, that gave only some of its rows. */
export interface Choice {
  readonly by: "grains" | "pillar" | "top";
  /** The key whose value picked the row. */
  readonly key: string;
  readonly rows: readonly string[];
  readonly taken: readonly string[];
}

/** What one render read and did. */
export interface Notes {
  /** Each call that did not run, with how it was answered. */
  readonly answers: readonly (readonly [string, string])[];
  /** The files that Salt fetched, relative to a root. */
  readonly locations: readonly string[];
  /** An SLS, and the path of a file that it read. */
  readonly files: readonly (readonly [string, string])[];
  /** An SLS, and a key that it looked up. An empty key is the whole pillar. */
  readonly pillarReads: readonly (readonly [string, string])[];
  /** A watched file that Jinja rendered, and the probes that it passed. */
  readonly probes: readonly (readonly [string, readonly number[]])[];
  readonly choices: readonly Choice[];
  /** The missing keys and SLS files that it went on without. */
  readonly standIns: readonly string[];
}

/** What the driver prints for the pillar, or for one SLS with all that it includes. */
export interface Result extends Notes {
  readonly errors: readonly string[];
  readonly pillar?: Data;
  /** The pillar as the plan's renames should leave it. */
  readonly expected?: Data;
  /** The files of pillar that did not render. */
  readonly failedFiles?: readonly string[];
  readonly chunks?: readonly Data[];
  /** What `require_in` and its kin name, and Salt did not find. */
  readonly missingTargets?: readonly string[];
}

/** A text that a state would put on the minion. */
export interface Delivery extends Notes {
  /** What chunks call it, under `__deliveries__`. */
  readonly delivery: string;
  /** Tells apart those of one state, such as the files of a folder. */
  readonly part: string;
  /** Null for `contents`. */
  readonly path: string | null;
  readonly errors: readonly string[];
  readonly digest?: string;
}

type Move = Extract<Intent, { kind: "rename-key" }>;

export interface Job {
  readonly python: string;
  readonly folder: string;
  /** The folder that holds the tree's copy, and takes all that Salt writes. */
  readonly scratch: string;
  /** The folder that takes the delivered texts. */
  readonly texts: string;
  readonly fileRoots: Readonly<Record<string, readonly string[]>>;
  readonly pillarRoots: Job["fileRoots"];
  /** Salt's `jinja_env` and `jinja_sls_env`. */
  readonly jinja: Data;
  /** The files to read some more settings from, and their names. */
  readonly masterConfigs: readonly string[];
  readonly masterSettings: readonly string[];
  readonly profile: Profile;
  /** The files to put probes in: how many each should get, and the tests to assume, by their probes. */
  readonly watched: Readonly<Record<string, { readonly probes: number; readonly assumed: Data }>>;
  readonly assumedTargets: { readonly state: Data; readonly pillar: Data };
  /** What makes the profile's own data fit this side. */
  readonly profileMoves: readonly Move[];
  readonly plannedMoves: readonly Move[];
  readonly trust: boolean;
  /** The seconds that one render may take. */
  readonly timeout: number;
  readonly units: readonly Applicable[];
  readonly signal: AbortSignal;
}

interface Greeting {
  readonly version: string;
  readonly minion: string;
  readonly grains: Data;
  /** The Python files that Salt's messages come from. */
  readonly modules: readonly string[];
}

export interface Compilation extends Greeting {
  readonly pillar: Result;
  /** One for each of the job's units. */
  readonly results: readonly Result[];
  readonly deliveries: ReadonlyMap<string, Delivery>;
}

/** Salt's message without its excerpt or traceback, which may hold secrets. */
export function reasonOf({ errors: [first] }: Pick<Result, "errors">): string | undefined {
  // Of an import that it cannot find, Salt gives only the name.
  return first
    ?.replace(/Jinja error: (\S+)\n(?=.*TemplateNotFound)/s, "Jinja cannot find $1\n")
    .split(/\n\n|\n---|\nTraceback|\n\S*\(\d+\):/)[0]
    ?.replace(/\s+/g, " ")
    .trim();
}

const NO_NOTES: Notes = {
  answers: [],
  locations: [],
  files: [],
  pillarReads: [],
  probes: [],
  choices: [],
  standIns: [],
};

/** Loading Salt is no render, and is slow on a cold or busy machine. */
const START_SECONDS = 120;

/** Compiles every unit in one process. When a render hangs or crashes, a new process takes the rest. */
export async function runDriver(job: Job): Promise<Compilation> {
  const results: Result[] = [];
  const deliveries = new Map<string, Delivery>();
  let pillarFailure: Result | undefined;
  for (;;) {
    const units = job.units.slice(results.length);
    const withoutPillar = pillarFailure && {
      pillarRoots: { base: [] },
      profile: { ...job.profile, pillar: {} },
    };
    const { lines, ending } = await runOnce({ ...job, units, ...withoutPillar });
    const [greeting, pillar, ...rest] = lines as [Greeting?, Result?, ...(Result | Delivery)[]];
    if (!greeting || (!pillar && pillarFailure))
      throw new UsageError(`Salt did not start under ${job.python}: ${ending}\n${HOW_TO_GET_SALT}`);
    const failure = { ...NO_NOTES, errors: [ending] };
    if (!pillar) {
      pillarFailure = failure;
      continue;
    }
    const compiled = rest.filter((each) => !("delivery" in each));
    for (const each of rest) "delivery" in each ? deliveries.set(each.delivery, each) : results.push(each);
    if (compiled.length < units.length) results.push(failure);
    if (results.length === job.units.length)
      return { ...greeting, pillar: pillarFailure ?? pillar, results, deliveries };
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
  for (const [name, text] of Object.entries(DRIVER)) writeFileSync(join(home, "driver", `${name}.py`), text);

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
  createInterface(child.stdout).on("line", (line) => {
    // A line that is cut short is the last of a process that died.
    if (stopped || !line.endsWith("}")) return;
    clearTimeout(watchdog);
    watchdog = allow(timeout);
    lines.push(line);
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

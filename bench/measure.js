import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Runs one process under GNU time, which knows its peak memory. Output goes to files, so no reader slows it. */
async function measure({ line, cwd, cache }, scratch) {
  const [out, err, peak] = ["stdout", "stderr", "peak"].map((name) => join(scratch, name));
  const outputs = [out, err].map((path) => openSync(path, "w"));
  const start = performance.now();
  const child = spawn("time", ["--quiet", "--format=%M", `--output=${peak}`, ...line], {
    cwd,
    env: { ...process.env, XDG_CACHE_HOME: cache },
    stdio: ["ignore", ...outputs],
  });
  const [status] = await once(child, "exit").catch((error) => {
    throw new Error(`could not run GNU time, which measures peak memory: ${error.message}`);
  });
  const seconds = (performance.now() - start) / 1000;
  for (const output of outputs) closeSync(output);
  const [stdout, stderr, kibibytes] = [out, err, peak].map((path) => readFileSync(path, "utf8"));
  return { status, stdout, stderr, seconds, megabytes: (Number(kibibytes) * 1024) / 1e6 };
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/**
 * Runs the commands in turn, `runs` times over, so that a slow spell of the machine falls on all alike.
 * Gives each by name its median `seconds` and peak `megabytes`, or only an `error` if any of its runs failed.
 */
export async function measureInTurn(commands, { runs, treeAt, scratch, onRound }) {
  const jobs = commands.map((command, index) => {
    const cwd = treeAt(command.tree);
    return {
      perRound: 1,
      ...command,
      cwd,
      line: command.line(cwd),
      cache: join(scratch, `cache${index}`),
      samples: [],
    };
  });
  for (const job of jobs.filter(({ warmsUp }) => warmsUp)) await measure(job, scratch);
  for (let round = 1; round <= runs; round++) {
    onRound(round);
    for (const job of jobs) {
      while (!job.error && job.samples.length < round * job.perRound) {
        job.prepare?.({ ...job, count: job.samples.length });
        const { seconds, megabytes, ...outcome } = await measure(job, scratch);
        const fault = job.fault(outcome);
        if (fault) job.error = [fault, ...outcome.stderr.trimEnd().split("\n").slice(-5)].join("\n  ");
        else job.samples.push({ seconds, megabytes });
      }
    }
  }
  const figures = (samples) => ({
    seconds: median(samples.map(({ seconds }) => seconds)),
    megabytes: Math.max(...samples.map(({ megabytes }) => megabytes)),
  });
  return new Map(jobs.map(({ name, error, samples }) => [name, error ? { error } : figures(samples)]));
}

import { mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { availableParallelism, cpus, loadavg, machine, release, tmpdir, totalmem, type } from "node:os";
import { join, resolve } from "node:path";
import { InvalidArgumentError, Option, program } from "commander";
import { run } from "../scripts/setup.js";
import { measureInTurn } from "./measure.js";
import { memoryTable, timeTable } from "./report.js";
import { MEMORY_ROWS, TIME_ROWS } from "./rows.js";
import { slsFiles, treesIn } from "./trees.js";

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

function saltFolder(text) {
  // npm runs a script in the project's root, and names the folder that it was called from.
  const folder = resolve(process.env.INIT_CWD ?? ".", text);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory() || slsFiles(folder).length === 0)
    throw new InvalidArgumentError("It must be a folder that holds SLS files.");
  return realpathSync(folder);
}

const rowNames = [...new Set([...TIME_ROWS, ...MEMORY_ROWS].map(({ name }) => name))];
program
  .name("npm run bench --")
  .description(
    "Time salt-codemod's dry runs beside other tools. Exits 1 if a run fails, not if a bar is missed.",
  )
  .argument("[folder]", "the Salt tree to copy and work on (default: a generated one)", saltFolder)
  .option("--runs <n>", "how often to run each command", count, 5)
  .addOption(new Option("--only <row...>", "measure only these rows").choices(rowNames))
  .option("--files <n>", "about how many SLS files the generated tree has", count, 2000)
  .option("--keep", "leave the trees on disk, to profile on")
  .parse();
const [folder] = program.processedArgs;
const { runs, only = rowNames, files, keep } = program.opts();

const [timeRows, memoryRows] = [TIME_ROWS, MEMORY_ROWS].map((rows) =>
  rows.filter(({ name }) => only.includes(name)),
);
const needed = [
  ...timeRows.flatMap(({ ours, beside }) => [ours, beside]),
  ...memoryRows.flatMap((row) => row.commands),
];
const commands = [...new Map(needed.map((command) => [command.name, command])).values()];

console.log(
  `Processor: ${cpus()[0]?.model}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`,
);
console.log(`Memory:    ${(totalmem() / 1e9).toFixed(1)} GB`);
console.log(`System:    ${type()} ${release()} ${machine()}, Node ${process.version}`);

run(process.execPath, ["scripts/build.js"]);
const scratch = mkdtempSync(join(tmpdir(), "salt-codemod-bench-"));
process.on("exit", () =>
  keep ? console.error(`The trees are in ${scratch}`) : rmSync(scratch, { recursive: true }),
);
// Ctrl-C would otherwise end the process without its exit handler.
process.on("SIGINT", () => process.exit(130));

const treeAt = treesIn(scratch, { folder, files });
const sizes = slsFiles(treeAt("tree")).map((path) => statSync(join(treeAt("tree"), path)).size);
const megabytes = sizes.reduce((sum, size) => sum + size) / 1e6;
console.log(`Tree:      ${folder ?? "generated"}, ${sizes.length} SLS files, ${megabytes.toFixed(1)} MB`);
console.log(`Runs:      ${runs} of each command, in turn`);

const onRound = (round) => console.error(`Round ${round} of ${runs}`);
const results = await measureInTurn(commands, { runs, treeAt, scratch, onRound });
process.stdout.write(timeTable(timeRows, results) + memoryTable(memoryRows, results));
for (const [name, { error }] of results) {
  if (!error) continue;
  console.error(`\nerror: ${name} ${error}`);
  process.exitCode = 1;
}

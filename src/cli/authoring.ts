import { existsSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import type { Command } from "commander";
import { count, visible, visibleLines } from "../report/words.ts";
import { messageOf } from "../run/write/error.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { EXIT } from "./exit.ts";
import { paintFor, print, tell } from "./terminal.ts";

export function registerAuthoring(program: Command): void {
  program
    .command("new")
    .summary("start a transform of your own")
    .description("Write a working transform, <name>.ts, and a fixture for it under fixtures/<name>/.")
    .argument("<name>", "its name, after a folder if you like: codemods/tag-owners")
    .action(scaffold);
  program
    .command("test")
    .summary("run a transform's fixtures")
    .description("Run a transform's fixtures, as the built-in ones are run. It exits with 1 if any fails.")
    .argument("<transform>", "a .ts, .js or .mjs transform, or a built-in's name")
    .option("--fixtures <dir>", "the folder of its cases (default: fixtures/<name> beside the transform)")
    .option("-u, --update", "record what the transform does as what is expected")
    .action(runFixtures);
}

async function scaffold(given: string): Promise<void> {
  const [{ starterFiles }, { writeTree }] = await Promise.all([
    import("./starter.ts"),
    import("../testing/fixture.ts"),
  ]);
  const [folder, name] = [dirname(given), basename(given, ".ts")];
  if (!/^[a-z][a-z\d]*(?:-[a-z\d]+)*$/.test(name))
    throw new UsageError(
      `"${name}" cannot be a transform's name. Use small letters, digits and dashes, as in tag-owners`,
    );
  const file = join(folder, `${name}.ts`);
  const taken = [file, join(folder, "fixtures", name)].find(existsSync);
  if (taken) throw new UsageError(`${taken} exists already. Choose another name`);

  const files = starterFiles(name);
  writeTree(folder, files);
  const typed = /^[\w./][\w./-]*$/.test(file)
    ? file
    : `'${file.replace(/^-/, "./-").replaceAll("'", "'\\''")}'`;
  const lines = [
    ...Object.keys(files).map((path) => `  created ${join(folder, path)}`),
    "",
    `Test it:  salt-codemod test ${typed}`,
    `Try it:   salt-codemod apply ${typed} --dry-run`,
    "",
    "Fixtures are SLS files too. Inside a Salt tree, list their folder under `exclude` in .salt-codemod.yaml.",
  ];
  tell(`${lines.map(visible).join("\n")}\n`);
}

async function runFixtures(what: string, flags: { fixtures?: string; update?: boolean }): Promise<void> {
  const [{ builtIns }, { loadSteps }, { checkFixture, findFixtures }] = await Promise.all([
    import("../../transforms/index.ts"),
    import("../run/load/index.ts"),
    import("../testing/index.ts"),
  ]);
  const {
    recipe,
    steps: [step],
  } = await loadSteps(what, { cwd: process.cwd(), builtIns });
  if (recipe || !step) throw new UsageError(`${what} is a recipe. Test each of its transforms`);
  const folder = flags.fixtures ?? join(dirname(what), "fixtures", basename(what, extname(what)));
  const fixtures = findFixtures(folder);
  if (fixtures.length === 0)
    throw new UsageError(
      `found no fixtures in ${folder}. Put the files to start from in ${join(folder, "<case>", "before")}`,
    );

  const paint = paintFor(process.stdout);
  let failed = 0;
  for (const { name, path } of fixtures) {
    try {
      await checkFixture(step.transform, path, flags);
      print(`${paint("green", flags.update ? "recorded" : "ok")} ${visible(name)}\n`);
    } catch (error) {
      failed++;
      print(
        `${paint("red", "FAILED")} ${visible(name)}\n${visibleLines(messageOf(error)).replace(/^/gm, "    ")}\n`,
      );
      if (process.env.SALT_CODEMOD_DEBUG) console.error(error);
    }
  }
  tell(`${fixtures.length - failed} of ${count(fixtures.length, "fixture")} passed.\n`);
  if (failed > 0) process.exitCode = EXIT.changes;
}

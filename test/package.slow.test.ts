import { execFileSync, spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readTree } from "../src/testing/fixture.ts";
import { scratch } from "./support/scratch.ts";

const work = mkdtempSync(join(tmpdir(), "salt-codemod-package-"));
const [source, consumer] = [join(work, "source"), join(work, "consumer")];
// Under `npm test`, these would point a nested npm back at the checkout.
const outside = Object.entries(process.env).filter(
  ([name]) => !/^npm_config_(local_|global_)?prefix$/.test(name),
);
const env = {
  ...Object.fromEntries(outside),
  XDG_STATE_HOME: join(work, "state"),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
};
const read = (...path) => readFileSync(join(...path), "utf8");
let packed: string[];

function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function install(folder, what) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, "npm", "install", what);
}

const command = (folder) => join(folder, "node_modules/.bin/salt-codemod");
const fleet = (more = {}) => scratch({ ...readTree("examples/fleet"), ...more });

beforeAll(() => {
  // Packing rebuilds dist/, which other tests are running, so it is done in a copy.
  const files = execFileSync("git", ["ls-files", "-zco", "--exclude-standard", ":!fixtures"], {
    encoding: "utf8",
  });
  for (const path of files.split("\0").filter(existsSync)) cpSync(path, join(source, path));
  run(source, "git", "init", "-q");
  run(source, "git", "add", "-A");
  run(
    source,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.org",
    "commit",
    "-qm",
    "Copy",
    "--no-gpg-sign",
  );
  symlinkSync(resolve("node_modules"), join(source, "node_modules"));
  const [{ filename, files: listed }] = JSON.parse(run(source, "npm", "pack", "--json"));
  packed = listed.map(({ path }) => path);
  install(consumer, join(source, filename));
  cpSync("examples", join(consumer, "examples"), { recursive: true });
});

afterAll(() => rmSync(work, { recursive: true, force: true }));

test("the package holds only what it needs, with the licences of what is bundled", () => {
  const needed =
    /^(package\.json|LICENSE|README\.md|bin\/((salt-codemod|load)\.js|package\.json)|dist\/cli\/[\w-]+\.(cjs|bytecode)|dist\/([\w-]+\.js|types\/src\/.*\.d\.ts|schemas\/\w+\.json|THIRD-PARTY-LICENSES\.txt))$/;
  expect(packed.filter((path) => !needed.test(path))).toEqual([]);
  expect(packed).toEqual(expect.arrayContaining(["dist/schemas/recipe.json", "dist/schemas/project.json"]));
  const notices = read(consumer, "node_modules/salt-codemod/dist/THIRD-PARTY-LICENSES.txt");
  for (const name of ["yaml", "commander", "fast-glob", "picomatch", "diff", "ignore"])
    expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
});

test("it runs cert-ca-gate, and reports as HTML", () => {
  const root = fleet();
  expect(run(root, command(consumer), "apply", "cert-ca-gate", "--format", "html")).toContain("d2h-");
  expect(read(root, "salt/web/ssl.sls")).toContain("{{ CA.reachable_cmd }}");
});

test("it runs a recipe with a jscodeshift-style step", () => {
  const root = fleet({ "salt/tls.sls": "tls:\n  file.managed:\n    - name: /etc/web.key\n" });
  run(root, command(consumer), "apply", join(consumer, "examples/harden.yaml"));
  expect(read(root, "salt/web/ssl.sls")).toMatch(/backup: True.*reachable_cmd/s);
  expect(read(root, "salt/tls.sls")).toContain("show_changes: False");
});

test("it runs a user's TypeScript in a tree with no node_modules", () => {
  const fixture = "examples/transforms/fixtures/home-owners/two-files";
  const mine = { "mine.ts": read("examples/transforms/home-owners.ts") };
  const root = scratch({ ...readTree(`${fixture}/before`), ...mine });
  run(root, command(consumer), "apply", "./mine.ts");
  expect(readTree(root)).toEqual({ ...readTree(`${fixture}/after`), ...mine });
});

test("its library type-checks strictly, and runs", () => {
  const misuse = `import { parse } from "salt-codemod";
import { checkFixture } from "salt-codemod/testing";
// @ts-expect-error
parse("").calls[0]?.addArg("mode", 644);
// @ts-expect-error
checkFixture(1, "");
`;
  writeFileSync(join(consumer, "examples/misuse.ts"), misuse);
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2023",
    lib: ["es2023"],
    types: ["node"],
    typeRoots: [resolve("node_modules/@types")],
    rootDir: "examples",
    outDir: "out",
  };
  writeFileSync(join(consumer, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["examples"] }));
  run(consumer, process.execPath, resolve("node_modules/typescript/bin/tsc"));

  const root = fleet();
  const printed = run(root, process.execPath, join(consumer, "out/library.js"));
  expect(printed).toMatch(/^\/etc\/motd .*if motd.*\+ {4}- order: 1/s);
  expect(read(root, "salt/web/ssl.sls")).toContain("- order: 1");
});

test("its harness runs under vitest", () => {
  symlinkSync(resolve("node_modules/vitest"), join(consumer, "node_modules/vitest"));
  const report = run(
    consumer,
    process.execPath,
    resolve("node_modules/vitest/vitest.mjs"),
    "run",
    "--reporter=json",
  );
  expect(JSON.parse(report)).toMatchObject({ numPassedTests: 2, numFailedTests: 0 });
});

test("it installs from a git URL", () => {
  const folder = join(work, "from-git");
  install(folder, `git+${pathToFileURL(source)}`);
  const root = fleet();
  run(root, command(folder), "apply", "cert-ca-gate");
  expect(read(root, "salt/web/ssl.sls")).toContain("{{ CA.reachable_cmd }}");
});

// Builds all that the package holds. npm runs it before it packs, and when it installs from git.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { run } from "./setup.js";

const TSC = "node_modules/typescript/bin/tsc";
const ENTRIES = ["index", "transform/index", "testing/index"].map((entry) => `dist/types/src/${entry}.d.ts`);

// `npm install --global` from git, which is how pre-commit installs a hook, leaves the build tools out.
if (!existsSync(TSC))
  run(
    "npm",
    ["ci", "--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
    {
      stdio: ["ignore", "ignore", "inherit"],
    },
  );

await import("./build.js");
const { importSource } = await import("./source.js");

run(process.execPath, [
  TSC,
  "--noEmit",
  "false",
  "--declaration",
  "--emitDeclarationOnly",
  "--stripInternal",
  "--outDir",
  "dist/types",
]);
const listing = [TSC, "--ignoreConfig", "--listFilesOnly", "--module", "nodenext", ...ENTRIES];
const reached = new Set(
  execFileSync(process.execPath, listing, { encoding: "utf8" })
    .split(/\r?\n/)
    .map((path) => resolve(path)),
);
for (const path of readdirSync("dist/types", { recursive: true }).map((each) => resolve("dist/types", each)))
  if (path.endsWith(".d.ts") && !reached.has(path)) rmSync(path);

const { schemas } = await importSource("scripts/schemas.ts");
mkdirSync("dist/schemas");
for (const [name, schema] of Object.entries(await schemas()))
  writeFileSync(`dist/schemas/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`);

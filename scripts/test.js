// Usage: node scripts/test.js [--quick] [vitest arguments]
import { existsSync } from "node:fs";
import { installSalt, run } from "./setup.js";

const quick = process.argv.includes("--quick");
const vitestArguments = process.argv.slice(2).filter((argument) => argument !== "--quick");

if (!existsSync("node_modules/vitest")) run("npm", ["ci", "--include=dev"]);
if (!quick) for (const release of ["3008", "3006"]) installSalt(release);
run(process.execPath, ["scripts/build.js"]);
run(process.execPath, [
  "node_modules/vitest/vitest.mjs",
  "run",
  ...(quick ? ["--project", "quick"] : []),
  ...vitestArguments,
]);

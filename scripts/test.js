// Usage: node scripts/test.js [--quick] [vitest arguments]
import { installPackages, installSalt, run } from "./setup.js";

const quick = process.argv.includes("--quick");
const vitestArguments = process.argv.slice(2).filter((argument) => argument !== "--quick");

installPackages();
if (!quick) for (const release of ["3008", "3006"]) installSalt(release);
run(process.execPath, ["scripts/build.js"]);
run(process.execPath, [
  "node_modules/vitest/vitest.mjs",
  "run",
  ...(quick ? ["--project", "quick"] : []),
  ...vitestArguments,
]);

// Previews cert-ca-gate on examples/fleet.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { installPackages, run } from "./setup.js";

installPackages();
run(process.execPath, ["scripts/build.js"]);

// A tree is the git repository around it, so in place the fleet would share one with every fixture.
const folder = mkdtempSync(join(tmpdir(), "fleet-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
cpSync("examples/fleet", folder, { recursive: true });
run(process.execPath, [resolve("bin/salt-codemod.js"), "apply", "cert-ca-gate", "--dry-run"], {
  cwd: folder,
});

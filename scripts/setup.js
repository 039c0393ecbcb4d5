import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";

/** Runs a command, and ends this process with its status if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { stdio: "inherit", ...options });
  if (error) console.error(`could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs the npm packages on a fresh clone. What npm prints goes to standard error. */
export function installPackages() {
  if (!existsSync("node_modules/vitest")) run("npm", ["ci", "--include=dev"], { stdio: ["ignore", 2, 2] });
}

/** Installs the packages pinned for a Salt release into `.venv/<release>`, unless they are there. */
export function installSalt(release) {
  const pins = `test/requirements/salt-${release}.txt`;
  const environment = `.venv/${release}`;
  const installed = `${environment}/installed.txt`;
  if (existsSync(installed) && readFileSync(installed, "utf8") === readFileSync(pins, "utf8")) return;

  const python = process.env.PYTHON ?? "python3";
  const probe = "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))";
  if (spawnSync(python, ["-c", probe]).status !== 0) {
    console.error(
      `The tests run real Salt, which needs Python 3.11 or later with venv, and \`${python}\` is not that.\n` +
        "Install it, or name it in PYTHON. `npm run test:quick` runs the tests that need no Python.",
    );
    process.exit(1);
  }
  console.error(`Installing Salt ${release} into ${environment}`);
  run(python, ["-m", "venv", "--clear", environment]);
  run(`${environment}/bin/pip`, ["install", "-q", "--disable-pip-version-check", "--no-deps", "-r", pins]);
  copyFileSync(pins, installed);
}

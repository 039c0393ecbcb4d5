import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The `bin` folder of the environment that `npm test` installs for a Salt release. */
export function saltBin(release = "3008") {
  const bin = fileURLToPath(new URL(`../../.venv/${release}/bin`, import.meta.url));
  if (!existsSync(bin))
    throw new Error(`Salt ${release} is not installed: run \`npm test\`, which installs it`);
  return bin;
}

/** Runs a script that reads JSON on its standard input and prints JSON. */
export function python(script, input, release = "3008") {
  const { status, stdout, stderr } = spawnSync(`${saltBin(release)}/python`, ["-B", fileURLToPath(script)], {
    input: JSON.stringify(input),
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`${script} failed:\n${stderr}`);
  return JSON.parse(stdout);
}

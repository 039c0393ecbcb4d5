import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";

/** Imports a script that is written in TypeScript, which Node 20 does not run. */
export async function importSource(input) {
  const file = resolve("dist/script.js");
  await build({ input, platform: "node", output: { file, codeSplitting: false } });
  return import(pathToFileURL(file)).finally(() => rmSync(file));
}

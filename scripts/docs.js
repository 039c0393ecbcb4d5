// Writes docs/transforms/ afresh.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const FOLDER = "docs/transforms";

// Node 20 does not run TypeScript.
await build({
  entryPoints: ["scripts/transform-pages.ts"],
  outfile: "dist/transform-pages.js",
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
const { transformPages } = await import("../dist/transform-pages.js");
rmSync("dist/transform-pages.js");
const pages = await transformPages();

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
for (const [name, text] of Object.entries(pages)) writeFileSync(`${FOLDER}/${name}`, text);

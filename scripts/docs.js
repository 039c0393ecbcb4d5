// Writes docs/transforms/ and docs/check-rules.md afresh.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { importSource } from "./source.js";

const FOLDER = "docs/transforms";

const { rulesPage, transformPages } = await importSource("scripts/transform-pages.ts");
const pages = await transformPages();

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
for (const [name, text] of Object.entries(pages)) writeFileSync(`${FOLDER}/${name}`, text);
writeFileSync("docs/check-rules.md", rulesPage());

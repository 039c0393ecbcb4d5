// Usage: node bench/lsp.js FOLDER. Times how soon diagnostics follow a key press, in the built language server.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startEditor } from "../scripts/lsp-client.js";
import { slsFiles } from "./trees.js";

const FILES = 20;
const TYPED = "\nnew-state:\n  file.managed:\n    - mode: {{ 644 }}\n";
/** Long enough for the server to check the whole tree, as it does when typing pauses. */
const PAUSE_MS = 4000;

const root = resolve(process.argv[2]);
const paths = slsFiles(root).sort();
const editor = await startEditor(root, {
  workspace: { didChangeWatchedFiles: { dynamicRegistration: true } },
});
const times = [];
for (let index = 0; index < FILES; index++) {
  const path = paths[Math.floor(((index + 0.5) * paths.length) / FILES)];
  const text = readFileSync(join(root, path), "utf8");
  await editor.open(path, text);
  if (index === 0) await setTimeout(PAUSE_MS);
  for (let length = 1; length <= TYPED.length; length++) {
    const start = performance.now();
    await editor.change(path, text + TYPED.slice(0, length));
    times.push(performance.now() - start);
  }
  await editor.change(path, text);
}
editor.stop();
times.sort((a, b) => a - b);
const at = (share) => `${times[Math.ceil(share * times.length) - 1].toFixed(0)} ms`;
console.log(
  `${times.length} key presses in ${FILES} of ${paths.length} SLS files: median ${at(0.5)}, 95th percentile ${at(0.95)}, longest ${at(1)}`,
);

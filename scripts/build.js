import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import glob from "fast-glob";
import { build } from "rolldown";

import { bytecodeFile, compile } from "../bin/load.js";

const read = (path) => readFileSync(path, "utf8");

rmSync("dist", { recursive: true, force: true });

// What every run needs is bundled, since Node takes far longer to find and load it as hundreds of files.
// Those packages are devDependencies. The dependencies are loaded on demand, and stay outside.
const { dependencies } = JSON.parse(read("package.json"));
const common = {
  external: (id) => id.split("/")[0] in dependencies,
  // The same code as yaml's build for Node, but as ES modules, so that what is unused can be left out.
  resolve: { alias: { yaml: resolve("node_modules/yaml/browser/index.js") } },
  platform: "node",
  // So that importing one thing from an entry does not load all that the entry exports.
  treeshake: { moduleSideEffects: (id) => id.includes("node_modules") },
  transform: { target: "node20" },
  plugins: [
    {
      name: "raw-text",
      load: {
        filter: { id: /\?raw$/ },
        handler: (id) => ({ code: read(id.replace(/\?raw$/, "")), moduleType: "text" }),
      },
    },
  ],
};

// The cache is keyed by this, since two builds of one version may differ.
const sources = glob.sync(["src/**", "transforms/**", "package-lock.json"]).sort();
const sourceDigest = createHash("sha256")
  .update(JSON.stringify(sources.map(read)))
  .digest("hex");

const keepNames = { function: true, class: true };

const builds = await Promise.all([
  build({
    ...common,
    input: { index: "src/index.ts", transform: "src/transform/index.ts", testing: "src/testing/index.ts" },
    output: { dir: "dist" },
  }),
  // CommonJS starts far sooner than ES modules. It is split at each lazy import, so a run reads only its own part.
  build({
    ...common,
    input: "src/cli/main.ts",
    transform: { ...common.transform, define: { SOURCE_DIGEST: JSON.stringify(sourceDigest) } },
    output: {
      dir: "dist/cli",
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      dynamicImportInCjs: false,
      // Each file costs a look-up, so what every transform needs is kept in one.
      codeSplitting: {
        groups: [
          { name: "main", tags: ["$initial"] },
          {
            name: "engine",
            test: /src\/(?:run\/(?:planner|disk\/project|load\/index)|report\/(?:text|json|excerpt))\.ts$/,
          },
        ],
      },
      // Functions and classes keep their names, for the stack traces in reports of faults.
      minify: { mangle: { keepNames }, compress: { keepNames } },
    },
  }),
]);

// V8 would leave out each function until it is called. It takes bytecode only under the flags that it was saved under.
setFlagsFromString("--no-lazy");
const scripts = glob.sync("dist/cli/*.cjs", { absolute: true }).map((file) => [file, compile(file)]);
setFlagsFromString("--lazy");
for (const [file, script] of scripts) writeFileSync(bytecodeFile(file), script.createCachedData());

const bundled = builds
  .flatMap(({ output }) => output.flatMap(({ moduleIds }) => moduleIds))
  .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const notices = [...new Set(bundled)].sort().map((folder) => {
  const { name, version } = JSON.parse(read(`${folder}/package.json`));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file, so it cannot be bundled`);
  return `${name} ${version}\n\n${read(`${folder}/${licence}`).trim()}\n`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const read = (path) => readFileSync(path, "utf8");

rmSync("dist", { recursive: true, force: true });

// What every run needs is bundled, since Node takes far longer to find and load it as hundreds of files.
// Those packages are devDependencies. The dependencies are loaded on demand, and stay outside.
const common = {
  bundle: true,
  external: Object.keys(JSON.parse(read("package.json")).dependencies),
  // The same code as yaml's build for Node, but as ES modules, so that what is unused can be left out.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  platform: "node",
  target: "node20",
  loader: { ".py": "text" },
  metafile: true,
  logLevel: "warning",
};

const builds = await Promise.all([
  build({
    ...common,
    entryPoints: {
      index: "src/index.ts",
      transform: "src/transform/index.ts",
      testing: "src/testing/index.ts",
    },
    outdir: "dist",
    format: "esm",
    splitting: true,
    // Bundled CommonJS still requires Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  }),
  // One CommonJS file starts far sooner than the same code as ES modules. Its lazy imports stay lazy.
  build({
    ...common,
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/cli.cjs",
    format: "cjs",
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    define: { "import.meta.url": "__filename" },
  }),
]);

const bundled = builds
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const notices = [...new Set(bundled)].sort().map((folder) => {
  const { name, version } = JSON.parse(read(`${folder}/package.json`));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file, so it cannot be bundled`);
  return `${name} ${version}\n\n${read(`${folder}/${licence}`).trim()}\n`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));

import { rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });

await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    transform: "src/transform/index.ts",
    testing: "src/testing/index.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  loader: { ".py": "text" },
  logLevel: "warning",
});

import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path) => fileURLToPath(new URL(path, import.meta.url));
const slow = "test/**/*.slow.test.ts";

export default defineConfig({
  resolve: {
    alias: [
      { find: /^salt-codemod$/, replacement: source("src/index.ts") },
      { find: /^salt-codemod\/(\w+)$/, replacement: source("src/$1/index.ts") },
    ],
  },
  test: {
    testTimeout: 180_000,
    hookTimeout: 180_000,
    isolate: false,
    // Slow tests mostly wait for other programs, so two run at once even on two cores.
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [slow] } },
      { extends: true, test: { name: "slow", include: [slow] } },
    ],
  },
});

import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("the programs type-check strictly", () => {
  const args = ["node_modules/typescript/bin/tsc", "--project", "test/released"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
});

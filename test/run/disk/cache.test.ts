import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CacheFile } from "../../../src/run/disk/cache.ts";
import { scratch } from "../../support/scratch.ts";

const BODY = Buffer.from("results\nof a run");

function saved() {
  const folder = join(scratch({}), "cache");
  const file = new CacheFile(folder, "tree", "settings");
  file.save(BODY);
  return { folder, file, path: join(folder, fs.readdirSync(folder)[0]) };
}

test("what is saved is loaded for the same settings alone, and is the user's alone", () => {
  const { folder, file, path } = saved();
  expect(file.load()).toEqual(BODY);
  expect(new CacheFile(folder, "tree", "others").load()).toBeUndefined();
  expect([folder, path].map((each) => fs.statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("a file with any byte changed, or cut short anywhere, is dropped", () => {
  const { file, path } = saved();
  const bytes = fs.readFileSync(path);
  for (const index of bytes.keys()) {
    for (const damaged of [bytes.subarray(0, index), bytes.with(index, bytes[index] ^ 1)]) {
      fs.writeFileSync(path, damaged);
      expect(file.load()).toBeUndefined();
    }
  }
});

test("a folder that others could write to is neither read nor written", () => {
  const { folder, file, path } = saved();
  fs.chmodSync(folder, 0o777);
  expect(file.load()).toBeUndefined();
  fs.rmSync(path);
  file.save(BODY);
  expect(fs.readdirSync(folder)).toEqual([]);
});

test.runIf(process.geteuid() === 0)("another user's folder is neither read nor written", () => {
  const { folder, file, path } = saved();
  fs.chownSync(folder, 12345, 12345);
  expect(file.load()).toBeUndefined();
  fs.rmSync(path);
  file.save(BODY);
  expect(fs.readdirSync(folder)).toEqual([]);
});

test("a folder that cannot be made costs only the cache", () => {
  const file = new CacheFile(join(scratch({ taken: "" }), "taken", "cache"), "tree", "");
  file.save(BODY);
  expect(file.load()).toBeUndefined();
});

test("past the limit, the files that were used longest ago go, and no file of another's", () => {
  const folder = scratch({ "notes.txt": "x".repeat(5000) });
  const [a, b, c] = ["a", "b", "c"].map((name) => new CacheFile(folder, name, ""));
  const body = Buffer.alloc(1000);
  a.save(body, 2500);
  b.save(body, 2500);
  for (const name of fs.readdirSync(folder)) fs.utimesSync(join(folder, name), 1, 1);
  a.load();
  c.save(body, 2500);
  expect([a, b, c].map((file) => file.load() !== undefined)).toEqual([true, false, true]);
  expect(fs.readdirSync(folder)).toContain("notes.txt");
});

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { saltBin } from "../../support/python.ts";
import { scratch } from "../../support/scratch.ts";

test("the data on Salt's modules is what the script makes of the installed releases", () => {
  const output = scratch();
  const releases = ["3006", "3008"].map((release) => dirname(saltBin(release)));
  execFileSync(`${saltBin()}/python`, ["-B", "scripts/salt-data.py", ...releases, output]);
  const read = (folder, name) => JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
  for (const name of ["removed-modules", "signatures"])
    expect(read("transforms/upgrade/data", name)).toEqual(read(output, name));

  const { states, modules } = read(output, "removed-modules");
  const isGone = (list, name) => list.split(" ").includes(name);
  expect([isGone(states, "alternatives"), isGone(modules, "alternatives")]).toEqual([true, false]);
  expect([isGone(states, "apt"), isGone(states, "aptpkg"), isGone(states, "debconf")]).toEqual([
    true,
    false,
    false,
  ]);
}, 120_000);

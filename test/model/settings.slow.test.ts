import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import settings from "../../src/salt/data/settings.json" with { type: "json" };
import { saltBin } from "../support/python.ts";

test("the settings are those that the installed releases look up in pillar", () => {
  const releases = ["3006", "3008"].map((release) => dirname(saltBin(release)));
  const output = execFileSync(`${saltBin()}/python`, ["-B", "scripts/salt-settings.py", ...releases]);
  expect(JSON.parse(String(output))).toEqual(settings);
}, 120_000);

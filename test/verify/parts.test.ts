import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fnmatch } from "../../src/salt/globs.ts";
import { Claims } from "../../src/verify/claims.ts";
import { Mask } from "../../src/verify/mask.ts";
import { outOfOrder } from "../../src/verify/pairing.ts";
import { chooseProfiles } from "../../src/verify/profiles.ts";
import { Renames } from "../../src/verify/renames.ts";
import { findSaltPython } from "../../src/verify/salt-python.ts";
import { scratch } from "../support/scratch.ts";

describe("findSaltPython", () => {
  test.each([
    ["#!/opt/env/bin/python3.11\n", "/opt/env/bin/python3.11"],
    ["#! /usr/bin/python3 -sP\n", "/usr/bin/python3"],
    ["#!/usr/bin/env python3\n", "python3"],
  ])("reads %j", (launcher, python) => {
    expect(findSaltPython(scratch({ "salt-call": launcher }))).toBe(python);
  });

  test("follows a package's link into a onedir install", () => {
    const root = scratch({
      "salt/salt-call": '#!/bin/sh\n"exec" "$(dirname "$0")/bin/python3.10" "$0"\n',
      "salt/bin/python3": "",
    });
    symlinkSync(`${root}/salt/salt-call`, `${root}/salt-call`);
    expect(findSaltPython(root)).toBe(`${root}/salt/bin/python3`);
  });

  test("says how to get Salt", () => {
    expect(() => findSaltPython(scratch())).toThrow(/not on PATH.*pip install salt/);
  });
});

test.each([
  ["/etc/*", "/etc/a/b", true],
  ["a.?", "a.b", true],
  ["a.?", "axb", false],
  ["[a-c]x", "bx", true],
  ["[!a-c]x", "bx", false],
  ["[]]", "]", true],
  ["[!]", "[!]", true],
  ["[^a]", "^", true],
  ["[z-a]", "m", false],
  ["[a-]", "-", true],
  ["a[", "a[", true],
])("fnmatch %s against %s", (pattern, text, matches) => {
  expect(fnmatch(text, pattern)).toBe(matches);
});

test("outOfOrder blames the fewest", () => {
  expect(outOfOrder([0, 1, 2])).toEqual([]);
  expect(outOfOrder([1, 2, 3, 0])).toEqual([3]);
  expect(outOfOrder([3, 0, 1, 2])).toEqual([0]);
});

test("Mask hides pillar in the forms that templates print it", () => {
  const mask = new Mask([
    { a: ["it's secret", "secret too"], pin: "42", key: "line one\nline two", on: true },
  ]);
  expect(mask.text("x it's secret too y")).toBe("x <pillar> y");
  expect(mask.text(`'it'"'"'s secret'`)).toBe("'<pillar>'");
  expect(mask.text(Buffer.from("secret too").toString("base64"))).toBe("<pillar>");
  expect(mask.text("  line one\n  line two")).toBe("  <pillar>\n  <pillar>");
  expect([mask.text("42"), mask.text("1420"), mask.text("true")]).toEqual(["<pillar>", "1420", "true"]);
});

test("Mask hides a value that is escaped, cut short or used as a key", () => {
  const mask = new Mask([{ a: "Zq9it's&secret", b: "Zq9before #after" }]);
  expect(mask.text(`"Zq9it\\u0027s" 'Zq9it''s&secret' Zq9before`)).not.toMatch(/Zq9|secret/);
  const difference = { kind: "argument", name: "Zq9before", after: { Zq9before: 1 } };
  expect(JSON.stringify(mask.difference(difference))).not.toContain("Zq9");
});

test("Mask hides a value in another case, and a short one that a message quotes", () => {
  const mask = new Mask([{ a: "Hunter2Secret", b: "abc" }]);
  expect(mask.message("no 'HUNTER2SECRET', hunter2secret or 'abc'")).toBe(
    "no '<pillar>', <pillar> or '<pillar>'",
  );
});

test("Mask leaves the words of the state tree, but not a value that is only a part of one", () => {
  const mask = new Mask([{ a: "docker", b: "hunter", c: 8080 }], "docker_containers: hunter2 80801");
  expect(mask.text("docker_containers docker hunter 8080")).toBe(
    "docker_containers <pillar> <pillar> <pillar>",
  );
});

test.each([
  ["salt://a/b/f.conf?saltenv=base", "salt://c/f.conf?saltenv=base", "file", true],
  ["salt://a/b/f.conf", "salt://c/g.conf", "file", false],
  ["salt://a/bb/f.conf", "salt://cb/f.conf", "file", false],
  ["salt-call state.apply a.b.x,other", "salt-call state.apply c.x,other", "cmd", true],
  ["a.b", "c", "salt", true],
  ["a.b", "c", "pkg", false],
  ["old", "newest", "module", true],
  ["old", "newest", "user", false],
])("a move or a rename explains %s becoming %s in %s: %s", (before, after, module, explained) => {
  const renames = new Renames([
    { kind: "move-sls", from: "a.b", to: "c", folder: true, pillar: false },
    { kind: "rename-id", from: "old", to: "new", paths: [] },
    { kind: "rename-id", from: "new", to: "newest", paths: [] },
  ]);
  expect(renames.sameValue(before, after, module)).toBe(explained);
});

test.each([
  ["__slot__:salt:pillar.get(app).port", "__slot__:salt:pillar.get(app).listen", true],
  ["__slot__:salt:pillar.get(app).port", "__slot__:salt:pillar.get(app).host", false],
  ["example.port", "example.listen", false],
])("a renamed key explains %s becoming %s: %s", (before, after, explained) => {
  const renames = new Renames([
    { kind: "rename-key", from: ["app", "port"], to: ["app", "listen"], grain: false },
  ]);
  expect(renames.sameValue(before, after, "file")).toBe(explained);
});

test.each([
  ["a: 1\nb: 2\n", "b: 2\nc: 1\n", true],
  ["a: 1\nb: 2\n", "b: 2\nc: 3\n", false],
  ["a: 1\nb: 2\n", "b: 2\na: 1\n", false],
])("a renamed key explains the sorted dump %j becoming %j: %s", (before, after, explained) => {
  const renames = new Renames([{ kind: "rename-key", from: ["app", "a"], to: ["app", "c"], grain: false }]);
  expect(renames.sameLines(before, after)).toBe(explained);
});

describe("chooseProfiles", () => {
  const listed = [{ name: "web", minion: "web1" }, { minion: "db1" }];

  test("takes the wanted ones, or else the flags, or else all", () => {
    expect(chooseProfiles(listed, ["db1"], { grains: "g" })).toEqual([{ minion: "db1", grains: "g" }]);
    expect(chooseProfiles(listed, [], { minion: "x" })).toEqual([{ minion: "x" }]);
    expect(chooseProfiles(listed, [], { minion: undefined })).toEqual(listed);
  });

  test("names the profiles that there are", () => {
    expect(() => chooseProfiles(listed, ["app"], {})).toThrow(/no profile named app. It has: web, db1/);
  });
});

test.each([
  ["a:b", "a", true],
  ["a:b", "a:b:c", true],
  ["a:b", "a:c", false],
  ["a:b", "", true],
  ["", "a:b", true],
  ["a:*:c", "a:b:c", true],
])("a claim on the pillar key %j covers %j: %s", (claimed, key, covered) => {
  expect(new Claims([{ kind: "pillar", key: claimed }]).pillar(key)).toBe(covered);
});

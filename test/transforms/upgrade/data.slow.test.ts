import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { saltBin } from "../../support/python.ts";
import { scratch } from "../../support/scratch.ts";

test("the data on Salt's modules is what the script makes of the installed releases", () => {
  const output = scratch();
  const releases = ["3006", "3008"].map((release) => `${release}=${dirname(saltBin(release))}`);
  execFileSync(`${saltBin()}/python`, ["-B", "scripts/salt-data.py", output, ...releases]);
  const read = (folder, name) => JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
  const stored = (name) => read("src/salt/data", name);
  const words = (text) => text?.split(" ") ?? [];
  expect(stored("signatures")).toEqual(read(output, "signatures"));

  // A later release is stored as its differences from the one before.
  const upTo = (vocabulary, last) => {
    const tables = {};
    for (const [release, changes] of Object.entries(vocabulary))
      for (const [table, rows] of release <= last ? Object.entries(changes) : [])
        for (const [key, row] of Object.entries(rows))
          if (row === null) delete tables[`${table} ${key}`];
          else tables[`${table} ${key}`] = row;
    return tables;
  };
  for (const release of ["3006", "3008"])
    expect(upTo(stored("vocabulary"), release)).toEqual(upTo(read(output, "vocabulary"), release));

  // 3007 is not installed, so what it alone adds or drops is not checked.
  const gone = read(output, "removed")[3008];
  for (const [kind, names] of Object.entries(gone)) {
    const listed = Object.values(stored("removed")).flatMap((lists) => words(lists[kind]));
    expect(listed).toEqual(expect.arrayContaining(words(names)));
  }

  const isGone = (kind, name) => words(gone[kind]).includes(name);
  expect([isGone("states", "alternatives"), isGone("modules", "alternatives")]).toEqual([true, false]);
  expect([isGone("states", "apt"), isGone("states", "aptpkg"), isGone("states", "debconf")]).toEqual([
    true,
    false,
    false,
  ]);
  expect([isGone("orphaned states", "apache_site"), isGone("orphaned states", "apache")]).toEqual([
    true,
    false,
  ]);
}, 120_000);

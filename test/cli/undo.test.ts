import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { snapshot } from "../support/plans.ts";
import { writeFiles } from "../support/scratch.ts";
import { ADD, edited, state, tree } from "./support.ts";

const TOP = "base:\n  '*':\n    - web\n";
const MOVE = ["apply", "move-sls", "--from", "web", "--to", "www"];
const GATE = ["apply", "cert-ca-gate", "--peer-configured"];
const certificate = (id) => `/etc/${id}.crt:\n  x509.certificate_managed:\n    - ca_server: ca\n`;

/** Rewrites a tree's journals as version 1 had them. */
function asVersion1(journals) {
  for (const file of readdirSync(journals).map((name) => join(journals, name))) {
    const { changes: _, ...journal } = JSON.parse(readFileSync(file, "utf8"));
    writeFileSync(file, JSON.stringify({ ...journal, version: 1 }));
  }
}

test.each([2, 1])(
  "a move is kept whole beside a shim, and undone once that is gone (journal %i)",
  (version) => {
    const { root, run, journals } = tree({ "salt/top.sls": TOP, "salt/web.sls": state("web") });
    const original = snapshot(root);
    run(MOVE);
    if (version === 1) asVersion1(journals);
    writeFiles(root, { "salt/web.sls": "include: [www]\n" });
    const shimmed = snapshot(root);
    expect(run(["undo", "--keep-edited"]).stderr).toContain("salt/www.sls (what stays needs it)");
    expect(snapshot(root)).toEqual(shimmed);
    rmSync(join(root, "salt/web.sls"));
    expect(run(["undo"]).status).toBe(0);
    expect(snapshot(root)).toEqual(original);
  },
);

test.each([2, 1])("edits within files are undone one by one, and the rest later (journal %i)", (version) => {
  const { root, run, read, journals } = tree();
  run(ADD);
  if (version === 1) asVersion1(journals);
  writeFiles(root, { "salt/a.sls": "mine" });
  run(["undo", "--keep-edited"]);
  expect([read("salt/a.sls"), read("salt/b.sls")]).toEqual(["mine", state("b")]);
  expect(run(["undo", "--list"]).stdout).toMatch(/add-arg +1 file +partly undone/);
  writeFiles(root, { "salt/a.sls": edited("a") });
  run(["undo"]);
  expect(read("salt/a.sls")).toBe(state("a"));
});

test.each([
  ["the same run", [GATE]],
  ["an earlier run", [[...GATE, "salt/a.sls"], GATE]],
])("a macro file from %s stays while a kept file imports it", (_, runs) => {
  const files = { "salt/top.sls": TOP, "salt/a.sls": certificate("a"), "salt/b.sls": certificate("b") };
  const { root, run, read } = tree(files);
  for (const args of runs) run(args);
  writeFiles(root, { "salt/b.sls": `${read("salt/b.sls")}# mine\n` });
  for (const _ of runs) run(["undo", "--keep-edited"]);
  expect(read("salt/a.sls")).toBe(certificate("a"));
  expect(existsSync(join(root, "salt/ca_reachable.jinja"))).toBe(true);
});

test("undo steps back through the last ten runs", () => {
  const { run, read } = tree({ "salt/a.sls": state("a") });
  const set = (value) =>
    run(["apply", "set-arg", "--function", "file.managed", "--arg", "n", "--value", `${value}`]);
  for (let value = 0; value <= 10; value++) set(value);
  expect(run(["undo", "--list"]).stdout.match(/set-arg/g)).toHaveLength(10);
  for (let value = 9; value >= 0; value--) {
    run(["undo"]);
    expect(read("salt/a.sls")).toBe(`${state("a")}    - n: ${value}\n`);
  }
  expect(run(["undo"]).status).toBe(2);
});

test("a run that was taken back by other means is not said to be restored", () => {
  const { root, run } = tree({ "salt/a.sls": state("a") });
  run(ADD);
  writeFiles(root, { "salt/a.sls": state("a") });
  expect(run(["undo"])).toMatchObject({ status: 0, stderr: expect.stringMatching(/^Nothing to restore/) });
  expect(run(["undo", "--list"]).stdout).toBe("");
});

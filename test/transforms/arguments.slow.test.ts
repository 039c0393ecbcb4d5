// Real Salt compiles what the fixtures expect, and the fixture tests hold the transforms to that.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { readTree, writeTree } from "../../src/testing/fixture.ts";
import { python } from "../support/python.ts";

const OTHER = { test: "other" };
const without = (chunk, ...keys) =>
  Object.fromEntries(Object.entries(chunk).filter(([key]) => !keys.includes(key)));

/** What each fixture's options ask of one compiled state. */
const EDITS = {
  "add-arg": (chunk) => ({ ...chunk, probe: 1 }),
  "set-arg": (chunk) => ({ ...chunk, require: [OTHER] }),
  "remove-arg": (chunk) => without(chunk, "require"),
  "rename-arg": (chunk) =>
    chunk.name === chunk.__id__ ? chunk : { ...chunk, name: chunk.__id__, title: chunk.name },
  "add-item": (chunk) => ({ ...chunk, require: [...(chunk.require ?? []), OTHER] }),
  "remove-item": (chunk) => {
    const require = chunk.require?.filter((item) => item.test !== "base") ?? [];
    return require.length > 0 ? { ...chunk, require } : without(chunk, "require");
  },
  "rename-function": (chunk) =>
    /^(?:file\.managed|test\.nop)$/.test(`${chunk.state}.${chunk.fun}`)
      ? { ...chunk, state: "test", fun: "probe" }
      : chunk,
};

/** Every pillar that makes a difference to a file: each key that it reads, true and false. */
function pillarsFor(source) {
  const keys = new Set([...source.matchAll(/if (?:not )?pillar\.get\('(\w+)'\)/g)].map(([, key]) => key));
  return [...keys].reduce(
    (pillars, key) => pillars.flatMap((pillar) => [pillar, { ...pillar, [key]: true }]),
    [{}],
  );
}

const BEFORE = "fixtures/add-arg/structure/before";
const before = readTree(BEFORE);
const worlds = Object.entries(before).flatMap(([file, source]) =>
  pillarsFor(source).map((pillar) => ({ file, pillar })),
);

const GATE_PILLARS = {
  "harmless-keys-from-pillar": [{ cert: { days_valid: 30 } }],
  "map-file": [{ ca: { server: "ca one" } }],
  "other-map-names": [{ pki: { signer: "ca one", standby: "it's $two" } }],
  "awkward-paths": [{}, { ca: "it's $(a) `b`; *" }],
};
// The states of `refusals` are not meant to compile.
const gated = readdirSync("fixtures/cert-ca-gate").filter(
  (name) => name !== "refusals" && existsSync(`fixtures/cert-ca-gate/${name}/after/salt/web.sls`),
);

const home = mkdtempSync(join(tmpdir(), "salt-codemod-"));
afterAll(() => rmSync(home, { recursive: true }));

const compiled = {};
beforeAll(() => {
  const trees = {};
  const jobs = [];
  for (const [tree, folder] of [
    ["before", BEFORE],
    ...Object.keys(EDITS).map((name) => [name, `fixtures/${name}/structure/after`]),
  ]) {
    trees[tree] = resolve(folder);
    for (const { file, pillar } of worlds) jobs.push({ tree, sls: file.replace(".sls", ""), pillar });
  }
  for (const tree of gated) {
    trees[tree] = resolve(`fixtures/cert-ca-gate/${tree}/after/salt`);
    const source = readTree(trees[tree])["web.sls"];
    for (const pillar of GATE_PILLARS[tree] ?? pillarsFor(source))
      jobs.push({ tree, sls: "web", pillar, variables: { keys: "/it's $(my) keys", a: true } });
  }
  python(new URL("compile_arguments.py", import.meta.url), { home, trees, jobs }).forEach((result, index) => {
    compiled[jobs[index].tree] = [...(compiled[jobs[index].tree] ?? []), result];
  });
});

describe("each structure case compiles to its old states plus exactly the edit", () => {
  const statesOf = ({ chunks }) => chunks.map((chunk) => without(chunk, "__env__"));

  test("only the cases that are broken on purpose do not compile", () => {
    const broken = worlds.filter((_, index) => compiled.before[index].errors);
    expect(broken.filter(({ pillar }) => !pillar.never)).toEqual([
      { file: "bad-syntax-inside-tag.sls", pillar: {} },
    ]);
  });

  test.each(Object.keys(EDITS))("%s", (name) => {
    expect(readTree(`fixtures/${name}/structure/before`)).toEqual(before);
    const leftAlone = new Set();
    worlds.forEach(({ file, pillar }, index) => {
      const [old, result] = [compiled.before[index], compiled[name][index]];
      const label = `${file} with ${JSON.stringify(pillar)}`;
      if (old.errors) return;
      expect.soft(result.errors, label).toBeUndefined();
      if (result.errors) return;
      const states = statesOf(result);
      const expected = statesOf(old).map((chunk, place) => {
        const wanted = EDITS[name](chunk);
        if (isDeepStrictEqual(chunk, wanted) || !isDeepStrictEqual(chunk, states[place])) return wanted;
        leftAlone.add(`${file} ${chunk.__id__}`);
        return chunk;
      });
      expect.soft(states, label).toEqual(expected);
    });
    const { diagnostics } = parse(readFileSync(`fixtures/${name}/structure/case.yaml`, "utf8"));
    const reported = diagnostics.filter((line) => !/reference-left/.test(line));
    const silent = [...leftAlone].filter(
      (state) => !reported.some((line) => line.startsWith(`${state.split(" ")[0]}:`)),
    );
    expect(silent).toEqual([]);
  });
});

describe("the shell reads each path and CA name of a gate as one word", () => {
  /** The commands that a gate runs when each of its parts is false, with their arguments. */
  function commandsOf(gate) {
    const record = `printf '%s\\0' "$@" >&3; echo >&3`;
    writeTree(home, { "bin/salt-call": `#!/bin/sh\nexec 3>>"$LOG"\nset -- salt-call "$@"; ${record}\n` });
    chmodSync(join(home, "bin/salt-call"), 0o755);
    const script = `exec 3>"$LOG"; exec 3>>"$LOG"
test() { set -- test "$@"; ${record}; false; }
openssl() { set -- openssl "$@"; ${record}; }
ping() { :; }
${gate}
cat "$LOG"`;
    const env = { PATH: `${home}/bin:${process.env.PATH}`, LOG: join(home, "log") };
    return execFileSync("sh", ["-c", script], { cwd: home, env, encoding: "utf8" })
      .split("\0\n")
      .slice(0, -1)
      .map((line) => line.split("\0"));
  }

  test.each(gated)("%s", (tree) => {
    for (const { errors, chunks } of compiled[tree]) {
      expect(errors).toBeUndefined();
      const gates = chunks.filter(({ onlyif }) => /^(?:test ! -f|! openssl) .* \|\| /.test(onlyif?.[0]));
      expect(gates.length).toBeGreaterThan(0);
      for (const { name, ca_server, private_key, public_key, onlyif } of gates) {
        const [gate] = onlyif;
        const checks = gate.startsWith("test")
          ? [["test", "!", "-f", name]]
          : [
              ["openssl", "x509", "-checkend", "0", "-noout", "-in", name],
              ["test", private_key ?? public_key, "-nt", name],
            ];
        const ping = [
          "salt-call",
          "--out=json",
          "publish.publish",
          ca_server,
          "test.ping",
          expect.stringMatching(/^timeout=\d$/),
        ];
        expect(commandsOf(gate), gate).toEqual(gate.includes("salt-call") ? [...checks, ping] : checks);
      }
    }
  });
});

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { writeFiles } from "../support/scratch.ts";
import { tree } from "./support.ts";

const TYPO = "a:\n  pkg.instaled: []\n";
const VERSION = "b:\n  pkg.installed:\n    - version: 4.20\n";
const TOP = "base:\n  '*': [a, b]\n";
const flawed = (more = {}) =>
  tree({ "salt/top.sls": TOP, "salt/a.sls": TYPO, "salt/b.sls": VERSION, ...more });
const codesOf = ({ stdout }) => JSON.parse(stdout).diagnostics.map(({ code }) => code);
const JSON_CHECK = ["check", "--format", "json"];

test("an error exits with 1, and a warning only under --strict", () => {
  const { run, journals } = flawed();
  expect(
    [[], ["salt/b.sls"], ["salt/b.sls", "--strict"], ["salt/top.sls", "--strict"]].map(
      (args) => run(["check", ...args]).status,
    ),
  ).toEqual([1, 0, 1, 0]);
  expect(existsSync(journals)).toBe(false);
});

test("the text has each finding with its line, and a count", () => {
  const { stdout, stderr } = flawed().run(["check"]);
  expect(stdout).toContain(
    "salt/a.sls:2:3: error: Salt has no state function `pkg.instaled`, so this state fails. Did you mean `pkg.installed`? [unknown-function]\n    2 |   pkg.instaled: []\n",
  );
  expect(stderr).toBe("Checked 3 SLS files: 1 error, 1 warning.\n");
});

test("JSON and SARIF", () => {
  const { run, root } = flawed();
  expect(JSON.parse(run([...JSON_CHECK, "salt/a.sls"]).stdout)).toEqual({
    version: 1,
    root,
    diagnostics: [
      {
        path: "salt/a.sls",
        line: 2,
        column: 3,
        severity: "error",
        code: "unknown-function",
        transform: "check",
        message: expect.any(String),
      },
    ],
    summary: { scanned: 1, errors: 1, warnings: 0, baselined: 0 },
  });
  const [{ tool, results }] = JSON.parse(run(["check", "--format", "sarif"]).stdout).runs;
  expect(results.map(({ ruleId, level }) => `${level} ${ruleId}`)).toEqual([
    "error check/unknown-function",
    "warning check/changed-value",
  ]);
  expect(tool.driver.rules[0].shortDescription.text).toBe("Neither Salt nor the tree has a function");
});

test("rules are chosen by flag and by the project file", () => {
  const { run } = flawed({ ".salt-codemod.yaml": "check:\n  ignore: changed-value\n" });
  expect(codesOf(run(JSON_CHECK))).toEqual(["unknown-function"]);
  expect(codesOf(run([...JSON_CHECK, "--ignore", "unknown-function"]))).toEqual([]);
  expect(codesOf(run([...JSON_CHECK, "--select", "changed-value,lost-set"]))).toEqual(["changed-value"]);
  expect(codesOf(run([...JSON_CHECK, "--exclude", "a.sls"]))).toEqual([]);
});

test.each([
  [["--select", "unknown-functon"], {}, "Did you mean unknown-function?"],
  [["--salt", "2019"], {}, "3006, 3007, 3008"],
  [["--update-baseline"], {}, "needs --baseline"],
  [["--baseline", "b.json"], {}, "b.json does not exist"],
  [["--baseline", "b.json"], { "b.json": '{"version": 2}' }, "Upgrade salt-codemod"],
  [["--baseline", "salt/a.sls", "--update-baseline"], {}, "is not a baseline"],
  [["--baseline", "none/b.json", "--update-baseline"], {}, "cannot write the baseline none/b.json"],
  [
    [],
    { ".salt-codemod.yaml": "check:\n  select: [typo]\n" },
    ".salt-codemod.yaml:2: check has no rule typo",
  ],
  [[], { ".salt-codemod.yaml": "check:\n  salt: 3005\n" }, ".salt-codemod.yaml:2: salt must be one of"],
])("check %j with %j cannot run", (args, files, message) => {
  const { run, read } = flawed(files);
  const { status, stderr } = run(["check", ...args]);
  expect([status, read("salt/a.sls")]).toEqual([2, TYPO]);
  expect(stderr).toContain(message);
});

test("a baseline excuses what it has, once each and wherever the line moves", () => {
  const { run, root, read } = flawed({ "salt/c.sls": "include: [apache]\n" });
  const check = (...args) => run([...JSON_CHECK, "--strict", "--baseline", "known.json", ...args]);
  expect(check("--update-baseline").status).toBe(0);
  expect(JSON.parse(read("known.json"))).toEqual({
    version: 1,
    findings: [
      { code: "external-name", text: "apache" },
      { path: "salt/a.sls", code: "unknown-function", text: "pkg.instaled: []" },
      { path: "salt/b.sls", code: "changed-value", text: "- version: 4.20" },
    ],
  });
  writeFiles(root, { "salt/a.sls": `include: [apache]\n\n${TYPO.replace("  ", "    ")}` });
  expect(check().status).toBe(0);
  writeFileSync(join(root, "salt/b.sls"), VERSION + VERSION.replace("b:", "c:"));
  expect(JSON.parse(check().stdout)).toMatchObject({
    diagnostics: [{ path: "salt/b.sls", line: 6 }],
    summary: { baselined: 3 },
  });
});

test("an update drops what is mended, and keeps what its run did not look at", () => {
  const { run, root, read } = flawed();
  const update = (...args) => {
    run(["check", "--baseline", "known.json", "--update-baseline", ...args]);
    return JSON.parse(read("known.json")).findings.map(({ path }) => path);
  };
  update();
  writeFiles(root, { "salt/a.sls": "a: test.nop\n", "salt/b.sls": "b: test.nop\n" });
  expect(update("--select", "lost-set")).toEqual(["salt/a.sls", "salt/b.sls"]);
  expect(update("--exclude", "*.sls")).toEqual(["salt/a.sls", "salt/b.sls"]);
  expect(update("salt/a.sls")).toEqual(["salt/b.sls"]);
  expect(update()).toEqual([]);
});

test("a baseline means the same from another working folder", () => {
  const { run } = flawed();
  run(["check", "--baseline", "known.json", "--update-baseline"]);
  expect(run(["check", "--strict", "--baseline", "../known.json"], "salt").status).toBe(0);
});

test("explain lists the rules, and shows each with its example", () => {
  const { run } = flawed();
  expect(run(["explain", "check"]).stdout).toMatch(/^ {2}lost-set +A `set` in a loop/m);
  expect(run(["explain", "missing-sls"]).stdout).toMatch(
    /Given web\/conf.sls\n.*Wrong\n {2}include:\n {4}- web.con\n/s,
  );
});

test("the pre-commit hook checks the whole tree", () => {
  const hook = parse(readFileSync(".pre-commit-hooks.yaml", "utf8")).find(
    ({ id }) => id === "salt-codemod-check",
  );
  expect(hook.pass_filenames).toBe(false);
  expect(flawed().run(hook.entry.split(" ").slice(1)).status).toBe(1);
});

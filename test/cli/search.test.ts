import { expect, test } from "vitest";
import { tree } from "./support.ts";

const SLS = "{% for k, v in pillar.users.iteritems() %}\n{{ k }}: user.present\n{% endfor %}\n";
const RULES =
  "check:\n  rules:\n    - name: py3\n      match: $D.iteritems()\n      message: Use items()\n      severity: error\n      to: $D.items()\n";

test("search prints each match with its captures, as text or JSON", () => {
  const { run, root } = tree({ "salt/a.sls": SLS });
  expect(run(["search", "$D.iteritems()"])).toMatchObject({
    status: 0,
    stdout: "salt/a.sls:1:16: pillar.users.iteritems()\n    D = pillar.users\n",
    stderr: "Found 1 match in 1 file.\n",
  });
  const match = {
    path: "salt/a.sls",
    line: 1,
    column: 16,
    endLine: 1,
    endColumn: 40,
    text: "pillar.users.iteritems()",
    captures: { D: "pillar.users" },
  };
  expect(JSON.parse(run(["search", "$D.iteritems()", "--format", "json"]).stdout)).toEqual({
    version: 1,
    root,
    matches: [match],
    diagnostics: [],
    summary: { scanned: 1, found: 1 },
  });
});

test("a bad pattern exits with 2, and a broken file that could match with 3", () => {
  const { run } = tree({ "salt/a.sls": "{{ a.iteritems( }}\n" });
  expect(
    ["$D.iteritems(", "$D.iteritems()", "other"].map((pattern) => run(["search", pattern]).status),
  ).toEqual([2, 3, 0]);
});

test("check reports a house rule, and check-fix mends what no comment ignores", () => {
  const ignored = `# salt-codemod: ignore-file py3\n${SLS}`;
  const { run, read } = tree({ "salt/a.sls": SLS, "salt/b.sls": ignored, ".salt-codemod.yaml": RULES });
  expect(run(["check"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^salt\/a.sls:1:16: error: Use items\(\).*\[py3\]/s),
  });
  expect(run(["check", "--ignore", "py3"]).status).toBe(0);
  expect(run(["apply", "check-fix"]).status).toBe(0);
  expect([read("salt/a.sls"), read("salt/b.sls")]).toEqual([SLS.replace("iteritems", "items"), ignored]);
});

test.each([
  ["$D.items()", "$E.items()", ".salt-codemod.yaml:7: to: the pattern has no `$E`"],
  ["py3", "missing-file", ".salt-codemod.yaml:3: a rule's name"],
  ["      message: Use items()\n", "", ".salt-codemod.yaml:3: a rule needs a `message`"],
])("a house rule with %j as %j is an error at its line", (from, to, message) => {
  const { run } = tree({ "salt/a.sls": SLS, ".salt-codemod.yaml": RULES.replace(from, () => to) });
  expect(run(["check"])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { tree } from "./support.ts";

const FILES = {
  "salt/top.sls": "base:\n  '*': [web]\n",
  "salt/web.sls": "{% if up %}\nweb:\n  cmd.run:\n    - user: www\n{% endif %}\nother:\n  cmd.run: []\n",
  "pillar/web.sls": "port: 80\n",
};

test("--version, --help, list and explain", () => {
  const { run } = tree();
  expect(run(["--version"])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
  expect(run(["apply", "rename-arg", "--help"]).stdout).toMatch(
    /--dry-run.*Options of rename-arg.*--to.*Examples/s,
  );
  expect(run(["list"]).stdout).toMatch(/^rename-arg +Rename/m);
  expect(run(["explain", "add-arg"]).stdout).toMatch(/^add-arg: .*--value.*Before.*After.*Limits/s);
});

test("find gives each call's place and conditions", () => {
  const { run } = tree(FILES);
  const find = ["find", "--function", "cmd.*", "--arg", "user"];
  expect(run(find)).toMatchObject({ status: 0, stdout: "salt/web.sls:3:3: web: cmd.run  [if up]\n" });
  expect(JSON.parse(run([...find, "--format", "json"]).stdout)).toMatchObject({
    version: 1,
    calls: [
      { path: "salt/web.sls", line: 3, column: 3, id: "web", function: "cmd.run", conditions: ["if up"] },
    ],
    summary: { found: 1 },
  });
});

test("inspect gives roles and outlines, and exits 3 on a syntax error", () => {
  const { run } = tree({ ...FILES, "salt/broken.sls": "a:\n  {{ b c }}\n" });
  const { status, stdout, stderr } = run(["inspect"]);
  expect(status).toBe(3);
  expect(stdout).toContain("salt/web.sls: state (web)\n    3  web: cmd.run  [if up]\n    4    - user\n");
  expect(stdout).toMatch(/pillar\/web.sls: pillar.*\n +keys: port\n/);
  expect(stderr).toMatch(/^salt\/broken.sls:2:8: error: .*\n +2 \| {3}\{\{ b c \}\}\n/);
  const { files } = JSON.parse(run(["inspect", "salt/top.sls", "--format", "json"]).stdout);
  expect(files).toMatchObject([{ path: "salt/top.sls", role: "top" }]);
});

test("help and list are grouped by job, with rules apart", () => {
  const { run } = tree();
  expect(run(["--help"]).stdout).toMatch(/^Change a tree:\n +apply .*^Find mistakes:\n +check /ms);
  expect(run(["list"]).stdout).toMatch(
    /^Rename and move:\nrename-id .*^Rules of upgrade.*^ {2}cmd-user-to-runas /ms,
  );
});

test.each([
  ["rename-id --from a --to b", "run `salt-codemod apply rename-id`"],
  ["chek", "Did you mean check?"],
  ["apply check", "See `salt-codemod check --help`"],
  ["explain uses", "See `salt-codemod uses --help`"],
  ["apply rename-id a b", "put a flag before it"],
  ["uses a", "uses --id nginx"],
  ["verify", "--against HEAD"],
  ["rename", /apply` with one of .*rename-id.*move-sls/],
  ["apply rename-sls", "Did you mean move-sls?"],
  ["apply move-key", "Did you mean rename-key?"],
  ["apply rename", /one of .*rename-id.*rename-key/],
  ["help rename-id", "run `salt-codemod explain rename-id`"],
  ["help chek", "Did you mean check?"],
  ["explain missing-stat", "Did you mean missing-state?"],
  ["apply rewrite --from a --to b", /'--from'\nThe options of rewrite are .*--match/],
  ["apply rename-id --id a --to b", "The options of rename-id are --from, --to, --all."],
  ["apply format --json", "Did you mean --format json?"],
  ["check --sarif", "Did you mean --format sarif?"],
  ["check --fix", "apply check-fix"],
  ["check --strikt", "Did you mean --strict?"],
  ["undo -n", "undo --list"],
])("%s says what to type instead", (command, advice) => {
  const { status, stderr } = tree().run(command.split(" "));
  expect(status).toBe(2);
  expect(stderr).toMatch(advice);
});

test("help is given for the program, a command and a transform", () => {
  const { run } = tree();
  for (const command of [[], ["check"]])
    expect(run(["help", ...command])).toMatchObject({
      status: 0,
      stdout: run([...command, "--help"]).stdout,
    });
  expect(run(["apply", "--help"]).stdout).toMatch(/Examples:\n {2}salt-codemod apply cert-ca-gate/);
  expect(run(["apply", "guard", "--help"]).stdout).toMatch(/Examples:\n {2}salt-codemod apply guard /);
});

test.each([
  [["uses", "--id", "we*"], "find --id"],
  [["uses", "--key", "web.port"], "as in web:port"],
  [["uses", "--sls", "db"], "add --pillar"],
  [["search", "cmd.run"], "a Jinja expression, and not text"],
  [["search", "cmd.run:"], "search for 'cmd.run: $_'"],
])("%j finds nothing, and says why that may be", (args, hint) => {
  expect(tree(FILES).run(args)).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining(hint),
  });
});

test("a pattern that starts with a dash is told to follow --", () => {
  expect(tree(FILES).run(["search", "- user: $U"]).stderr).toContain("Put -- before");
});

test("uses says when the working folder hides part of the tree", () => {
  const { run, initGit } = tree(FILES);
  initGit();
  const uses = ["uses", "--sls", "web"];
  expect(run(uses, "pillar").stderr).toContain("For the whole tree, add the path ..\n");
  expect(run([...uses, ".."], "pillar").stdout).toContain("../salt/web.sls");
  for (const { stderr } of [run(uses), run([...uses, "."], "pillar")])
    expect(stderr).not.toContain("this folder alone");
});

test.each(["find --function cmd.run", "search up", "uses --id web", "graph --kind requisites", "inspect"])(
  "%s leaves out what --exclude and .gitignore name",
  (command) => {
    const web = `${FILES["salt/web.sls"]}last:\n  test.nop:\n    - require: [cmd: other]\n`;
    const [plain, ignoring] = [{}, { ".gitignore": "web.sls\n" }].map((more) =>
      tree({ ...FILES, "salt/web.sls": web, ...more }),
    );
    const shows = ({ run }, ...flags) =>
      /salt\/web\.sls|other/.test(run([...command.split(" "), ...flags]).stdout);
    expect([
      shows(plain),
      shows(plain, "--exclude", "web.sls"),
      shows(ignoring),
      shows(ignoring, "--no-gitignore"),
    ]).toEqual([true, false, false, true]);
  },
);

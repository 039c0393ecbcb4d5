import { chmodSync, existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tree } from "./support.ts";

const FILES = {
  "salt/top.sls": "base:\n  '*':\n    - web\n",
  "salt/web/init.sls": "include:\n  - .ssl\n\nnginx:\n  service.running: []\n",
  "salt/web/ssl.sls":
    "crt:\n  file.managed:\n    - name: /etc/crt\n    - watch_in:\n      - service: nginx\n",
  "salt/old/init.sls": "/etc/motd:\n  file.managed:\n    - source: salt://old/motd\n",
  "salt/old/motd": "Hello\n",
  "salt/reboot.sls": "reboot: cmd.run\n",
  "bin/patch.sh": "#!/bin/sh\nsalt-call state.apply reboot\n",
};
const requiring = (id, ...items) => `${id}:\n  test.nop:\n${items.map((item) => `    - ${item}\n`).join("")}`;
const lines = ({ stdout }) => stdout.trimEnd().split("\n");

test("each command lists what it finds, with doubts apart", () => {
  const { run } = tree(FILES);
  const example = `$ salt-codemod uses --id nginx
salt/web/init.sls:4:1: definition (service.running)
salt/web/ssl.sls:5:18: use (watch_in)

$ salt-codemod unused --kind sls,file
salt/old/init.sls:1:1: sls old
salt/old/motd:1:1: file old/motd

Not sure:
salt/reboot.sls:1:1: sls reboot  [bin/patch.sh:2 has its name]

$ salt-codemod graph --sls web.ssl
flowchart LR
  n0["salt/top.sls"]
  n1["web"]
  n2["web.ssl"]
  n0 --> n1
  n1 --> n2
`;
  const commands = [...example.matchAll(/^\$ salt-codemod (.*)/gm)];
  expect(commands.map(([line, args]) => `${line}\n${run(args.split(" ")).stdout}`).join("\n")).toBe(example);
});

test.each([
  [["uses"], "give one of --id"],
  [["uses", "--id", "a", "--sls", "b"], "give one of --id"],
  [["uses", "--grain", "roles"], "--grain needs --key"],
  [["uses", "--key", "a::b"], "--key needs a name"],
  [["uses", "--file", "nope"], "found no file nope"],
  [["unused", "--kind", "sls,state"], 'not "state"'],
  [["apply", "remove-unused", "--kind", "state"], 'not "state"'],
  [["graph", "--sls", "nope"], "found no SLS nope"],
  [["graph", "--pillar", "--kind", "requisites"], "pillar has no requisites"],
])("%j is a usage error", (args, message) => {
  expect(tree(FILES).run(args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

describe("uses", () => {
  const more = {
    "salt/b.sls": `{% set unit = 'nginx' %}\n${requiring("b", "require: [service: {{ unit }}]", "watch: [service: ng{{ grains.x }}]", "user: nginx")}`,
    "salt/c.sls": "include:\n  - web/ssl\n  - web.{{ grains.x }}\n",
    "bin/run": "salt-call state.sls_id nginx web.ssl\n",
  };

  test("--id marks what is merely possible, and has each line that rename-id changes", () => {
    const { run } = tree({ ...FILES, ...more });
    const found = lines(run(["uses", "--id", "nginx"]));
    expect(found).toEqual([
      "bin/run:1:24: possible use (text)",
      "salt/b.sls:1:15: use (value)",
      "salt/b.sls:4:26: use (require)",
      "salt/b.sls:5:24: possible use (watch)",
      "salt/web/init.sls:4:1: definition (service.running)",
      "salt/web/ssl.sls:5:18: use (watch_in)",
    ]);
    const renamed = run([
      "apply",
      "rename-id",
      "--from",
      "nginx",
      "--to",
      "www",
      "-n",
      "--unsafe",
      "--format",
      "json",
    ]);
    const changed = JSON.parse(renamed.stdout).files.map(({ path }) => path);
    expect(changed).toEqual([
      ...new Set(found.filter((line) => !line.includes("possible")).map((line) => line.split(":")[0])),
    ]);
  });

  test("--sls follows every spelling, and paths limit the report", () => {
    const { run } = tree({ ...FILES, ...more });
    expect(lines(run(["uses", "--sls", "web.ssl"]))).toEqual([
      "bin/run:1:30: possible use (text)",
      "salt/c.sls:2:5: use (include)",
      "salt/c.sls:3:5: possible use (include)",
      "salt/web/init.sls:2:5: use (include)",
      "salt/web/ssl.sls:1:1: definition (file)",
    ]);
    expect(
      JSON.parse(run(["uses", "salt/web/init.sls", "--sls", "web.ssl", "--format", "json"]).stdout),
    ).toMatchObject({
      version: 1,
      occurrences: [
        { path: "salt/web/init.sls", line: 2, column: 5, role: "use", via: "include", certain: true },
      ],
      complete: true,
      summary: { definitions: 0, uses: 1, possible: 0 },
    });
  });

  test("an SLS may be in pillar, or outside the tree", () => {
    const { run } = tree({
      ...FILES,
      "pillar/top.sls": "base:\n  '*': [web]\n",
      "pillar/web.sls": "a: 1\n",
      "salt/c.sls": "include: [ntp]\n",
    });
    expect(lines(run(["uses", "--sls", "web", "--pillar"]))).toEqual([
      "pillar/top.sls:2:9: use (top)",
      "pillar/web.sls:1:1: definition (file)",
    ]);
    expect(lines(run(["uses", "--sls", "ntp"]))).toEqual(["salt/c.sls:1:11: use (include)"]);
  });

  test("a broken file that could have a use gives exit code 3", () => {
    const { run } = tree({ ...FILES, "salt/b.sls": "{% if %}nginx" });
    expect(run(["uses", "--id", "nginx"])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("salt/b.sls:1:"),
    });
    expect(run(["uses", "--id", "crt"]).status).toBe(0);
  });
});

describe("unused", () => {
  test("JSON lists the doubtful apart, and --strict fails only for the sure", () => {
    const { run } = tree(FILES);
    const { status, stdout } = run(["unused", "--kind", "sls", "--format", "json"]);
    expect([status, JSON.parse(stdout)]).toMatchObject([
      0,
      {
        version: 1,
        unused: [{ path: "salt/old/init.sls", line: 1, column: 1, kind: "sls", name: "old" }],
        doubtful: [{ name: "reboot", doubt: "bin/patch.sh:2 has its name" }],
        summary: { unused: 1, doubtful: 1 },
      },
    ]);
    expect(["salt/old", "salt/reboot.sls"].map((path) => run(["unused", path, "--strict"]).status)).toEqual([
      1, 0,
    ]);
  });

  test("it reads entry_points, and warns of one that matches nothing", () => {
    const { stdout, stderr } = tree({
      ...FILES,
      "salt/f": "",
      ".salt-codemod.yaml": "entry_points: [salt/old/init.sls, salt/reboot.sls, old]\n",
    }).run(["unused"]);
    expect(stdout).toBe("salt/f:1:1: file f\n");
    expect(stderr).toContain("`old` in entry_points matches no file");
  });
});

describe("remove-unused", () => {
  const REMOVE = ["apply", "remove-unused", "--kind", "sls,file"];
  const left = (root) =>
    ["salt/old/init.sls", "salt/old/motd", "salt/reboot.sls"].filter((path) => existsSync(join(root, path)));

  test("it deletes files only with --unsafe, and undo brings them back", () => {
    const { run, root, read } = tree(FILES);
    chmodSync(join(root, "salt/old/motd"), 0o750);
    expect([run(REMOVE).status, left(root).length]).toEqual([3, 3]);
    expect([run([...REMOVE, "--unsafe"]).status, left(root)]).toEqual([0, ["salt/reboot.sls"]]);
    expect(existsSync(join(root, "salt/old"))).toBe(false);
    expect(run(["undo"]).status).toBe(0);
    expect([read("salt/old/motd"), statSync(join(root, "salt/old/motd")).mode & 0o777]).toEqual([
      "Hello\n",
      0o750,
    ]);
  });

  test("git takes its patch, for empty files and odd line ends too", () => {
    const { run, root, git, initGit } = tree({ ...FILES, "salt/empty": "", "salt/odd one": "\ufeffa\r\nb" });
    initGit();
    writeFileSync(join(root, ".git/p"), run([...REMOVE, "--unsafe", "-n"]).stdout);
    git("apply", ".git/p");
    expect(git("diff", "--name-only", "--diff-filter=D")).toBe(
      "salt/empty\nsalt/odd one\nsalt/old/init.sls\nsalt/old/motd\n",
    );
  });

  test.each([
    ["another kind", ["apply", "remove-unused", "--kind", "file"], {}],
    ["outside the paths", ["apply", "remove-unused", "salt/old/motd", "salt/web", "--kind", "sls,file"], {}],
    ["excluded", [...REMOVE, "--exclude", "init.sls"], {}],
    [
      "ignored",
      REMOVE,
      { "salt/old/init.sls": `# salt-codemod: ignore-file\n${FILES["salt/old/init.sls"]}` },
    ],
  ])("it keeps what an unused file needs, where that is %s", (_, args, files) => {
    const { run, root } = tree({ ...FILES, ...files });
    const { status, stderr } = run([...args, "--unsafe"]);
    expect([status, left(root).length, stderr]).toEqual([0, 3, expect.stringContaining("still-named")]);
  });

  test("it refuses a file that is not text, and deletes the rest", () => {
    const { run, root } = tree(FILES);
    writeFileSync(join(root, "salt/logo.png"), Buffer.from([0x89, 0xff]));
    expect(run([...REMOVE, "--unsafe"])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("logo.png is not text"),
    });
    expect(left(root)).toEqual(["salt/reboot.sls"]);
  });
});

describe("graph", () => {
  const draw = (files, ...args) =>
    lines(tree({ "salt/top.sls": "base:\n  '*': [a]\n", ...files }).run(["graph", ...args]));

  test("it marks a cycle of includes, and a name from outside", () => {
    expect(draw({ "salt/a.sls": "include: [b]\n", "salt/b.sls": "include: [a, ntp]\n" })).toEqual([
      "flowchart LR",
      '  n0["ntp"]:::outside',
      '  n1["a"]',
      '  n2["b"]',
      '  n3["salt/top.sls"]',
      '  n1 ==>|"cycle"| n2',
      "  n2 --> n0",
      '  n2 ==>|"cycle"| n1',
      "  n3 --> n1",
      "  linkStyle 0,2 stroke:red",
      "  classDef outside stroke-dasharray:4",
    ]);
  });

  test.each([
    ["require_in: [b]", "require: [a]", 0],
    ["require: [b]", "watch: [a]", 2],
    ["prereq: [b]", "name: b", 0],
    ["require: [a]", "name: b", 1],
    ["require: [sls: a]", "name: b", 1],
  ])("`%s` and `%s` have %i arrows on a cycle", (ofA, ofB, count) => {
    const drawn = draw({ "salt/a.sls": requiring("a", ofA) + requiring("b", ofB) }, "--kind", "requisites");
    expect(drawn.filter((line) => line.includes("==>"))).toHaveLength(count);
  });

  test("around an SLS it has the requisites from and on its states, those of an extend too", () => {
    const files = {
      "salt/a.sls": `include: [b, c]\nextend:\n  b:\n    test:\n      - watch: [c]\n${requiring("a", "require: [c]")}`,
      "salt/b.sls": "b: test.nop\n",
      "salt/c.sls": "c: test.nop\n",
    };
    expect(draw(files, "--kind", "requisites", "--sls", "b", "--format", "dot").slice(3, -1)).toEqual([
      '  subgraph cluster0 { label="b";',
      '    n0 [label="test: b"];',
      "  }",
      '  subgraph cluster1 { label="c";',
      '    n1 [label="test: c"];',
      "  }",
      '  n0 -> n1 [label="watch"];',
    ]);
  });

  test("no ID is syntax to Mermaid", () => {
    const drawn = draw({ "salt/a.sls": requiring("'a\"]`<b>%%#;'", "require: [x]") }, "--kind", "requisites");
    expect(drawn).toContain('    n1["test: a#34;#93;#96;#60;b#62;#37;#37;#35;#59;"]');
  });
});

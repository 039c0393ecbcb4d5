import { expect, test } from "vitest";
import { edited, state, tree } from "./support.ts";

const RECIPE = `name: harden
steps:
  - add-arg: { function: file.managed, arg: keep, value: minion }
  - rename-arg: { function: file.managed, arg: keep, to: backup }
`;

const MINE = `import { defineTransform } from "salt-codemod/transform";
export default defineTransform({
  name: "mine",
  summary: "Show its options",
  options: {
    pingTimeout: { type: "number", description: "Seconds" },
    host: { type: "list", description: "Hosts" },
    roster: { type: "path", description: "A roster" },
    strict: { type: "boolean", description: "Be strict", default: true },
  },
  plan(_, { options }) {
    console.log(JSON.stringify(options));
  },
});
`;

test("a recipe is explained, and makes one commit for each step", () => {
  const { run, read, git, initGit } = tree({ "a.sls": state("a"), "harden.yaml": RECIPE });
  initGit();
  expect(run(["explain", "harden.yaml"]).stdout).toMatch(
    /^harden\n\n1. add-arg: .*--arg +keep.*2. rename-arg/s,
  );
  expect(run(["apply", "harden.yaml", "--commit"]).status).toBe(0);
  expect(read("a.sls")).toBe(edited("a"));
  expect(git("show", "HEAD~:a.sls")).toBe(edited("a").replace("backup", "keep"));
  expect(git("status", "--porcelain")).toBe("");
});

test("a user's options become flags, and what the transform logs stays out of the patch", () => {
  const { run, initGit } = tree({ "salt/a.sls": state("a"), "mine.ts": MINE });
  initGit();
  const flags = ["--ping-timeout", "5", "--host", "a", "--host", "b", "--roster", "hosts", "--no-strict"];
  const { stdout, stderr } = run(["apply", "../mine.ts", "-n", ...flags], "salt");
  expect(stdout).toBe("");
  expect(stderr).toContain('{"pingTimeout":5,"host":["a","b"],"roster":"salt/hosts","strict":false}');
});

test("flags go over the project file, whose excludes start from the root", () => {
  const { run, read, initGit } = tree({
    ".salt-codemod.yaml":
      "exclude: [./a.sls, salt/b.sls]\noptions:\n  add-arg: { arg: backup, value: other }\n",
    "salt/a.sls": state("a"),
    "salt/b.sls": state("b"),
  });
  initGit();
  run(["apply", "add-arg", "--function", "file.managed", "--value", "minion"], "salt");
  expect([read("salt/a.sls"), read("salt/b.sls")]).toEqual([edited("a"), state("b")]);
});

test.each([
  ["CR alone", RECIPE.replaceAll("\n", "\r")],
  ["an empty description", `description:\n${RECIPE}`],
])("a recipe with %s runs as a clean one does", (_, recipe) => {
  const { run, read } = tree({ "salt/a.sls": state("a"), "r.yaml": recipe });
  expect([run(["apply", "r.yaml"]).status, read("salt/a.sls")]).toEqual([0, edited("a")]);
});

test.each([
  ["r.yaml", `\`\`\`yaml\n${RECIPE}\`\`\`\n`, "r.yaml:1: a Markdown fence"],
  ["r.yaml", RECIPE.replace("name: ", "name:\u00a0"), "r.yaml:1: a no-break space"],
  ["r.yaml", RECIPE.replace("  - rename", "\u00a0\u00a0- rename"), "r.yaml:4: a no-break space"],
  ["r.yaml", "steps:\n  - \u201clint-fix\u201d\n", "r.yaml:2: curly quotes"],
  [".salt-codemod.yaml", "exclude:\n\u00a0 - old\n", ".salt-codemod.yaml:2: a no-break space"],
  ["b.json", '```json\n{"version": 1, "findings": []}\n```\n', "b.json:1: a Markdown fence"],
  ["b.json", '{"version": 1,\n "findings": [],\n}', "b.json:3 is not a baseline"],
  ["b.json", '{"version": 1, "findings": [{"code": "a"}]}', "finding 1 needs"],
])("the error about a broken %s names the cause: %j", (path, text, cause) => {
  const { run } = tree({ "salt/a.sls": state("a"), "r.yaml": RECIPE, [path]: text });
  const outcome = run(path === "b.json" ? ["check", "--baseline", path] : ["apply", "r.yaml"]);
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

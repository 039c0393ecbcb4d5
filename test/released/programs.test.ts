// The programs are written against a release. If one fails, mend the package and leave the program as it is.
import { openProject, planRun, UsageError } from "salt-codemod";
import { expect, onTestFinished, test, vi } from "vitest";
import { readTree } from "../../src/testing/fixture.ts";
import { scratch } from "../support/scratch.ts";
import * as documents from "./programs/documents.ts";
import { cases, SOURCE } from "./programs/edits.ts";
import { change, fixtures, survey } from "./programs/library.ts";
import { backUp, renameNginx, tidy } from "./programs/transforms.ts";
import * as readers from "./programs/tree.ts";

const WEB = `{% from "web/map.jinja" import web %}
nginx:
  pkg.installed: []
conf:
  file.managed:
    - name: /etc/nginx.conf
    - source: salt://web/nginx.conf
    - template: jinja
    - context: {port: {{ web.port }}}
    - require:
      - pkg: nginx
motd:
  file.managed:
    - source: salt://web/motd
`;
const APP = `include:
  - web
exclude:
  - id: motd
extend:
  nginx:
    pkg.installed:
      - require: {{ needs }}
{% do salt['state.apply']('web') %}
`;
const FILES = {
  "README.md": "It installs nginx.\n",
  "etc/master": "log_level: info\nroster_defaults: {user: ops}\n",
  "etc/minion": "log_level: debug\n",
  roster: "web1:\n  host: 127.0.0.1\n",
  "pillar/top.sls": "base:\n  '*':\n    - base\n    - web\n",
  "pillar/base.sls": "include:\n  - db: {key: 'site:db'}\n",
  "pillar/db.sls": "name: site\n",
  "pillar/web.sls": "web:\n  port: 80\n",
  "salt/top.sls": "base:\n  'web*':\n    - app\n{{ more }}\n",
  "salt/app.sls": APP,
  "salt/web/init.sls": WEB,
  "salt/web/map.jinja": "{% set web = salt['pillar.get']('web', {}) %}\n",
  "salt/web/motd": "Hi\n",
  "salt/web/nginx.conf": "listen {{ port }};\n",
};

const checks: Checks = {
  same: (actual, expected) => expect.soft(actual).toEqual(expected),
  like: (actual, expected) => expect.soft(actual).toMatchObject(expected),
  only: (items) => expect(items).toHaveLength(1) && items[0],
  defined: (value) => expect(value).toBeDefined() && value,
};

const open = (files = FILES) => openProject({ cwd: scratch(files), paths: ["."], exclude: ["etc/master"] });
const run = (transform, options, more) => planRun({ ...open(), steps: [{ transform, options }], ...more });
const texts = ({ files }) => Object.fromEntries(files.map(({ path, after }) => [path, after]));
const said = ({ diagnostics }) => diagnostics.map((d) => `${d.path}:${d.line} ${d.severity} ${d.code}`);

test.each(Object.entries(documents))("a script reads a file: %s", (_, read) => read(checks));

test.each(Object.entries(readers))("a transform reads the tree: %s", async (name, read) => {
  expect.hasAssertions();
  await run({ name, summary: "Read", plan: (_, { tree }) => read(tree, checks) });
});

test("a transform makes each kind of edit", async () => {
  const project = open({ "salt/a.sls": SOURCE });
  for (let index = 0, count = 1; index < count; index++) {
    let wanted = "";
    const file = (document, { tree, change }) => {
      const all = cases(document, tree, checks);
      const [edits, from, to] = all[index];
      [count, wanted] = [all.length, SOURCE.replace(from, to)];
      change("edit it", edits);
    };
    const plan = await planRun({
      ...project,
      steps: [{ transform: { name: "edit", summary: "Edit", file } }],
    });
    expect.soft(texts(plan), `case ${index}`).toEqual({ "salt/a.sls": wanted });
  }
});

test("a transform takes options, and makes unsafe and supporting changes", async () => {
  const safe = `${WEB}    - backup: minion\n`;
  const plan = await run(backUp, { ids: "*" });
  expect(texts(plan)).toEqual({ BACKUPS: "On\n", "salt/web/init.sls": safe });
  expect(said(plan)).toContain("salt/web/init.sls:13 info backed-up");
  expect(plan.steps[0].epilogue).toEqual(["BACKUPS,salt/web/init.sls", "info,info,warning"]);
  expect(texts(await run(backUp, { ids: "conf" }))).toEqual({});
  const unsafe = await run(backUp, { ids: "*" }, { unsafe: true });
  expect(texts(unsafe)["salt/web/init.sls"]).toBe(safe.replace("motd:", "    - backup: minion\nmotd:"));
  await expect(run(backUp, { ids: "*", to: "master" })).rejects.toThrow(UsageError);
});

test("a transform drafts a change across the tree", async () => {
  const rename = (text) => text.replace(/nginx(?!\.)/g, "httpd");
  const renamed = { "salt/app.sls": rename(APP), "salt/web/init.sls": rename(WEB) };
  const plan = await run(renameNginx);
  expect([texts(plan), said(plan)]).toEqual([renamed, ["README.md:1 info mention-left"]]);
  expect(plan.steps[0].intents).toContainEqual({ kind: "rename-id", from: "nginx", to: "httpd", paths: [] });
  expect(texts(await run(renameNginx, { caution: "doubt" }))).toEqual({});
  expect(texts(await run(renameNginx, { caution: "doubt" }, { unsafe: true }))).toEqual(renamed);
  expect(texts(await run(renameNginx, { caution: "refuse" }, { unsafe: true }))).toEqual({});
});

test("a transform runs rules", async () => {
  // It moves a file that a state has as its source.
  const plan = await run(tidy, { skip: ["rename-nginx"] }, { unsafe: true });
  expect(plan.files).toMatchObject([
    { path: "README.md", kind: "delete" },
    { path: "salt/app.sls", kind: "edit", after: APP.replace("nginx", "httpd") },
    { path: "salt/motd", kind: "rename", from: "salt/web/motd" },
  ]);
  expect(said(plan)).toEqual(
    expect.arrayContaining(["etc/master:1 error no-target", "roster:2 warning read-me"]),
  );
});

test("a script surveys the tree", () => survey(scratch(FILES), checks));

test("a script plans, writes and undoes a change", async () => {
  vi.stubEnv("XDG_STATE_HOME", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
  await change(scratch(FILES), checks);
});

test.each([
  ["a transform", backUp],
  ["its file", "test/released/programs/transforms.ts"],
])("a script records and checks a fixture, given %s", async (_, transform) => {
  const folder = scratch({ "one/before/salt/web.sls": WEB, "one/case.yaml": "options: {ids: motd}\n" });
  await fixtures(folder, transform, checks);
  expect(readTree(`${folder}/one/after`)["salt/web.sls"]).toBe(`${WEB}    - backup: minion\n`);
});

import { expect, test } from "vitest";
import { tree } from "../cli/support.ts";
import { applied } from "./applied.ts";

const TEMPLATED = {
  "a.sls":
    "/a:\n  file.managed:\n    - source: salt://a.conf\n    - template: jinja\n    - port: 1\n    - context:\n        host: h\n",
  "a.conf": "{{ host }}:{{ port }}\n{{ host }}\n",
  "b.sls": "h:\n  host.present:\n    - ip: 127.0.0.1\n",
};

test.each([
  ["remove-arg --function file.managed --arg port", "undefined-name"],
  ["rename-arg --function file.managed --arg port --to bind", "undefined-name"],
  ["set-arg --function file.managed --arg context --value {x: 1}", "undefined-name"],
  ["rename-function --function file.managed --to file.symlink", "missing-argument"],
  ["add-arg --function host.present --arg bogus --value 1", "unknown-argument"],
])("%s warns of the mistake that it makes", (command, code) => {
  const { status, codes } = applied(TEMPLATED, command);
  expect([status, codes.filter((each) => each === code)]).toEqual([0, [code]]);
});

test("a requisite that is not a list is withheld", () => {
  const text = "nginx: pkg.installed\nweb:\n  service.running: []\n";
  const { status, codes, read } = applied(
    { "a.sls": text },
    "add-arg --function service.running --arg require --value pkg: nginx",
  );
  expect([status, codes, read("a.sls")]).toEqual([3, ["invalid-requisite"], text]);
});

const IMPORT = "{% from 'map.jinja' import app with context %}";

test.each([
  ["{{ app.dir }}", "salt/defaults.yaml", "import-cycle"],
  ["{{ app.dir }}", "pillar/p.sls", "dangling-reference"],
  ["{{ pillar.log }}", "pillar/p.sls", "pillar-in-pillar"],
])("%s is not written into %s, which cannot have it", (to, path, code) => {
  const files = {
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": "log: /opt/app/log\n",
    "salt/top.sls": "base:\n  '*': [a]\n",
    "salt/map.jinja": "{% import_yaml 'defaults.yaml' as app %}\n",
    "salt/defaults.yaml": "dir: /opt/app\n",
    "salt/a.sls": "/opt/app: file.directory\n",
  };
  const { run, read } = tree(files);
  const ensure = to.includes("app") ? ["--ensure", IMPORT] : [];
  const { stderr } = run(["apply", "replace", "--from", "/opt/app", "--to", to, "--jinja", ...ensure]);
  expect(stderr).toMatch(new RegExp(`^${path}:.* error: .*\\[${code}\\]$`, "m"));
  expect([read(path), read("salt/a.sls").includes(to)]).toEqual([files[path], true]);
});

const READER = "a:\n  test.nop:\n    - port: {{ salt['pillar.get']('app:port', 1) }}\n";

test.each([
  "app:\n  port: 80\n{% for key in ['net', 'admin'] %}\n  {{ key }}:\n    host: h\n{% endfor %}\n",
  "{% macro port(n) %}\n  port: {{ n }}\n{% endmacro %}\napp:\n  net:\n    host: h\n{{ port(80) }}\n",
])("a key is not given a parent that Jinja prints too: %j", (pillar) => {
  const { run, read } = tree({
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": pillar,
    "salt/a.sls": READER,
  });
  expect(run(["apply", "rename-key", "--from", "app:port", "--to", "app:net:port"]).stderr).toContain(
    "[duplicate-key]",
  );
  expect(read("pillar/p.sls")).toBe(pillar);
});

test("an older look-up of pillar in a pillar file does not excuse a new one", () => {
  const pillar = "role: web\nold: {{ pillar.get('role', 'none') }}\nhost: {{ grains.role }}\n";
  const { run } = tree({
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": pillar,
    "salt/a.sls": READER,
  });
  expect(run(["apply", "rewrite", "--match", "grains.role", "--to", "pillar.role"]).stderr).toContain(
    "[pillar-in-pillar]",
  );
});

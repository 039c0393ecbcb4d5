import { expect, test } from "vitest";
import { tree } from "../cli/support.ts";
import { applied } from "./applied.ts";

const loop = (control) =>
  `{% for s in ['web', 'db'] %}\n{{ s }}:\n  service.running:\n    - reload: False\n${control}{% endfor %}\n`;

const CUT = "  {% if s == 'web' %}\n  {% continue %}\n  {% endif %}\n";

test.each([
  ["add-arg --function service.running --arg enable --value True", `${CUT}    - order: 1\n`],
  [
    "add-arg --function service.running --arg enable --value True",
    "  {% if s == 'web' %}\n    - order: 1\n  {% continue %}\n  {% endif %}\n",
  ],
  ["set-arg --function service.running --arg enable --value True", `${CUT}    - enable: False\n`],
])("%s writes above a continue, so that every turn gets it", (command, lines) => {
  const { codes, read } = applied({ "a.sls": loop(lines) }, command);
  expect(codes).toEqual([]);
  expect(read("a.sls").split("{% continue")[0]).toMatch(/^ {4}- enable: True$/m);
});

test.each([
  ["add-item --function service.running --arg l --value 2", `${CUT}    - l:\n      - 1\n`, "loop-control"],
  ["remove-key --key context:a", `    - context:\n        a: 1\n${CUT}        b: 2\n`, "loop-control"],
  ["add-arg --function service.running --arg order --value 2", `${CUT}    - order: 1\n`, "some-branches"],
])("%s says that a continue skips some lines", (command, lines, code) => {
  const { codes, read } = applied({ "a.sls": loop(lines) }, command);
  expect(codes).toContain(code);
  expect(read("a.sls")).toBe(loop(lines));
});

test("a call that a continue may cut short can still be renamed", () => {
  const text = loop(`${CUT}    - order: 1\n`);
  const { read } = applied({ "a.sls": text }, "rename-arg --function service.running --arg order --to prio");
  expect(read("a.sls")).toBe(text.replace("order", "prio"));
});

test("a break after a call is no obstacle", () => {
  const { codes, read } = applied(
    { "a.sls": loop("{% break %}\n") },
    "add-arg --function service.running --arg enable --value True",
  );
  expect([codes, read("a.sls")]).toEqual([[], loop("    - enable: True\n{% break %}\n")]);
});

const looped = (above, below) =>
  `{% for n in ['a', 'b'] %}\n${above}{% if n == grains.id %}{% continue %}{% endif %}\n${below}{% endfor %}\n`;

test.each([
  [
    "add-item --function pkg.installed --arg pkgs --value vim",
    looped("{{ n }}:\n  pkg.installed:\n    - pkgs:\n      - git\n", "      - vim\n"),
    "some-branches",
  ],
  [
    "add-item --id f-* --arg require --value test: g-{{ n }}",
    looped("f-{{ n }}: test.nop\n", "g-{{ n }}: test.nop\n"),
    "dangling-reference",
  ],
  [
    "rewrite --match file.managed: [{replace: false}, $$$R] --to file.exists: [$$$R]",
    looped("/{{ n }}:\n  file.managed:\n    - user: root\n", "    - replace: false\n"),
    "no-match",
  ],
])("%s does not count on the lines below a continue", (command, text, code) => {
  expect(applied({ "a.sls": text }, command).codes).toEqual([code]);
});

test("a requisite on a state that its own turn never prints is reported", () => {
  const text =
    "{% for n in ['a', 'b'] %}\nf-{{ n }}: test.nop\n{% if n != 'b' %}\ng-{{ n }}: test.nop\n{% endif %}\n{% endfor %}\n";
  const { codes } = applied({ "a.sls": text }, "add-item --id f-* --arg require --value test: g-{{ n }}");
  expect(codes).toEqual(["dangling-reference"]);
});

test.each([
  ["app:a", "other:a"],
  ["other:c", "app:c"],
])("%s is not moved across a continue", (from, to) => {
  const pillar = looped("app:\n  a: 1\n  k: 1\n", "  b: 2\nother:\n  c: 3\n  d: 4\n");
  const { run, read } = tree({
    "pillar/top.sls": "base:\n  '*': [p]\n",
    "pillar/p.sls": pillar,
    "salt/a.sls": `s:\n  test.nop:\n    - a: {{ salt['pillar.get']('${from}') }}\n`,
  });
  expect(run(["apply", "rename-key", "--from", from, "--to", to]).status).toBe(3);
  expect(read("pillar/p.sls")).toBe(pillar);
});

import { expect, test } from "vitest";
import { couldName } from "../../../src/compat/naming.ts";
import { References } from "../../../src/compat/references.ts";
import { SaltTree } from "../../../src/model/tree/tree.ts";
import { memoryStore } from "../../../src/testing/memory.ts";

function referencesIn(source, path = "salt/web/config/file.sls") {
  const tree = new SaltTree(memoryStore({ [path]: source }), {
    stateRoots: ["salt"],
    pillarRoots: ["pillar"],
  });
  return References.of(tree.document(path), tree);
}
const shown = (phrase) => phrase.patterns.map((pattern) => pattern.join("…")).join(" | ");
const targets = (references) => references.map(({ target }) => shown(target));

test("what the very last tag binds holds at the end of the file", () => {
  const source = "{% set web = 'a' %}";
  expect(referencesIn(source).bindings.at("web", source.length).isCertain).toBe(true);
});

test("requisites in each form", () => {
  const { requisites, hiddenRequisites } = referencesIn(`a:
  pkg.installed:
    - require: [b, {file: c}, {id: d}, {sls: "{{ slsdotpath }}.x"}]
    - watch_in:
        service: e
    - onchanges: {{ more }}
    - names:
      - one:
        - listen:
          - cmd.run: f-{{ n }}
`);
  expect(requisites.map((each) => [each.keyword, each.module, shown(each.target), each.item.source])).toEqual(
    [
      ["require", undefined, "b", "b"],
      ["require", "file", "c", "{file: c}"],
      ["require", undefined, "d", "{id: d}"],
      ["require", "sls", "web.config.x", '{sls: "{{ slsdotpath }}.x"}'],
      ["watch_in", "service", "e", "service: e"],
      ["listen", "cmd", "f-…", "- cmd.run: f-{{ n }}"],
    ],
  );
  expect(hiddenRequisites.map(({ source }) => source)).toEqual(["{{ more }}"]);
});

test("includes, excludes and extends", () => {
  const references = referencesIn(`include: [a/b, .c, ..d, ...e, {dev: f}]
exclude: [{id: g}, {sls: h}, i]
extend:
  j:
    file: [{mode: 600}]
`);
  expect(references.includes.map(({ sls }) => sls.value)).toEqual(["a/b", "web.config.c", "web.d", "e", "f"]);
  expect(references.excludes.map(({ kind, target }) => `${kind} ${target.value}`)).toEqual([
    "id g",
    "sls h",
    "sls i",
  ]);
  expect(references.extends.map(({ module, target }) => `${module} ${target.value}`)).toEqual(["file j"]);
  expect(targets(referencesIn("include:\n- a: {key: b}\n", "pillar/x.sls").includes)).toEqual(["a"]);
});

test("top entries", () => {
  const top =
    "include: [more]\nbase:\n  '*': a\n  'os:x':\n    - match: grain\n    - b\n    - dev: c\n    - subfilter:\n        web: [d]\n";
  expect(targets(referencesIn(top, "salt/top.sls").topEntries)).toEqual(["a", "b", "c", "d"]);
});

test("imports and URLs", () => {
  const { imports, urls } = referencesIn(`{% from tpldir ~ "/map.jinja" import m %}{% include ["a", "./b"] %}
{% set text = salt.cp.get_file_str("salt://{}/x".format(tpldir)) %}
a:
  file.managed:
    - source: salt://{{ slspath }}/{{ m.file }}
`);
  expect(targets(imports)).toEqual(["web/config/map.jinja", "a", "./b"]);
  expect(targets(urls)).toEqual(["salt://web/config/…", "salt://web/config/x"]);
});

test.each([
  ["{% set r = tpldir.split('/')[0] %}{% set s = r ~ '.service' %}", "web.service"],
  ["{% set s = sls.split('.')[:-1] | join('/') %}", "web/config"],
  ["{% set s = '%s.%s' % (sls, x) %}", "web.config.file.…"],
  ["{% set s = 'a' %}{% if x %}{% set s = 'b' %}{% endif %}", "b | a"],
  ["{% set s = 'a' %}{% for i in x %}{% set s = 'b' %}{% endfor %}", "a"],
  ["{% set l = ['a'] %}{% do l.append(x) %}{% set s = l[-1] %}", "a | …"],
  ["{% set s = 'a' %}{% set s = s ~ 'b' %}", "ab"],
  [`{% set s = 'a' %}${"{% set s = s ~ s %}".repeat(60)}`, "…"],
])("evaluates %s", (jinja, expected) => {
  expect(targets(referencesIn(`${jinja}\ninclude:\n  - {{ s }}\n`).includes)).toEqual([expected]);
});

test.each([
  ["file: conf", { by: "id", isGlob: false, isCertain: true }],
  ["/etc/conf", { by: "name", isGlob: false, isCertain: true }],
  ["file: /etc/*", { by: "name", isGlob: true, isCertain: true }],
  ["file: c{{ x }}", { by: "id", isGlob: false, isCertain: false }],
  ["file: x{{ x }}", undefined],
  ["pkg: conf", undefined],
  ["sls: conf", undefined],
])("how `%s` names a call", (requisite, expected) => {
  const references = referencesIn(
    `conf:\n  file.managed:\n    - name: /etc/conf\n    - require:\n      - ${requisite}\n`,
  );
  expect(couldName(references.requisites[0], references.namesOf(references.document.calls[0]))).toEqual(
    expected,
  );
});

import { expect, test } from "vitest";
import { matchesGlob } from "../../src/salt/selector.ts";
import { ADD, reached, run, state } from "../transform/support.ts";

const IDS = ["web", "/etc/a/b.conf", "'q id'", "web_{{ n }}", "'/etc/[x]'", "a(b)", "./x", "a+b"];

test.each([
  ["web*", ["web", "web_{{ n }}"]],
  ["a?b", ["a+b"]],
  ["/etc/*.conf", ["/etc/a/b.conf"]],
  ["q id", ["q id"]],
  ["/etc/[x]", ["/etc/[x]"]],
  ["a(b)", ["a(b)"]],
  ["./*", ["./x"]],
  ["a+*", ["a+b"]],
  ["{web,q*}", ["web", "q id"]],
  ["web_{{ n }}", ["web_{{ n }}"]],
])("--id %s", async (id, picked) => {
  const result = await run(IDS.map(state).join(""), "add-arg", { ...ADD, id });
  expect(reached(result)).toEqual(picked);
  expect(result.notes).toEqual([]);
});

test("an ID that Jinja could make match is reported", async () => {
  const result = await run(["web_{{ n }}", "{{ n }}", "db_{{ n }}"].map(state).join(""), "add-arg", {
    ...ADD,
    id: "web_1",
  });
  expect(result.changed).toEqual([]);
  expect(result.notes).toEqual(["a.sls:2 warning templated-id", "a.sls:5 warning templated-id"]);
});

test.each([
  ["file.*", ["a", "b", "c"]],
  ["*.managed", ["a", "c", "d"]],
  ["*managed", ["a", "c", "d"]],
  ["file.man?ged", ["a", "c"]],
  ["file.[a-b]*", ["b"]],
  ["{file.absent,pkgrepo.managed}", ["b", "d"]],
])("--function %s", async (glob, picked) => {
  const source = `${state("a")}b: file.absent\nc:\n  file:\n    # Split.\n    - a: 1\n    - managed\nd:\n  "pkgrepo.managed": []\n`;
  expect(reached(await run(source, "add-arg", { ...ADD, function: glob }))).toEqual(picked);
});

test.each([
  ["- user: root", "picked"],
  ['- user: "root"', "picked"],
  ["- user: >-\n        root", "picked"],
  ["- user: rooted", "passed"],
  ["- group: root", "passed"],
  ["- user: www{{ n }}", "passed"],
  ["- user: {{ u }}", "templated-value"],
  ["- user: r{{ u }}", "templated-value"],
  ["- a: 1\n{% if x %}\n    - user: root\n{% endif %}", "templated-value"],
  ["- a: 1\n    {{ more() }}", "hidden-arguments"],
])("--where user=root on %j: %s", async (args, outcome) => {
  const { changed, notes } = await run(`a:\n  file.managed:\n    ${args}\n`, "add-arg", {
    ...ADD,
    where: ["user=root"],
  });
  expect(changed).toEqual(outcome === "picked" ? ["a.sls"] : []);
  expect(notes).toEqual(outcome.includes("-") ? [`a.sls:2 warning ${outcome}`] : []);
});

test("a call must meet every --where, and values are compared as text", async () => {
  const source =
    "a:\n  file.managed: [{mode: 0644}, {x: a=b}]\nb:\n  file.managed: [{mode: 644}, {x: a=b}]\n";
  expect(reached(await run(source, "add-arg", { ...ADD, where: ["mode=0644", "x=a=b"] }))).toEqual(["a"]);
});

test.each([
  "  file.{{ f }}:\n    - a: 1",
  "  file.man{{ f }}:\n    - a: 1",
  "  fi{{ m }}.{{ f }}:\n    - a: 1",
  '  "{{ m }}.{{ f }}": []',
  "  {{ get('a',\n    'b') }}.{{ f }}:\n    - a: 1",
  "  {{ both }}:\n    - a: 1",
  "  {{ m }}:\n    - {{ f }}",
  "  {{ m }}.{{ f }}",
  "  {% if x %}{{ m }}.{{ f }}{% endif %}",
])("a function that Jinja prints is not skipped unparsed: %j", async (call) => {
  const { notes } = await run(`a:\n${call}\n`);
  expect(notes).toEqual([expect.stringMatching(/warning templated-function$/)]);
});

test.each([
  ["{ntp,/etc/ntp.conf}", "/etc/ntp.conf", true],
  ["/etc/{a,b}.conf", "/etc/b.conf", true],
  ["/etc/[ab].conf", "/etc/b.conf", true],
  ["/etc/?.conf", "/etc/b.conf", true],
  ["{z,/etc/*}", "/etc/a/b", true],
  ["{z,/etc/*}", "etc/c", false],
])("the glob %s keeps its slashes against %s", (glob, id, matches) => {
  expect(matchesGlob(glob)(id)).toBe(matches);
});

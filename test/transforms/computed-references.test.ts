import { expect, test } from "vitest";
import { applied } from "./applied.ts";

const LOADED = {
  "map.jinja": "{% set m = {'x': 1} %}\n",
  "a.sls": "{% set got = salt['jinja.load_map']('map.jinja', 'm') %}\na{{ got.x }}: test.nop\n",
};

test("a file that jinja.load_map is given moves with that call, and keeps the name that it asks for", () => {
  expect(applied(LOADED, "move-file --from map.jinja --to lib/map.jinja").read("a.sls")).toContain(
    "('lib/map.jinja', 'm')",
  );
  const { status, read } = applied(LOADED, "rename-var --from m --to n");
  expect([status, read("map.jinja")]).toEqual([3, LOADED["map.jinja"]]);
});

test("an else that a move empties stays for the include that it gets", () => {
  const text = "{% if grains.os == 'Debian' %}\ninclude:\n  - c\n{% else %}\nna: test.nop\n{% endif %}\n";
  const { read } = applied({ "a.sls": text, "c.sls": "c: test.nop\n" }, "move-state --id na --to na");
  expect(read("a.sls").replace(/\n+/g, "\n")).toBe(
    "{% if grains.os == 'Debian' %}\ninclude:\n  - c\n  - na\n{% else %}\ninclude:\n  - na\n{% endif %}\n",
  );
});

test("an SLS that a relative include may name by a grain is not moved", () => {
  const files = { "a/init.sls": "include:\n  - .{{ grains.os | lower }}\n", "a/debian.sls": "d: test.nop\n" };
  const { status, codes } = applied(files, "move-sls --from a.debian --to a.deb");
  expect([status, codes]).toEqual([3, ["templated-reference", "unsafe"]]);
});

test("a base for URLs does not hold back a file that none of them names", () => {
  const text =
    "{% set base = 'salt://files' %}\n/x:\n  file.managed:\n    - source: {{ base }}/x\n/m:\n  file.managed:\n    - source: salt://files/m\n";
  const { status, read } = applied(
    { "a.sls": text, "files/x": "", "files/m": "" },
    "move-file --from files/m --to m",
  );
  expect([status, read("a.sls")]).toEqual([0, text.replace("files/m", "m")]);
});

test("a requisite that Jinja fills from pillar goes on finding a renamed state by its name", () => {
  const needing =
    "{% set user = pillar.get('user', 'deploy') %}\nb:\n  test.nop:\n    - owner: {{ user }}\n    - require:\n      - user: {{ user }}\n";
  const { codes, read } = applied(
    { "a.sls": `deploy: user.present\n${needing}` },
    "rename-id --from deploy --to u",
  );
  expect([codes, read("a.sls")]).toEqual([[], `u:\n  user.present:\n    - name: deploy\n${needing}`]);
});

test("a requisite with _in is not left to find a renamed state by its name", () => {
  const text =
    "{% set user = pillar.get('user', 'deploy') %}\ndeploy: user.present\n/home/{{ user }}:\n  file.directory:\n    - require_in:\n      - user: {{ user }}\n";
  expect(applied({ "a.sls": text }, "rename-id --from deploy --to u").status).toBe(3);
});

test.each(["m.update(**pillar.app)", "m | set_dict_key_value('kind', pillar.kind)"])(
  "a branch is live after %s",
  (change) => {
    const text = `{% set m = {'kind': 'a'} %}\n{% do ${change} %}\n{% if m.kind == 'b' %}\nt: test.nop\n{% endif %}\n`;
    expect(applied({ "a.sls": text, "b.sls": "t: test.nop\n" }, "add-include --sls b").codes).toContain(
      "conflicting-id",
    );
  },
);

import { expect, test } from "vitest";
import { SaltDocument } from "../../src/salt/document.ts";
import { queryCalls } from "../../src/transform/index.ts";

const document = new SaltDocument(
  "a.sls",
  `motd:
  file.managed:
{% if strict %}
    - mode: "0600"
{% else %}
    - mode: "0644"
{% endif %}
{% for user in users %}
home_{{ user }}:
  file:
    - directory
{% endfor %}
nginx: pkg.installed
`,
);

test.each([
  [{}, ["motd", "home_{{ user }}", "nginx"]],
  [{ function: "file.directory", id: undefined }, ["home_{{ user }}"]],
  [{ function: /^file\./g }, ["motd", "home_{{ user }}"]],
  [{ module: "file", id: (id) => id.length < 5 }, ["motd"]],
  [{ args: { mode: "0644" } }, ["motd"]],
  [{ args: { mode: /7/ } }, []],
  [{ conditions: (conditions) => conditions.length > 0 }, ["home_{{ user }}"]],
])("matches %o", (query, ids) => {
  expect(queryCalls(document, query).map(({ id }) => id)).toEqual(ids);
});

test("refuses a field that would silently match nothing", () => {
  expect(() => queryCalls(document, { fun: "x" })).toThrow("cannot match on fun");
});

import { expect, test } from "vitest";
import { findCalls, inspectFiles } from "../../src/run/survey.ts";
import { memoryStore } from "../../src/testing/memory.ts";

const SOURCE = `{% for site in sites %}
{{ site }}:
  {%- if site.old %}
  file.absent:
  {%- elif site.link %}
  file.symlink:
  {%- else %}
  file.managed:
  {%- endif %}
    - name: "/srv/{{ site }}"
    {%- if owner %}
    - user: {{ owner }}
    {%- endif %}
{% endfor %}
{% macro touch(id) %}
{{ id }}: file.touch
{% endmacro %}
extend:
  motd:
    file:
    - append
`;
const store = memoryStore({ "a.sls": SOURCE });

test("each call has its place, its ID and the conditions that it lives under", async () => {
  const { calls } = await findCalls({ store }, { function: "file.*" });
  const loop = "for site in sites";
  expect(calls).toMatchObject([
    { line: 4, column: 3, id: "{{ site }}", function: "file.absent", conditions: [loop, "if site.old"] },
    { line: 6, function: "file.symlink", conditions: [loop, expect.stringContaining("site.link")] },
    { line: 8, function: "file.managed", conditions: [loop, expect.stringMatching(/else|not/)] },
    { line: 16, column: 11, function: "file.touch", macro: "touch", conditions: [], args: [] },
    { line: 21, id: "motd", function: "file.append", extend: true },
  ]);
  for (const { args } of calls.slice(0, 3)) {
    expect(args).toEqual([
      { name: "name", value: "/srv/{{ site }}", line: 10, column: 7, conditions: [loop] },
      { name: "user", value: "{{ owner }}", line: 12, column: 7, conditions: [loop, "if owner"] },
    ]);
  }
});

test("an argument that one branch has is enough to be found", async () => {
  const { calls } = await findCalls({ store }, { function: "*", arg: "user" });
  expect(calls.map(({ line }) => line)).toEqual([4, 6, 8]);
});

test("inspect places each syntax error, and outlines the other files", () => {
  const { files, diagnostics } = inspectFiles({
    store: memoryStore({
      "a.sls": SOURCE,
      "jinja.sls": "a: 1\nb: {{ 1 + }}\n",
      "yaml.sls": "a:\n  cmd.run:\n    - name: a: b\n",
    }),
  });
  expect(files[0]).toMatchObject({ role: "state", keys: ["{{ site }}", "extend"] });
  expect(diagnostics).toMatchObject([
    { path: "jinja.sls", line: 2, column: 11, severity: "error", code: "syntax-error" },
    { path: "yaml.sls", line: 3, severity: "error", code: "invalid-yaml" },
  ]);
});

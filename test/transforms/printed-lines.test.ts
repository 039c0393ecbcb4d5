import { expect, test } from "vitest";
import { applied } from "./applied.ts";

const COMMON = "{% set common %}\n    - enable: False\n{%- endset %}\n";

test.each([COMMON, "{% from 'lib.jinja' import common %}\n"])(
  "the arguments in a variable count: %j",
  (head) => {
    const text = `${head}web:\n  service.running:\n    - name: nginx\n    {{- common }}\n`;
    const { read } = applied(
      { "a.sls": text, "lib.jinja": COMMON },
      "add-arg --function service.running --arg enable --value True",
    );
    expect(read("a.sls")).toBe(text);
  },
);

test("a string of further lines does not go with the argument above it", () => {
  const text =
    "{% set extra = '\\n    - timeout: 3' %}\na:\n  cmd.run:\n    - name: x\n    - runas: root\n    {{- extra }}\n";
  expect(applied({ "a.sls": text }, "remove-arg --function cmd.run --arg runas").read("a.sls")).toContain(
    "{{- extra }}",
  );
  expect(applied({ "a.sls": text }, "add-arg --function cmd.run --arg timeout --value 9").codes).toEqual([
    "hidden-arguments",
  ]);
});

const MACRO =
  "pk: test.nop\n{% macro m() %}\nconf:\n  file.managed:\n    - name: /etc/x\n    - require:\n      - test: pk\n{% endmacro %}\n";

test.each([
  "{{ m() | trim }}",
  "{{ m() | replace('conf', 'site') }}",
  "{{ m() ~ '' }}",
  "{{ m() | regex_replace('x+$', 'y') }}",
  "{% set all %}\n{{ m() }}\n{% endset %}\n{{ all | replace('\\n\\n', '\\n') }}",
  "{{ [m()] | join }}",
  "{{ m() | load_yaml | yaml(False) }}",
  "{% load_yaml as data %}\n{{ m() }}\n{% endload %}\n{{ data | yaml(False) }}",
  "{% set body %}\n{{ m() }}\n{% endset %}\n{{ body }}",
])("the states that %j prints are edited as states", (printed) => {
  const after = (command) => {
    const { codes, read } = applied({ "a.sls": `${MACRO}${printed}\n` }, command);
    expect(codes).toEqual([]);
    return read("a.sls");
  };
  expect(after("rename-id --from pk --to base")).toContain("      - test: base\n");
  expect(after("add-arg --function file.managed --arg user --value root")).toContain("    - user: root\n");
  expect(after("replace --from /etc/x --to /etc/y #z")).toContain("    - name: '/etc/y #z'\n");
});

test.each(["N", "@N@"])("a source that replace makes of %s in a block is a reference", (word) => {
  const lines = `${word}: {file.managed: [source: salt://f/${word}.conf ]}`;
  const text = `{% set t %}\n${lines}\n{% endset %}\n{{ t | replace('${word}', 'a') }}\n`;
  expect(applied({ "a.sls": text, "f/a.conf": "" }, "move-file --from f/a.conf --to f/z.conf").status).toBe(
    3,
  );
});

test("a source that replace makes of a macro's line is a reference", () => {
  const text =
    "{% macro m() %}\n/N:\n  file.managed:\n    - source: salt://f/N.conf\n{% endmacro %}\n{{ m() | replace('N', 'a') }}\n{{ m() | replace('N', 'b') }}\n";
  const files = { "a.sls": text, "f/a.conf": "", "f/b.conf": "" };
  expect(applied(files, "move-file --from f/a.conf --to z.conf").status).toBe(3);
});

test("a mode in a set block that is printed among the states is quoted", () => {
  const text = "{% set mode %}\n    - mode: 644\n{% endset %}\n/a:\n  file.managed:\n    {{ mode | trim }}\n";
  expect(applied({ "a.sls": text }, "lint-fix").read("a.sls")).toBe(text.replace("644", "'0644'"));
});

test("a pattern for a call does not match data that looks like one", () => {
  const text = "{% load_yaml as data %}\nhandler: cmd.run\n{% endload %}\na:\n  'cmd.run'\n";
  const { read } = applied({ "a.sls": text }, "rewrite --match cmd.run: $A --to cmd.wait: $A");
  expect(read("a.sls")).toBe(text.replace("'cmd.run'", "'cmd.wait'"));
});

test("a certificate is gated though a macro is called on the next line", () => {
  const macro = "{% macro d() %}\n/x: file.directory\n{% endmacro %}\n";
  const { status, read } = applied(
    { "a.sls": `${macro}/a.crt:\n  x509.certificate_managed:\n    - ca_server: ca\n{{ d() }}\n` },
    "cert-ca-gate --peer-configured",
  );
  expect([status, read("a.sls")]).toEqual([
    0,
    expect.stringMatching(/managed:\n {4}- onlyif:\n.*\n {4}- ca_server/),
  ]);
});

test("a line that only another function of the list gets is not taken for a printed one", () => {
  const text =
    "{% macro deps() %}- test: x{% endmacro %}\ns:\n  file:\n{% if pillar.b %}\n    - managed\n{% else %}\n    - absent\n{% endif %}\n{% if not pillar.b %}\n    - require:\n      {{ deps() }}\n    - name: /old\n{% endif %}\n";
  const { read } = applied({ "a.sls": text }, "set-arg --function file.managed --arg name --value /new");
  expect(read("a.sls")).toBe(text.replace("- managed\n", "- managed\n    - name: /new\n"));
});

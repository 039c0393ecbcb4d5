import { expect, test } from "vitest";
import { reached, run, state } from "./support.ts";

const [a, b] = [state("a"), state("b")];

test.each([
  ["a YAML comment", `# salt-codemod: ignore\n${a}`],
  ["a Jinja comment", `{#- salt-codemod: ignore-#}\n${a}`],
  ["a Jinja comment of several lines", `{#\n  salt-codemod: ignore\n  vendored: yes\n#}\n${a}`],
  ["the ID's line", "a:  # salt-codemod: ignore\n  file.managed: []\n"],
  ["the function's line", "a:\n  file.managed:  {# salt-codemod: ignore #}\n  - a: 1\n"],
  ["a line with another comment", "a:  # noqa: 204 # salt-codemod: ignore\n  file.managed: []\n"],
  ["a list of names", `# salt-codemod: ignore [set-arg, add-arg]\n${a}`],
  ["names with spaces between", `# salt-codemod: ignore upgrade add-arg\n${a}`],
  ["a name and a reason", `# salt-codemod: ignore add-arg as it is vendored\n${a}`],
  ["a reason after dashes", `# salt-codemod: ignore -- vendored\n${a}`],
  ["a reason in plain words", `# salt-codemod: ignore because it is vendored\n${a}`],
  ["more comments below it", `# salt-codemod: ignore\n# Why.\n\n{# More. #}\n${a}`],
  ["a byte-order mark", `\ufeff# salt-codemod: ignore\n${a}`],
  ["CRLF", `# salt-codemod: ignore add-arg\n\n${a}`.replaceAll("\n", "\r\n")],
  ["a document start", `# salt-codemod: ignore\n---\n${a}`],
  [
    "a block",
    `# salt-codemod: ignore\n{% if x %}\n{% if y %}{% endif %}{# {% endif %} #}\n${a}{% endif %}\n`,
  ],
  ["a loop", `{# salt-codemod: ignore #}\n{%- for x in y %}\n${a}{%- endfor %}\n`],
  ["an expression at the margin", "a: # salt-codemod: ignore\n{{ more() }}\n  file.managed: []\n"],
  ["a tag of two lines", "a: # salt-codemod: ignore\n{% if x\nand y %}\n  file.managed: []\n{% endif %}\n"],
])("one state is ignored with %s", async (_, source) => {
  const result = await run(source + b);
  expect(reached(result)).toEqual(["b"]);
  expect(result.plan.diagnostics.map(({ code }) => code)).toEqual(["ignored"]);
});

test.each([
  "# salt-codemod: ignore set-arg",
  "# salt-codemod: ignore upgrade",
  "# salt-codemod: ignore set-arg -- add-arg is fine",
  "# salt-codemod: ignore-file [set-arg]",
  "# salt-codemod: ignored",
  "# salt-codemod: ignore\n{% set x = 1 %}",
  "z: test.nop # salt-codemod: ignore",
])("%j does not cover the state below", async (comment) => {
  expect(reached(await run(`${comment}\n${a}`))).toEqual(["a"]);
});

test("ignore-file covers what stands before it, and no other file", async () => {
  const result = await run({ "a.sls": `${a}{# salt-codemod: ignore-file #}\n`, "b.sls": b });
  expect(result.changed).toEqual(["b.sls"]);
});

test("a comment on one argument keeps that argument only", async () => {
  const kept = "a:\n  file.managed:\n    - a: 1 # salt-codemod: ignore\n";
  const { text } = await run(kept + b, "remove-arg", { function: "file.managed", arg: "a" });
  expect(text).toBe(`${kept}b:\n  file.managed: []\n`);
});

test("an ignored refusal is no longer an error", async () => {
  const { notes } = await run("# salt-codemod: ignore\na:\n  file.managed: {{ args }}\n");
  expect(notes).toEqual(["a.sls:3 info ignored"]);
});

test("a lone carriage return ends a line too", async () => {
  expect(reached(await run(`# salt-codemod: ignore\n${a}${b}`.replaceAll("\n", "\r")))).toEqual(["b"]);
});

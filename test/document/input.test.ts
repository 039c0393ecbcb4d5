import { describe, expect, test } from "vitest";
import { run, state } from "../transform/support.ts";

// «…» marks what the edit adds.
test.each([
  ["CRLF", "a:\r\n  file.managed:\r\n    - a: 1\r\n«    - k: 1\r\n»"],
  ["CR alone", "a:\r  file.managed:\r    - a: 1\r«    - k: 1\r»"],
  [
    "mixed line ends",
    "a:\n  file.managed:\n    - a: 1\r\n«    - k: 1\r\n»b:\r\n  file.managed:\r\n    - a: 1\n«    - k: 1\n»",
  ],
  ["a byte-order mark", "\ufeffa:\n  file.managed:\n    - a: 1\n«    - k: 1\n»"],
  [
    "a byte-order mark before a renderer line",
    "\ufeff#!yaml\na:\n  file.managed:\n    - a: '{{'\n«    - k: 1\n»",
  ],
  ["no final newline", "a:\n  file.managed:\n    - a: 1«\n    - k: 1»"],
  [
    "four spaces",
    "a:\n    file.managed:\n        - a: 1\n«        - k: 1\n»b:«\n   » file.managed«:\n        - k: 1»\n",
  ],
  ["zero indentation", "a:\n  file.managed:\n  - a: 1\n«  - k: 1\n»b:«\n » file.managed«:\n  - k: 1»\n"],
  ["an indented document", "  a:\n    file.managed:\n      - a: 1\n«      - k: 1\n»"],
  ["document markers", "%YAML 1.1\n---\na:\n  file.managed:\n    - a: 1\n«    - k: 1\n»...\n"],
  ["spaces before colons", "a :\n  file.managed :\n    - a : 1\n«    - k: 1\n»"],
  ["trailing spaces and comments", "a:  \n  file.managed: # x\n    - a: 1  # y \n«    - k: 1\n»\n# z\n"],
  ["text beyond ASCII", "é🙂:\n  file.managed:\n    - a: 日本🙂\n«    - k: 1\n»"],
  ["one flow mapping", "{a: {file.managed: [{a: 1}«, {k: 1}»]}}\n"],
  ["an empty file", ""],
])("%s", async (_, marked) => {
  const { text, notes } = await run(marked.replace(/«[^»]*»/g, ""));
  expect(text).toBe(marked.replace(/[«»]/g, ""));
  expect(notes).toEqual([]);
});

describe("limits", () => {
  const withValue = (value) => `a:\n  file.managed:\n    - a: ${value}\n`;
  const nestings = Object.entries({
    blocks: (n) => `${"{% if x %}".repeat(n)}\n${state("a")}${"{% endif %}".repeat(n)}`,
    brackets: (n) => withValue(`{{ ${"(".repeat(n)}1${")".repeat(n)} }}`),
    negations: (n) => withValue(`{{ ${"not ".repeat(n)}1 }}`),
    "flow lists": (n) => withValue("[".repeat(n) + "]".repeat(n)),
    "block lists": (n) => withValue(`\n      ${"- ".repeat(n)}x`),
    mappings: (n) =>
      withValue(
        Array.from({ length: Math.min(n, 1500) }, (_, level) => `\n${" ".repeat(8 + level)}k:`).join(""),
      ),
  });
  const refusal = async (source) => {
    const { changed, plan } = await run({ "a.sls": source, "sound.sls": state("b") });
    expect(changed).toEqual(["sound.sls"]);
    return plan.diagnostics.map(({ path, severity, code }) => `${path} ${severity} ${code}`);
  };

  test.each(nestings)("%s may nest 190 deep", async (_, nest) => {
    expect(await run(nest(190))).toMatchObject({ changed: ["a.sls"], notes: [] });
  });

  test.each(nestings)("%s past 200 cost that file only", async (_, nest) => {
    for (const depth of [201, 10_000]) expect(await refusal(nest(depth))).toEqual(["a.sls error too-deep"]);
  });

  test.each([" + 1", " | f", ".a"])("a long chain of %j is not nesting", async (link) => {
    expect(await run(withValue(`{{ x${link.repeat(10_000)} }}`))).toMatchObject({
      changed: ["a.sls"],
      notes: [],
    });
  });

  test("an alias bomb costs that file only", async () => {
    const levels = Array.from(
      { length: 40 },
      (_, n) => `    - a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`,
    );
    expect(await refusal(withValue("&a0 [x]") + levels.join(""))).toEqual(["a.sls error alias-bomb"]);
  });

  test("an alias to its own list ends", async () => {
    expect((await run(withValue("&a [*a]"))).changed).toEqual(["a.sls"]);
  });
});

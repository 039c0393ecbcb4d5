import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit } from "../src/transform/index.ts";
import { exportsOf } from "./support/exports.ts";

const read = (path) => readFileSync(path, "utf8");

function undocumented(names) {
  const code = (read("docs/api.md") + read("docs/deprecated.md"))
    .replace(/^```.*?^```/gms, "")
    .match(/`[^`]+`/g)
    .join("");
  return names.filter((name) => !new RegExp(`\`(?:new )?${name}[\`(.]`).test(code));
}

test.each(["src/index.ts", "src/transform/index.ts", "src/testing/index.ts"])(
  "the reference has every export of %s",
  async (entry) => {
    const names = exportsOf(entry);
    expect(names).toEqual(
      expect.arrayContaining(Object.keys(await import(/* @vite-ignore */ join(process.cwd(), entry)))),
    );
    expect(undocumented(names)).toEqual([]);
  },
);

test("the reference has every public member of the index", () => {
  const members = read("src/model/tree-index.ts").matchAll(
    /^ {2}\/\*\* (?!@internal).*\n {2}(?:get )?(\w+)\(/gm,
  );
  const names = [...members].map(([, name]) => name);
  expect(names).toContain("statesAt");
  expect(undocumented(names)).toEqual([]);
});

test("the reference has every edit", () => {
  expect(undocumented(Object.keys(edit).map((name) => `edit.${name}`))).toEqual([]);
});

test.each(["api.md", "recipes.md", "writing-transforms.md"])(
  "the examples in %s are the files that the tests run",
  (page) => {
    const shown = [...read(`docs/${page}`).matchAll(/^<!-- (examples\/\S+) -->\n```\w+\n(.*?)^```$/gms)];
    expect(shown).not.toEqual([]);
    for (const [, path, code] of shown) expect(code, path).toBe(read(path));
  },
);

test("the reference has every type of Jinja node and expression", () => {
  const types = read("src/jinja/ast.ts").match(/(?<=readonly type: (?:"\w+" \| )*")\w+/g);
  expect(types).toContain("Conditional");
  expect(undocumented(types)).toEqual([]);
});

// The linter keeps imports running one way. This holds its patterns to the table of folders in the docs.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const ORDER = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `((?:src\/)?\w+)\/`/gm)].map(
  ([, folder]) => folder,
);

function mayImport(from, to) {
  if (from === "transforms" || to === "src/compat" || to === "src/internal") return to === from;
  if (from === "src/model" && to === "src/edit") return false;
  if (to === "transforms") return ORDER.indexOf(from) >= ORDER.indexOf("src/testing");
  return ORDER.indexOf(to) <= ORDER.indexOf(from);
}

/** The files in which Biome finds that the rule is broken. */
function flagged(rule, files) {
  const root = scratch({
    ...files,
    "biome.json": readFileSync("biome.json", "utf8"),
    ".gitignore": "/dist\n",
  });
  const args = [resolve("node_modules/.bin/biome"), "lint", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  const found = stdout.matchAll(new RegExp(`/${rule},file=([^,]+)`, "g"));
  return [...found].map(([, path]) => relative(root, resolve(root, path))).sort();
}

test("each folder may import only what comes before it", () => {
  const cases = ORDER.flatMap((from) =>
    [from, `${from}/inner`].flatMap((folder) => {
      const specifier = (path) => relative(folder, path).replace(/^(?!\.)/, "./");
      return [
        ...ORDER.map((to) => [specifier(`${to}/deep/a.ts`), mayImport(from, to)]),
        [specifier("src/index.ts"), mayImport(from, "src/testing")],
        ...["node:fs", "node:fs/promises", "node:child_process"].map((name) => [
          name,
          ORDER.indexOf(from) > ORDER.indexOf("transforms"),
        ]),
        ["yaml", from !== "transforms"],
        ["node:path", true],
      ].flatMap(([name, allowed]) =>
        Object.entries({
          value: `import { a } from "${name}";`,
          type: `import type { A } from "${name}";`,
          export: `export * from "${name}";`,
          lazy: `await import("${name}");`,
        }).map(([form, text]) => ({
          path: `${folder}/${form}-${name.replace(/\W/g, "_")}.ts`,
          text,
          allowed,
        })),
      );
    }),
  );
  const files = Object.fromEntries(cases.map(({ path, text }) => [path, text]));
  const forbidden = cases.filter(({ allowed }) => !allowed).map(({ path }) => path);
  expect(ORDER).toContain("src/model");
  expect(flagged("noRestrictedImports", files)).toEqual(forbidden.sort());
});

test("files may form a cycle through types, but not through values", () => {
  const files = {
    "src/salt/a.ts": 'import { b } from "./b.ts";\nexport const a = () => b;\n',
    "src/salt/b.ts": 'import { a } from "./a.ts";\nexport const b = () => a;\n',
    "src/salt/c.ts": 'import { d } from "./d.ts";\nexport type C = string;\nexport const c = d;\n',
    "src/salt/d.ts": 'import type { C } from "./c.ts";\nexport const d: C = "";\n',
  };
  expect(flagged("noImportCycles", files)).toEqual(["src/salt/a.ts", "src/salt/b.ts"]);
});

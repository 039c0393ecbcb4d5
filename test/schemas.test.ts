import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { schemas } from "../scripts/schemas.ts";
import { loadSteps } from "../src/run/load/index.ts";
import { readProjectFile } from "../src/run/project-file.ts";
import { builtIns } from "../transforms/index.ts";
import { scratch } from "./support/scratch.ts";

const ajv = new Ajv({ allowUnionTypes: true });
const { recipe, project } = await schemas();
const example = (name) => readFileSync(`examples/${name}`, "utf8");

async function loads(what, files) {
  const cwd = scratch({
    "salt/a": "",
    "pillar/a": "",
    "transforms/private-keys.js": example("transforms/private-keys.js"),
    ...files,
  });
  const load = async () => (await loadSteps(what, { cwd, builtIns })).stepsFor(readProjectFile(cwd));
  return load().then(
    () => true,
    () => false,
  );
}

test.each([
  [example("harden.yaml"), true],
  ["steps: [cert-ca-gate, ./transforms/private-keys.js]", true],
  ["steps:\n  - cert-ca-gate:\n    summary: Gate", true],
  ["steps: [{ cert-ca-gate: { keep-timeout: yes, ping-timeout: 5 } }]", true],
  ["steps: []", false],
  ["version: 2\nsteps: [cert-ca-gate]", false],
  ["steps: [cert-gate]", false],
  ["steps: [{ summary: Gate }]", false],
  ["steps: [{ cert-ca-gate: {}, add-arg: {} }]", false],
  ["steps: [{ cert-ca-gate: { pingTimeout: 5 } }]", false],
  ["steps: [{ cert-ca-gate: { ping-timeout: soon } }]", false],
])("the schema and the loader agree on the recipe %j", async (text, valid) => {
  expect([ajv.validate(recipe, parse(text)), await loads("r.yaml", { "r.yaml": text })]).toEqual([
    valid,
    valid,
  ]);
});

test.each([
  [example("project-file.yaml"), true],
  ["", true],
  ["state_roots: salt\njinja_env: { block_start_string: '{%', line_statement_prefix: null }", true],
  ["options: { transforms/private-keys.js: { suffix: .pem } }", true],
  ["check: { rules: [{ name: own, match: f($X), message: No, to: $X }], ignore: [own] }", true],
  ["check: { rules: [{ match: f($X) }] }", false],
  ["entry_points: [salt/adhoc, 'salt/*/remove.sls']", true],
  ["entry_points: { salt: adhoc }", false],
  ["roots: [salt]", false],
  ["jinja_env: { block_start_string: '<%' }", false],
  ["options: { cert-ca-gate: { timeout: 1 } }", false],
  ["profiles: [{ grain: {} }]", false],
])("the schema and the loader agree on the project file %j", async (text, valid) => {
  expect([
    ajv.validate(project, parse(text)),
    await loads("cert-ca-gate", { ".salt-codemod.yaml": text }),
  ]).toEqual([valid, valid]);
});

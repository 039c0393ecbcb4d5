import { expect, test } from "vitest";
import { readProjectFile } from "../../src/run/project-file.ts";
import { scratch } from "../support/scratch.ts";

const read = (text) =>
  readProjectFile(scratch({ ".salt-codemod.yaml": text, "salt/a.sls": "", "pillar/b.sls": "" }));

const FULL = `version: 1
state_roots: [./salt/, .]
pillar_roots: pillar
exclude:
  - vendor/**
jinja_sls_env:
  trim_blocks: True
  lstrip_blocks: on
  block_start_string: "{%"
  line_statement_prefix:
profiles:
  - minion: 007
    grains: { osmajorrelease: 9, virtual: no }
    pillar: test/db.sls
`;

test.each([FULL, `\ufeff${FULL.trim().replaceAll("\n", "\r\n")}`])("reads every setting (%#)", (text) => {
  expect(read(text)).toMatchObject({
    stateRoots: ["salt", ""],
    pillarRoots: ["pillar"],
    exclude: ["vendor/**"],
    jinja: { sls: { trimBlocks: true, lstripBlocks: true }, templates: undefined },
    profiles: [{ minion: "007", grains: { osmajorrelease: 9, virtual: false }, pillar: "test/db.sls" }],
  });
});

test("leaves everything to discovery when it is absent or empty", () => {
  for (const { root, ...project } of [readProjectFile(scratch()), read("# nothing yet\n")])
    expect(project).toEqual({ exclude: [], entryPoints: [], profiles: [], options: [] });
});

test.each([
  ["version: 2\nnew: key", ":1: the project file is of version 2, and this salt-codemod reads version 1"],
  ["state-roots: [salt]", ":1: the project file has no setting state-roots. Did you mean state_roots?"],
  ["state_roots:\n  - salt\n  - ..", ":3: .. is not a folder inside the tree"],
  ["pillar_roots: [salt/a.sls]", ":1: salt/a.sls is not a folder inside the tree"],
  ["state_roots:\n  base: [salt]", ":1: state_roots takes text"],
  ["exclude: ['']", ":1: a glob is empty"],
  ["jinja_env:\n  variable_start_string: '[['", ":2: jinja_env changes Jinja's variable_start_string"],
  ["jinja_sls_env:\n  line_statement_prefix: '%'", ":2: jinja_sls_env changes Jinja's line_statement_prefix"],
  ["jinja_env:\n  trim_block: true", ":2: jinja_env has no setting trim_block. Did you mean trim_blocks?"],
  ["profiles: [web1]", ":1: a profile must be a mapping"],
  ["profiles:\n  - minion: a\n    grain: {}", ":3: profiles has no setting grain. Did you mean grains?"],
  [Buffer.from([0xff, 0xfe]), ": the file is not UTF-8"],
])("refuses %j with its line", (text, message) => {
  expect(() => read(text)).toThrow(`.salt-codemod.yaml${message}`);
});

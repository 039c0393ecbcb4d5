// Real Salt applies each slip that `lint-fix --unsafe` mends, before and after. The states touch only a scratch folder.
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { planRun } from "../../src/run/planner.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import transform from "../../transforms/lint-fix/index.ts";
import { python } from "../support/python.ts";
import { writeFiles } from "../support/scratch.ts";

const SLS = `
idle: test.succeed_without_changes
broken: test.fail_without_changes
onchange:
  test.succeed_with_changes:
    - onchange:
      - test: idle
on_changes:
  test.succeed_with_changes:
    - on_changes:
      - test: idle
requires:
  test.succeed_without_changes:
    - requires:
      - test: broken
config:
  file.managed:
    - name: {{ out }}/config
    - source: salt://config.jinja
    - template: jinja
    - context:
      port: 80
      mode: 600
`;

describe.each(["3006", "3008"])("on Salt %s", (release) => {
  let home = "";
  let results = {};
  const both = (read) => ["old", "new"].map((side) => read(results[side], join(home, `${side}-out`)));

  beforeAll(async () => {
    home = mkdtempSync(join(tmpdir(), "salt-codemod-"));
    const before = { "a.sls": SLS };
    const steps = [{ transform, options: { only: ["216,217,219"] } }];
    const after = treeAfter(before, await planRun({ store: memoryStore(before), steps, unsafe: true }));
    for (const [side, tree] of Object.entries({ old: before, new: after }))
      writeFiles(home, {
        "base/config.jinja": "port {{ port }}",
        [`base/${side}.sls`]: tree["a.sls"].replace("{{ out }}", join(home, `${side}-out`)),
        [`${side}-out/config`]: "",
      });
    const runs = { old: "{}", new: "{}" };
    results = python(new URL("upgrade/apply.py", import.meta.url), { home, runs }, release);
  }, 300_000);
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  test.each(["onchange", "on_changes"])("216: %s was ignored, and onchanges holds the state back", (id) => {
    expect(both((states) => "testing" in states[id].changes)).toEqual([true, false]);
  });

  test("217: requires was ignored, and require fails with its target", () => {
    expect(both(({ requires }) => requires.result)).toEqual([true, false]);
  });

  test("219: the template gets the keys either way, and mode stops applying to the file", () => {
    expect(both((_, out) => readFileSync(join(out, "config"), "utf8").trim())).toEqual([
      "port 80",
      "port 80",
    ]);
    expect(both((_, out) => (statSync(join(out, "config")).mode & 0o777) === 0o600)).toEqual([true, false]);
  });
});

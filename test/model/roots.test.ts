import { expect, test } from "vitest";
import { Roots } from "../../src/model/tree/roots.ts";
import { SaltTree } from "../../src/model/tree/tree.ts";
import { memoryStore } from "../../src/testing/memory.ts";

const config = (setting) => ({ "etc/master": `${setting}:\n  base: [/srv/x]\n` });

test.each(
  [
    ["pillar", "x/w/a.sls", {}, "x", "given", [[], ["x/"]]],
    ["pillar", "pillar/a.sls", {}, undefined, "given", [[], ["x"]]],
    ["pillar", "x/w/a.sls", { "x/top.sls": "", ...config("pillar_roots") }, "x", "master-config"],
    ["pillar", "pillar/dev/a.sls", { "pillar/base/top.sls": "" }, "pillar/dev", "environment"],
    ["pillar", "pillar/base/w/a.sls", { "pillar/base/top.sls": "" }, "pillar/base", "top-file"],
    ["pillar", "site-pillar/w/a.sls", {}, "site-pillar", "folder-name"],
    ["pillar", "x/pillar/a.sls", { "x/top.sls": "" }, undefined, undefined],
    ["state", "x/w/a.sls", { "x/w/top.sls": "" }, "x", "given", [["x"], []]],
    ["state", "pillar/a.sls", { "pillar/top.sls": "" }, undefined, "pillar"],
    ["state", "x/w/a.sls", { "x/top.sls": "", "x/w/_modules/m.py": "" }, "x", "top-file"],
    ["state", "x/w/a.sls", { "x/FORMULA": "", "top.sls": "" }, "x", "top-file"],
    ["state", "x/prod/w/a.sls", { "x/base/top.sls": "prod: {}\n" }, "x/prod", "environment"],
    ["state", "x/w/a.sls", { "x/_states/m.py": "" }, "x", "custom-modules"],
    ["state", "x/w/a.sls", { "x/b.sls": "include:\n  - w.a\n" }, "x", "references"],
    ["state", "x/w/a.sls", { "x/w/b.sls": "include:\n  - w.a\n  - a\n" }, undefined, "references"],
    ["state", "x/w/a.sls", config("file_roots"), "x", "usual-place"],
    ["state", "salt/w/a.sls", { "pillar/a.sls": "" }, "salt", "usual-place"],
    ["state", "x/w/a.sls", {}, undefined, undefined],
  ].map(([kind, path, others, root, rule, given = [[], []]]) => ({ kind, path, others, root, rule, given })),
)("the $kind root of $path is $root, by $rule", ({ kind, path, others, root, rule, given }) => {
  const verdict = new Roots(new SaltTree(memoryStore({ [path]: "", ...others })), {
    stateRoots: given[0],
    pillarRoots: given[1],
  }).verdictOn(path, kind);
  expect([verdict.root, verdict.rule?.name]).toEqual([root, rule]);
});

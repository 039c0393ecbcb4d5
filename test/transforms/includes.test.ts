import { expect, test } from "vitest";
import { includeEdits } from "../../src/refactor/includes.ts";
import { planRun } from "../../src/run/planner.ts";
import { memoryStore, treeAfter } from "../../src/testing/memory.ts";
import { defineTransform } from "../../src/transform/api.ts";
import { builtIns } from "../../transforms/index.ts";

const plan = async (name, options, files) =>
  planRun({ store: memoryStore(files), steps: [{ transform: await builtIns[name](), options }] });

const TREE = { "salt/top.sls": "base:\n  '*':\n    - web\n", "salt/ntp.sls": "ntp: test.nop\n" };

test.each([".ssl", "web.*", "web/ssl.sls", "a b", "{{ x }}", ""])(
  "%j is not the name of an SLS",
  async (sls) => {
    await expect(plan("add-include", { sls }, TREE)).rejects.toThrow("--sls takes the full name of one SLS");
  },
);

test("two spellings of one name are not a replacement", async () => {
  await expect(plan("replace-include", { from: "a/b", to: "a.b" }, TREE)).rejects.toThrow("the same name");
});

test("a name that nothing includes is reported", async () => {
  const { diagnostics } = await plan("remove-include", { sls: "ntp" }, TREE);
  expect(diagnostics.map(({ code }) => code)).toEqual(["no-match"]);
});

test.each(["web: test.nop\n", "# A header.\n\nweb: test.nop", "{% if a %}\nweb: test.nop\n{% endif %}\n"])(
  "adding an include to %j and removing it gives the same bytes, with a BOM too",
  async (text) => {
    const edited = async (name, files) => treeAfter(files, await plan(name, { sls: "ntp" }, files));
    const [clean, marked] = ["", "\ufeff"].map((mark) => ({ ...TREE, "salt/web.sls": mark + text }));
    const added = await edited("add-include", clean);
    expect(added["salt/web.sls"]).toContain("include:\n  - ntp\n");
    const markedAdded = await edited("add-include", marked);
    expect(markedAdded["salt/web.sls"]).toBe(`\ufeff${added["salt/web.sls"]}`);
    expect(await edited("remove-include", added)).toEqual(clean);
    expect(await edited("remove-include", markedAdded)).toEqual(marked);
  },
);

test("two changes that each need the key write only one", async () => {
  const transform = defineTransform({
    name: "two",
    summary: "Include two files",
    file(document, { tree, change }) {
      if (document.path !== "salt/web.sls") return;
      for (const name of ["apt", "ntp"]) change(`include ${name}`, includeEdits(tree, document, [name]));
    },
  });
  const files = { ...TREE, "salt/apt.sls": "apt: test.nop\n", "salt/web.sls": "web: test.nop\n" };
  const after = treeAfter(files, await planRun({ store: memoryStore(files), steps: [{ transform }] }));
  expect(after["salt/web.sls"]).toBe("include:\n  - apt\n  - ntp\n\nweb: test.nop\n");
});

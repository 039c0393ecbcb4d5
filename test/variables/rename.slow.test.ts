import { afterAll, expect, test } from "vitest";
import { apply } from "../patterns/support.ts";
import { startCompiler } from "../trees/compiler.ts";
import { CASES, marksIn, treeOf } from "./cases.ts";

const compiler = startCompiler({ web1: { kernel: "Linux", os: "Debian", os_family: "Debian" } });
afterAll(compiler.stop);

test.each(Object.entries(CASES))(
  "real Salt renders the same after a rename: %s",
  { timeout: 120_000 },
  async (_, files) => {
    const before = await compiler.compile(treeOf(files));
    expect(before.minions.web1.errors).toBeUndefined();
    expect(await compiler.compile(treeOf(files, "new"))).toEqual(before);
    // A name that the tree has is either refused or harmless.
    for (const to of ["w", "x", "f", "m"]) {
      const { files: after } = await apply("rename-var", treeOf(files), {
        from: "v",
        to,
        at: marksIn(files)[0],
      });
      expect(await compiler.compile(after)).toEqual(before);
    }
  },
);

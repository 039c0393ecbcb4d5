import { expect, test } from "vitest";
import { against } from "./support.ts";

test("the report names an SLS that does not compile, and keeps pillar out of the reason", async () => {
  const files = {
    "salt/top.sls": "base: {'*': [a, b]}\n",
    "salt/a.sls": "a: test.nop\n",
    "salt/b.sls": "{{ raise('no ' ~ pillar.secret) }}\ninclude: [a]\n",
    "pillar/top.sls": "base: {'*': [p]}\n",
    "pillar/p.sls": "secret: correct-horse-battery\n",
  };
  const { profiles } = await against(files, { "salt/a.sls": "c: test.nop\n" }, { derive: false });
  expect(profiles[0].notCompiled).toEqual([{ sls: "b", reason: expect.stringContaining("no ") }]);
  expect(JSON.stringify(profiles)).not.toContain("correct-horse-battery");
});

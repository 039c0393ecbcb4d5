// `stored/` has files as users kept them with a release. If one fails, mend the package and leave the file as it is.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { readTree } from "../../src/testing/fixture.ts";
import { tree } from "../cli/support.ts";

const stored = (path) => fileURLToPath(new URL(`stored/${path}`, import.meta.url));

test("a recipe runs under a project file, and can be taken back", () => {
  const files = {
    ...readTree(stored("fleet")),
    ".salt-codemod.yaml": readTree(stored(""))["project-file.yaml"],
  };
  const { run, read, root } = tree(files);
  expect(run(["apply", stored("harden.yaml")]).status).toBe(0);
  expect(read("salt/ca/map.jinja")).toContain("timeout=5");
  expect(read("salt/web/ssl.sls")).toMatch(/backup: True.*openssl x509/s);
  expect([run(["undo"]).status, readTree(root)]).toEqual([0, files]);
});

test.each(["file-owners.ts", "home-owners.ts", "private-keys.js"])("%s passes its fixtures", (name) => {
  expect(tree().run(["test", stored(`transforms/${name}`)])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^ok /),
  });
});

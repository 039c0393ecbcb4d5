import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BIN, tree } from "../cli/support.ts";

const page = readFileSync("docs/cookbook.md", "utf8");
const recipes = [...page.matchAll(/^## (.*)\n\n```sh\nsalt-codemod (.*)\n```\n\n```diff\n([^`]*)```/gm)].map(
  (match) => match.slice(1),
);

test("each heading of the cookbook has a command and a patch", () => {
  expect(recipes).toHaveLength(page.match(/^## /gm).length);
});

test.each(recipes)("%s", (_, command, patch) => {
  const without = (sign) => patch.replace(new RegExp(`^[${sign}].*\n`, "gm"), "").replace(/^./gm, "");
  const { root, env, read } = tree({
    "salt/top.sls": "base:\n  '*': [web]\n",
    "salt/web/init.sls": without("+"),
  });
  const { status, stderr } = spawnSync("sh", ["-c", `"$NODE" "$BIN" ${command}`], {
    cwd: root,
    env: { ...env, NODE: process.execPath, BIN },
    encoding: "utf8",
  });
  expect({ status, text: read("salt/web/init.sls") }, stderr).toEqual({ status: 0, text: without("-") });
});

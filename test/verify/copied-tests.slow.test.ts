import { expect, test } from "vitest";
import { against, lines } from "./support.ts";

const TEST = "salt['cmd.run']('uname') == 'Plan9'";
const guarded = (...ids) => `{% if ${TEST} %}\n${ids.map((id) => `${id}: test.nop\n`).join("")}{% endif %}\n`;
const TOP = { "salt/top.sls": "base: {'*': [a]}\n" };

/** What Salt finds wrong when `a` is applied, other than that a state is in another SLS or place. */
const losses = (report) =>
  report.profiles
    .flatMap(({ differences }) => differences)
    .filter(({ kind, applying }) => ["added", "removed"].includes(kind) && applying.includes("a"));

const moving = (stays, moved, options) =>
  against(
    { ...TOP, "salt/a.sls": `own: test.nop\n${guarded(...stays, "x")}` },
    {
      "salt/a.sls": `include: [b]\nown: test.nop\n${stays.length > 0 ? guarded(...stays) : ""}`,
      "salt/b.sls": guarded(moved),
    },
    options,
  );

test.each([[[]], [["y"]]])("a test that is assumed holds in its copy too, where %j stay", async (stays) => {
  const report = await moving(stays, "x");
  expect(losses(report)).toEqual([]);
  expect(report.notVerified).toEqual([]);
});

test.each(["salt/a.sls", "salt/b.sls"])("so does one that a profile assumes for %s", async (path) => {
  const options = { profiles: [{ assume: { [path]: { [TEST]: true } } }], derive: false };
  expect(losses(await moving([], "x", options))).toEqual([]);
  expect(lines(await moving([], "other", options))).toContain("!removed x");
});

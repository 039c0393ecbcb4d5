import { expect, test } from "vitest";
import { run, state } from "../transform/support.ts";

test.each([
  ['{% include "x/a.inc" ignore missing %}', ["x/a.inc"]],
  ['{%- from tplroot ~ "/a.inc" import m with context -%}', ["x/a.inc"]],
  ['{% import "%s/a.inc" % root as m %}', ["x/a.inc"]],
  ['{% include "x/a.inc" | replace("%", "b.inc") %}', ["x/a.inc"]],
  ['{% include ["x/a.inc", "x/b.inc"] %}', ["x/a.inc", "x/b.inc"]],
  ['{% include pillar.get("os", "x/a.inc") %}', ["x/a.inc"]],
  ['{% from grains["os"] ~ "/a.inc" import m %}', ["x/a.inc"]],
  ['{% import_yaml "x/a.inc" as data %}', []],
])("%s makes states of %j", async (tag, templates) => {
  const others = Object.fromEntries(["x/a.inc", "x/b.inc", "x/os"].map((path) => [path, state("a")]));
  expect((await run({ "a.sls": `${tag}\n`, ...others })).changed).toEqual(templates);
});

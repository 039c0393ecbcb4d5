import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { memoized } from "../../src/base/maps.ts";
import { readTree } from "../../src/testing/fixture.ts";
import { BIN, tree } from "../cli/support.ts";

const TRANSCRIPT = /^<!-- run in (\S+) -->\n```console\n(.*?)^```$/gms;
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;

/** A line of three dots stands for any lines. */
const patternOf = (shown) =>
  new RegExp(
    `^${shown
      .replace(TIME, "")
      .replace(/[^\w\s]/g, "\\$&")
      .replace(/^(?:\\\.){3}\n/gm, "(?:.*\n)*")}$`,
  );

const pages = glob
  .sync(["README.md", "docs/*.md"])
  .filter((page) => readFileSync(page, "utf8").includes("<!-- run in"));

test.each(pages)("the commands in %s print what it shows", (page) => {
  const copyOf = memoized((example) => tree(readTree(example)));
  for (const [, example, transcript] of readFileSync(page, "utf8").matchAll(TRANSCRIPT)) {
    const { root, env } = copyOf(example);
    for (const [, command, shown] of transcript.matchAll(/^\$ salt-codemod (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const { stdout } = spawnSync("sh", ["-c", `"$NODE" "$BIN" ${command} 2>&1`], {
        cwd: root,
        env: { ...env, NODE: process.execPath, BIN },
        encoding: "utf8",
      });
      const printed = stdout
        .replaceAll(root, `/srv/${basename(example)}`)
        .replace(TIME, "")
        .replace(/ +$/gm, "");
      expect(printed, command).toMatch(patternOf(shown));
    }
  }
});

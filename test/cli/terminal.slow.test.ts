import { once } from "node:events";
import { expect, test } from "vitest";
import { saltBin } from "../support/python.ts";
import { writeFiles } from "../support/scratch.ts";
import { ADD, BIN, edited, state, tree } from "./support.ts";

const PTY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])) % 256)";
const PROMPT = "[y,n,a,q,?]?";
const IDS = ["a", "b", "c"];

const three = () => tree(Object.fromEntries(IDS.map((id) => [`${id}.sls`, state(id)])));

/** Runs the command in a pseudo-terminal, and types one answer at each prompt. A function gives its answer. */
async function onTerminal({ start, env }, args, answers = [], more = {}) {
  const command = ["-c", PTY, process.execPath, BIN, ...args];
  const { child, closed } = start(`${saltBin()}/python`, command, { env: { ...env, ...more } });
  let screen = "";
  child.stdout.on("data", (data) => {
    screen += data;
  });
  for (const [index, answer] of answers.entries()) {
    while (screen.split(PROMPT).length <= index + 1) {
      await Promise.race([once(child.stdout, "data"), closed]);
      expect(child.exitCode, screen).toBeNull();
    }
    child.stdin.write(typeof answer === "function" ? answer() : answer);
  }
  const [status] = await closed;
  return { status, screen };
}

test.each([
  [["y\n", "n\n", "yes\n"], "ac", 0],
  [["n\n", "a\n"], "bc", 0],
  [["y\n", "q\n"], "a", 0],
  [["?\n", "\n", "y\nn\ny\n"], "ac", 0],
  [["y\n", "\x04"], "", 2],
  [["y\n", "\x03"], "", 254],
])("the answers %j change %j", async (answers, changed, expected) => {
  const fleet = three();
  const { status, screen } = await onTerminal(fleet, [...ADD, "-i"], answers);
  expect(status, screen).toBe(expected);
  expect(screen).toContain("(1/3) Make this change");
  expect(screen.includes("n - leave it")).toBe(answers[0] === "?\n");
  for (const id of IDS) expect(fleet.read(`${id}.sls`)).toBe(changed.includes(id) ? edited(id) : state(id));
});

test.each(["y", "n"])("a change and those it needs stand or fall together on %s", async (answer) => {
  const fleet = tree({
    "salt/top.sls": "base:\n  '*': [ssl]\n",
    "salt/ssl.sls": "/etc/a.crt:\n  x509.certificate_managed:\n    - ca_server: ca\n",
    "etc/master": "peer:\n  .*:\n    - x509.sign_remote_certificate\n",
  });
  const { screen } = await onTerminal(fleet, ["apply", "cert-ca-gate", "-i"], [`${answer}\n`]);
  expect(screen).toContain("brings along:");
  expect(fleet.read("salt/ssl.sls").includes("onlyif")).toBe(answer === "y");
  expect(fleet.read("etc/master").includes("test.ping")).toBe(answer === "y");
});

test("during a review a second run is kept out, and a file edited meanwhile stops the write", async () => {
  const fleet = three();
  const meddle = () => {
    expect(fleet.run(ADD)).toMatchObject({ status: 2, stderr: expect.stringContaining("another run") });
    writeFiles(fleet.root, { "a.sls": "# mine\n" });
    return "a\n";
  };
  const { status, screen } = await onTerminal(fleet, [...ADD, "-i"], ["y\n", meddle]);
  expect(status).toBe(2);
  expect(screen).toContain("a.sls changed on disk");
  expect([fleet.read("a.sls"), fleet.read("b.sls")]).toEqual(["# mine\n", state("b")]);
});

test("so does an edit to a file that was only read", async () => {
  const fleet = tree({ "a.sls": state("a"), "b.sls": "b: test.nop\n" });
  const meddle = () => {
    writeFiles(fleet.root, { "b.sls": state("b") });
    return "y\n";
  };
  const { status, screen } = await onTerminal(fleet, [...ADD, "-i"], [meddle]);
  expect([status, fleet.read("a.sls")]).toEqual([2, state("a")]);
  expect(screen).toContain("b.sls changed on disk");
});

test("a dry run is coloured unless NO_COLOR is set, and shows a file's escapes as text", async () => {
  const fleet = tree({ "a\x1b[2J.sls": `{# \x1b[2J #}${state("a")}` });
  const { screen } = await onTerminal(fleet, [...ADD, "-n"]);
  expect(screen).toContain("\x1b[32m+    - backup: minion\x1b[0m");
  expect(screen).toContain("{# \\x1b[2J #}");
  expect(screen).not.toContain("\x1b[2J");
  expect((await onTerminal(fleet, [...ADD, "-n"], [], { NO_COLOR: "1" })).screen).not.toContain("\x1b[32m");
});

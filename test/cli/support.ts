import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { scratch } from "../support/scratch.ts";

export const BIN = fileURLToPath(new URL("../../bin/salt-codemod.js", import.meta.url));
export const ADD = ["apply", "add-arg", "--function", "file.managed", "--arg", "backup", "--value", "minion"];

export const state = (id) => `${id}:\n  file.managed:\n    - name: /etc/${id}\n`;
export const edited = (id) => `${state(id)}    - backup: minion\n`;

/** A tree, and ways to run the built command in it with a state folder of its own. */
export function tree(files = { "salt/a.sls": state("a"), "salt/b.sls": state("b") }) {
  const root = scratch(files);
  const home = scratch({ ".gitconfig": "[user]\nname = Test\nemail = test@example.org\n" });
  const env = { PATH: process.env.PATH, HOME: home, XDG_STATE_HOME: home, TERM: "xterm" };
  const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8" });
  return {
    root,
    env,
    git,
    journals: join(home, "salt-codemod"),
    read: (path) => readFileSync(join(root, path), "utf8"),
    run: (args, folder = ".") =>
      spawnSync(process.execPath, [BIN, ...args], { cwd: join(root, folder), env, encoding: "utf8" }),
    start(command, args, more = {}) {
      const child = spawn(command, args, { cwd: root, env, ...more });
      onTestFinished(() => void child.kill("SIGKILL"));
      return { child, closed: once(child, "close") };
    },
    initGit() {
      git("init", "-q");
      git("add", "-A");
      git("commit", "-qm", "Start");
    },
  };
}

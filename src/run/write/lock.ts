import fs from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { within } from "../disk/root.ts";
import { codeOf, messageOf, WriteError } from "./error.ts";
import { stateFolder, treeKey } from "./state.ts";

const ATTEMPTS = 4;

/**
 * Runs `work` as the only writer in a tree. Each run first leaves a claim in its own name, then looks for
 * rivals: of two that start together at least one sees the other, and clearing a dead claim harms no one.
 */
export async function withLock<T>(root: string, work: () => Promise<T>): Promise<T> {
  const claim = await acquire(root).catch((error: unknown) => {
    if (error instanceof WriteError) throw error;
    throw new WriteError(
      `cannot keep a journal in ${stateFolder()} (${messageOf(error)}): set XDG_STATE_HOME to a folder that you can write to`,
    );
  });
  try {
    return await work();
  } finally {
    // A claim that stays behind dies with this process, and must not hide how the work went.
    await fs.unlink(claim).catch(() => {});
  }
}

async function acquire(root: string): Promise<string> {
  const folder = await privateFolder(root);
  const key = treeKey(root);
  const mine = `${key}.${process.pid}.${await startOf(process.pid)}.lock`;
  for (let attempt = 1; ; attempt++) {
    const rival = await contend(folder, key, mine);
    if (!rival) return join(folder, mine);
    if (attempt === ATTEMPTS) {
      throw new WriteError(
        `another run (process ${rival.split(".")[1]}) is working in ${root}: try again when it ends. Its lock is ${join(folder, rival)}`,
      );
    }
    await setTimeout(Math.random() * 50);
  }
}

/** Gives the name of a live rival's claim, or nothing if the lock is ours. */
async function contend(folder: string, key: string, mine: string): Promise<string | undefined> {
  try {
    await fs.writeFile(join(folder, mine), "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) === "EEXIST") return mine;
    throw error;
  }
  let won = false;
  try {
    for (const name of await fs.readdir(folder)) {
      const [tree, pid, start, suffix] = name.split(".");
      if (suffix !== "lock" || name === mine) continue;
      if (!exists(Number(pid)) || (await startOf(Number(pid))) !== start) {
        await fs.rm(join(folder, name), { force: true });
      } else if (tree === key) return name;
    }
    won = true;
    return undefined;
  } finally {
    if (!won) await fs.unlink(join(folder, mine));
  }
}

async function privateFolder(root: string): Promise<string> {
  const folder = stateFolder();
  // A home folder holds the state folder by default, and is no place that Salt serves.
  if (within(root, folder) !== undefined && root !== homedir()) {
    throw new WriteError(
      `the journal would be kept in ${folder}, inside the tree, where Salt could serve it: set XDG_STATE_HOME to a folder outside ${root}`,
    );
  }
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  await fs.chmod(folder, 0o700);
  return folder;
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Tells a process from a later one with its number, and from its own zombie, where `/proc` can. */
async function startOf(pid: number): Promise<string> {
  const stat = await fs.readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" ? "ended" : (fields[19] ?? "0");
}

import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Where locks and journals live. The XDG specification has a relative `XDG_STATE_HOME` ignored. */
export function stateFolder(): string {
  const home = process.env.XDG_STATE_HOME ?? "";
  return join(isAbsolute(home) ? home : join(homedir(), ".local", "state"), "salt-codemod");
}

export function sha256(data: string | Buffer): string {
  return createHash("sha256").update(data).digest("hex");
}

/** What the names of a tree's locks and journals start with. */
export function treeKey(root: string): string {
  return sha256(root).slice(0, 32);
}

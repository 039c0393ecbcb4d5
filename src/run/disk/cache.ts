// Files that spare a later run some work. Losing one costs only time, so no fault of theirs stops a run.
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

const VERSION = 1;
const MOST_BYTES = 256 * 2 ** 20;
/** Those of the cache, and those that a run which was killed left half written. */
const OWN_FILE = /^[0-9a-f]{64}(?:\.[0-9a-f-]{36})?$/;

const sha256 = (...parts: readonly (string | Buffer)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

/** Absent for a user who has no home. The XDG specification has a relative `XDG_CACHE_HOME` ignored. */
export function cacheFolder(): string | undefined {
  const given = process.env.XDG_CACHE_HOME ?? "";
  if (isAbsolute(given)) return join(given, "salt-codemod");
  const home = unlessRefused(homedir) ?? "";
  return isAbsolute(home) ? join(home, ".cache", "salt-codemod") : undefined;
}

/** One file of the cache. Its first line is a digest of the rest and of all that this holds for. */
export class CacheFile {
  readonly #folder: string;
  readonly #file: string;
  readonly #holdsFor: string;

  /** What is saved under a `name` takes the place of the last, and is loaded only for the same `holdsFor`. */
  constructor(folder: string, name: string, holdsFor: string) {
    this.#folder = folder;
    this.#file = join(folder, sha256(name));
    this.#holdsFor = holdsFor;
  }

  #headerOf(body: Buffer): string {
    return `salt-codemod cache ${VERSION} ${sha256(this.#holdsFor, body)}\n`;
  }

  /** Absent if there is none, or it is damaged, or for something else. */
  load(): Buffer | undefined {
    return unlessRefused(() => {
      if (!isTrusted(this.#folder) || !isTrusted(this.#file) || !fs.statSync(this.#file).isFile())
        return undefined;
      const bytes = fs.readFileSync(this.#file);
      const start = bytes.indexOf("\n") + 1;
      const body = bytes.subarray(start);
      if (bytes.toString("latin1", 0, start) !== this.#headerOf(body)) return undefined;
      unlessRefused(() => fs.utimesSync(this.#file, new Date(), new Date()));
      return body;
    });
  }

  /** Another run sees the old file or the new one, and never part of either. */
  save(body: Buffer, mostBytes = MOST_BYTES): void {
    const staging = `${this.#file}.${randomUUID()}`;
    unlessRefused(() => {
      fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      if (!isTrusted(this.#folder)) return;
      fs.writeFileSync(staging, Buffer.concat([Buffer.from(this.#headerOf(body)), body]), {
        mode: 0o600,
        flag: "wx",
      });
      fs.renameSync(staging, this.#file);
      prune(this.#folder, mostBytes);
    });
    unlessRefused(() => fs.rmSync(staging, { force: true }));
  }
}

/** Whether no other user could have written to it. */
function isTrusted(path: string): boolean {
  const { uid, mode } = fs.statSync(path);
  return uid === process.geteuid?.() && (mode & 0o022) === 0;
}

/** Keeps the files that were used last, as many as fit. */
function prune(folder: string, mostBytes: number): void {
  const files = fs
    .readdirSync(folder)
    .filter((name) => OWN_FILE.test(name))
    .flatMap((name) => {
      const stats = fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
      return stats?.isFile() ? { name, size: stats.size, used: stats.mtimeMs } : [];
    });
  let room = mostBytes;
  for (const { name, size } of files.sort((a, b) => b.used - a.used)) {
    if (size <= room) room -= size;
    else fs.rmSync(join(folder, name), { force: true });
  }
}

/** What `act` gives, or nothing if the system refuses it. */
function unlessRefused<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
    return undefined;
  }
}

import { constants } from "node:os";
import { visibleLines } from "../report/words.ts";
import { codeOf, messageOf, WriteError } from "../run/write/error.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { paintFor, tell } from "./terminal.ts";

export const EXIT = { done: 0, changes: 1, failed: 2, refused: 3, unreported: 4 } as const;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

class Interruption extends Error {
  readonly exitCode: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`stopped by ${signal}`);
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** While `work` runs, Ctrl-C and its kin do not end the process: they abort the signal that it is given. */
export async function holdingSignals<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (signal: (typeof SIGNALS)[number]): void => controller.abort(new Interruption(signal));
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}

export function interruptionIn(error: unknown): Interruption | undefined {
  return error instanceof Error && error.cause instanceof Interruption ? error.cause : undefined;
}

/** Prints an error, and gives the exit code for it. */
export function reportFailure(error: unknown): number {
  const expected =
    error instanceof UsageError || error instanceof WriteError || /^E[A-Z]+$/.test(codeOf(error) ?? "");
  const message = expected
    ? messageOf(error)
    : `${messageOf(error)}\nThis is a fault in salt-codemod. Please report it, with what SALT_CODEMOD_DEBUG=1 prints.`;
  tell(`${paintFor(process.stderr)("red", "error:")} ${visibleLines(message)}\n`);
  if (process.env.SALT_CODEMOD_DEBUG) console.error(error);
  return interruptionIn(error)?.exitCode ?? EXIT.failed;
}

let isWritten = false;

export function noteWritten(): void {
  isWritten = true;
}

/** As `reportFailure`, for an error that ends the command. Once files are written, the code must not deny it. */
export function reportFinalFailure(error: unknown): number {
  const code = reportFailure(error);
  if (!isWritten || code !== EXIT.failed) return code;
  tell("The changes are written, but their report is lost. `salt-codemod undo` takes them back.\n");
  return EXIT.unreported;
}

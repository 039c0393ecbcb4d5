import { createContext, Script } from "node:vm";
import { once } from "../base/maps.ts";
import { UsageError } from "../transform/diagnostic.ts";

const MOST_SECONDS = 3;

const runner = once(() => ({ script: new Script("work()"), context: createContext({}) }));

/** `flag` names it in errors. */
export function parseRegex(source: string, flags: string, flag: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    const reason = (error as Error).message.replace(/^.*: /s, "").toLowerCase();
    throw new UsageError(`${flag} is not a regular expression (${reason}): ${source}`);
  }
}

/** Runs a user's regular expression, and stops it if it runs away. Each call starts a timer, so `work` should do many searches. */
export function withTimeLimit<T>(regex: RegExp, where: string, work: () => T): T {
  const { script, context } = runner();
  context.work = work;
  try {
    return script.runInContext(context, { timeout: MOST_SECONDS * 1000 }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new UsageError(
      `the regular expression ${regex.source} was stopped after ${MOST_SECONDS} seconds on ${where}, and nothing was written. Avoid a repeat inside a repeat, as in (a+)+`,
    );
  }
}

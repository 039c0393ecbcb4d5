// A user's transform is run with no type check, so a wrong argument fails somewhere inside this package.
import reference from "../../../docs/api.md?raw";

/** Enough to reach the user's file from wherever an argument is first used. */
const FRAMES = 100;

/** Runs a hook of the transform in `file`. A `TypeError` gets the line that it came from, and says what was called there. */
export function blamingCaller<T>(file: string, shown: string, hook: () => T): T {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES;
  try {
    return hook();
  } catch (error) {
    throw error instanceof TypeError ? explained(error, file, shown) : error;
  } finally {
    Error.stackTraceLimit = limit;
  }
}

function explained(error: TypeError, file: string, shown: string): TypeError {
  const frames = error.stack?.match(/^ +at .*/gm) ?? [];
  const own = frames.findIndex((frame) => frame.includes(`${file}:`));
  const line = frames[own]?.split(`${file}:`)[1]?.match(/^\d+/)?.[0];
  if (line === undefined) return error;
  const called = /(\w+)(?: \[as \w+\])? \(/.exec(frames[own - 1] ?? "")?.[1];
  const signatures = new Set(
    called ? reference.match(new RegExp(`\`(?:\\w+\\.)?${called}\\([^\`)]+\\)\``, "g")) : [],
  );
  const reason =
    signatures.size === 0 || error.message.startsWith(`${called}()`)
      ? error.message
      : `${called}() cannot take one of these arguments. Call it as ${[...signatures].join(" or ")}, with the types that the API's declarations give`;
  return new TypeError(`${shown}:${line}: ${reason}`, { cause: error });
}

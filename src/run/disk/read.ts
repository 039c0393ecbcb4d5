import { readFileSync, statSync } from "node:fs";
import { SourceError } from "../../jinja/source.ts";

const MAX_MEGABYTES = 16;
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** A file's text, with its byte-order mark. Throws a `SourceError` if it cannot be had. */
export function readText(file: string): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(file).size <= MAX_MEGABYTES * 2 ** 20) bytes = readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new SourceError(
      `the file cannot be read (${code}): check its name and permissions`,
      0,
      "unreadable",
    );
  }
  if (!bytes) {
    const message = `the file is over the limit of ${MAX_MEGABYTES} MB: split it, or edit it by hand`;
    throw new SourceError(message, 0, "too-large");
  }
  try {
    return utf8.decode(bytes);
  } catch {
    throw new SourceError("the file is not UTF-8, which Salt requires: save it as UTF-8", 0, "not-utf8");
  }
}

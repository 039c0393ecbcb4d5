import { closeSync, openSync, readSync } from "node:fs";
import { SourceError } from "../../jinja/source.ts";
import { hasUndecodableName } from "./list.ts";

const MAX_MEGABYTES = 16;
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** One buffer serves every read. It holds a byte more than the limit, so no file needs a `stat`. */
const buffer = Buffer.allocUnsafeSlow(MAX_MEGABYTES * 2 ** 20 + 1);

function readUpToLimit(file: string): Buffer {
  const descriptor = openSync(file, "r");
  try {
    let length = 0;
    for (let count = 1; count > 0 && length < buffer.length; length += count) {
      count = readSync(descriptor, buffer, length, buffer.length - length, null);
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** A file's text, with its byte-order mark. Throws a `SourceError` if it cannot be had. */
export function readText(file: string): string {
  let bytes: Buffer;
  try {
    bytes = readUpToLimit(file);
  } catch (error) {
    if (hasUndecodableName(file))
      throw new SourceError("the file's name is not UTF-8: rename it", 0, "unreadable");
    const { code } = error as NodeJS.ErrnoException;
    throw new SourceError(
      `the file cannot be read (${code}): check its name and permissions`,
      0,
      "unreadable",
    );
  }
  if (bytes.length === buffer.length) {
    const message = `the file is over the limit of ${MAX_MEGABYTES} MB: split it, or edit it by hand`;
    throw new SourceError(message, 0, "too-large");
  }
  try {
    return utf8.decode(bytes);
  } catch {
    throw new SourceError("the file is not UTF-8, which Salt requires: save it as UTF-8", 0, "not-utf8");
  }
}

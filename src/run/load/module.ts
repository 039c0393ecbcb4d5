import { basename, extname } from "node:path";
import { createJiti } from "jiti";
import { UsageError } from "../../transform/diagnostic.ts";
import * as api from "../../transform/index.ts";
import type { JscodeshiftFunction } from "../../transform/jscodeshift/adapter.ts";
import type { Transform } from "../../transform/transform.ts";
import { readText } from "../disk/read.ts";
import { messageOf } from "../write/error.ts";
import { checkedTransform } from "./shape.ts";

/** Runs a user's TypeScript or JavaScript file, and gives the transform that it exports. */
export async function loadTransformFile(file: string, shown: string): Promise<Transform> {
  const { default: main, ...named } = await exportsOf(file, shown);
  if (typeof main !== "function") return checkedTransform(main, file, shown);
  const { fromJscodeshift } = await import("../../transform/jscodeshift/adapter.ts");
  const name = basename(file, extname(file));
  const settings = { name, summary: `Apply ${name}`, ...named };
  return checkedTransform(fromJscodeshift(main as JscodeshiftFunction, settings), file, shown);
}

async function exportsOf(file: string, shown: string): Promise<Record<string, unknown>> {
  const jiti = createJiti(file, {
    // The running copy of the API, whatever is or is not installed beside the file.
    virtualModules: { "salt-codemod/transform": api },
    fsCache: false,
    moduleCache: false,
    interopDefault: false,
  });
  try {
    const options = { filename: file, async: true, forceTranspile: true };
    const exported = Object(await jiti.evalModule(readText(file), options));
    // CommonJS gives the transform itself, with any other exports as its properties.
    return exported.__esModule ? { ...exported } : { ...exported, default: exported };
  } catch (error) {
    // Below its first line, a message from jiti holds only paths.
    const [reason = ""] = messageOf(error).split("\n");
    const line =
      (error instanceof Error && error.stack?.split(`${file}:`)[1]?.match(/^\d+/)?.[0]) || undefined;
    const place = line === undefined ? shown : `${shown}:${line}`;
    throw new UsageError(`${place}: the transform could not be loaded: ${reason.trim()}`, { cause: error });
  }
}

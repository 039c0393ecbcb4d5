import { posix } from "node:path";
import type { Scalar } from "../document/node.ts";
import type { Expression } from "../jinja/ast.ts";
import { walkExpression } from "../jinja/walk.ts";
import type { StateCall } from "./call.ts";
import type { Pattern } from "./intent.ts";

/** A file, or a folder, that a call gets from the file server. */
export interface Fetch {
  readonly name: Pattern;
  readonly isFolder: boolean;
  readonly isJinja: boolean;
}

const SOURCE_ARGUMENTS = ["source", "sources", "names"];
const OWN_FOLDER = new Set(["slspath", "tpldir"]);

/** None where the call does not show whether they are rendered. */
export function fetchesOf(call: StateCall): Fetch[] {
  const names = sourcesOf(call).flatMap(namesIn);
  const isJinja = names.length > 0 ? rendersWithJinja(call) : undefined;
  const isFolder = call.function === "file.recurse";
  return isJinja === undefined ? [] : names.map((name) => ({ name, isFolder, isJinja }));
}

/** Absent where the call does not show it. */
function rendersWithJinja(call: StateCall): boolean | undefined {
  const languages = call.args("template").flatMap(({ node }) => node.scalars);
  if (languages.some(({ text }) => /\bjinja\b/.test(text))) return true;
  // These render with Jinja unless they are told otherwise.
  if (languages.length === 0 && /^file\.(?:append|prepend|blockreplace)$/.test(call.function)) return true;
  const isHidden = call.inExtend || call.has("use") || call.node.holes.length > 0;
  return isHidden || languages.some(({ literal }) => literal === undefined) ? undefined : false;
}

function sourcesOf(call: StateCall): Scalar[] {
  const given = SOURCE_ARGUMENTS.flatMap((name) => call.args(name))
    .flatMap(({ node }) => node.descendants())
    .flatMap(({ key, scalars }) => (key?.text.startsWith("salt://") ? [key] : scalars));
  if (call.module !== "cmd" || call.has("source")) return given;
  const names = call.args("name").flatMap(({ node }) => node.scalars);
  return call.function.endsWith("script") ? [...names, ...call.idNodes.flatMap(({ key }) => key ?? [])] : [];
}

/** The paths that a source names, each as its literal parts. */
function namesIn(scalar: Scalar): string[][] {
  const { expression, parts = [] } = scalar;
  if (expression) return stringsIn(expression).map((text) => ["", text.replace(/^(?:salt:)?\/*/, "/")]);
  if (!scalar.text.startsWith("salt://")) return [];
  const marked = parts.map((part) => {
    if (typeof part === "string") return part;
    return part.type === "Name" && OWN_FOLDER.has(part.name) ? posix.dirname(scalar.path) : "\0";
  });
  const path = marked.join("").replace(/^salt:\/+(?:\.\/)?|\/*(?:\?.*)?$/gs, "");
  return [path.split("\0")];
}

/** The strings that could name a file, as in `files_switch(['a.conf'])` or `'salt://' ~ root ~ '/a.conf'`. */
function stringsIn(expression: Expression): string[] {
  const strings: string[] = [];
  walkExpression(expression, (part, parent) => {
    if (part.type !== "Literal" || typeof part.value !== "string") return;
    if (parent?.type === "List" || part.value.includes("/")) strings.push(part.value);
  });
  return strings.filter((text) => !text.endsWith("/"));
}

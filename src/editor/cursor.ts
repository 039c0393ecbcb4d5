// What is being typed. The line is not YAML or Jinja yet, so this goes by its text and by indentation.
import { isRequisiteKeyword } from "../salt/requisites.ts";

export type Wanted =
  | { readonly kind: "state-function" | "module-function" | "sls" | "file" }
  | { readonly kind: "argument"; readonly function: string }
  /** The `managed` of `- managed` under `file:`. */
  | { readonly kind: "short-function"; readonly module: string }
  /** Without a module, it is to be typed too. */
  | { readonly kind: "target"; readonly module: string | undefined }
  | { readonly kind: "key"; readonly parents: readonly string[]; readonly isAttribute?: boolean };

export interface Cursor {
  readonly wanted: Wanted;
  /** Where the text starts that a completion takes the place of. */
  readonly start: number;
}

const KEY_PATH =
  /(?:(?:pillar|config)\.(?:get|fetch|item)(?:['"]\])?\(\s*['"]|_pillar:\s+['"]?|\bI@)([^'"\s]*)$/;
/** The default of a `get`, which may hold one level of brackets. */
const DEFAULT = /(?<=\(\s*['"][^'"]*['"])\s*,(?:[^()]|\([^()]*\))*(?=\))/g;
const KEY_CHAIN =
  /(?<![\w.'"])pillar((?:\.get\(\s*['"][^'"]*['"]\)|\.\w+|\[['"][^'"]*['"]\])*?)(?:\.get\(\s*['"]|\.|\[['"])([\w-]*)$/;
const CHAIN_PART = /(?<=\.get\(\s*['"]|\[['"])[^'"]*|(?<=\.)(?!get\()\w+/g;
const GET_BY_PATH = /salt(?:\[['"]pillar\.get['"]\]|\.pillar\.get)\(\s*['"]([^'"]*)['"]\)/g;

/** A line with no defaults in its look-ups, and with `salt['pillar.get']('a:b')` as `pillar['a']['b']`. */
const withPlainChains = (line: string): string =>
  line
    .replace(DEFAULT, "")
    .replace(GET_BY_PATH, (_, path: string) => `pillar['${path.replaceAll(":", "']['")}']`);

/** The keys that a line is under, nearest first. */
function keysAbove(lines: readonly string[], own: string): string[] {
  const keys: string[] = [];
  // A list may stand at the indentation of its key.
  const depthOf = (line: string): number => line.search(/\S|$/) + (/^\s*-/.test(line) ? 0.5 : 0);
  let depth = depthOf(own);
  for (const line of lines.toReversed()) {
    if (/^\s*(?:#|\{[%#]|$)/.test(line) || depthOf(line) >= depth) continue;
    depth = depthOf(line);
    keys.push(/^\s*(?:- +)?(.*?):(?:\s|$)/.exec(line)?.[1] ?? "");
    if (depth === 0) break;
  }
  return keys;
}

export function cursorAt(source: string, offset: number, isTop: boolean): Cursor | undefined {
  const lines = source.slice(0, offset).split(/\r?\n/);
  const line = lines.pop() ?? "";
  const after = (typed: string | undefined, wanted: Wanted): Cursor => ({
    wanted,
    start: offset - (typed?.length ?? 0),
  });

  const path = KEY_PATH.exec(line)?.[1]?.split(":");
  if (path) return after(path.pop(), { kind: "key", parents: path });
  const chain = KEY_CHAIN.exec(withPlainChains(line));
  if (chain)
    return after(chain[2], {
      kind: "key",
      parents: chain[1]?.match(CHAIN_PART) ?? [],
      isAttribute: /\.[\w-]*$/.test(line),
    });
  const file = /(?:salt:\/\/|\{%[-+]?\s*(?:from|import\w*|include|extends)\s+['"])([^'"\s]*)$/.exec(line);
  if (file) return after(file[1], { kind: "file" });
  const called = /\bsalt(?:\[['"]|\.)([\w.]*)$/.exec(line);
  if (called && /\{[{%]/.test(line)) return after(called[1], { kind: "module-function" });

  const included = /^include: *\[(?:[^\]]*,)? *['"]?([\w./-]*)$/.exec(line);
  if (included) return after(included[1], { kind: "sls" });

  const keys = keysAbove(lines, line);
  const [parent = ""] = keys;
  const item = /^\s*- +(?:(\w+): +)?([^\s:]*)$/.exec(line);
  if (!item) {
    const typed = /^ +([\w.]*)$/.exec(line)?.[1];
    const isUnderId = keys.length === (keys.at(-1) === "extend" ? 2 : 1) && !/^(?:in|ex)clude$/.test(parent);
    return typed !== undefined && isUnderId && !isTop ? after(typed, { kind: "state-function" }) : undefined;
  }
  const [, key, typed] = item;
  if (key === "sls" || (!key && (isTop ? keys.length === 2 : parent === "include")))
    return after(typed, { kind: "sls" });
  if (isRequisiteKeyword(parent)) return after(typed, { kind: "target", module: key });
  if (key || isTop) return undefined;
  if (/^\w+\.\w+$/.test(parent)) return after(typed, { kind: "argument", function: parent });
  if (!/^\w+$/.test(parent) || keys.length !== (keys.at(-1) === "extend" ? 3 : 2)) return undefined;
  const short = functionBeside(lines, line, source.slice(offset).split(/\r?\n/).slice(1));
  return after(
    typed,
    short ? { kind: "argument", function: `${parent}.${short}` } : { kind: "short-function", module: parent },
  );
}

/** The item that is a bare word, in the list that a line belongs to. */
function functionBeside(above: readonly string[], own: string, below: readonly string[]): string | undefined {
  const column = own.indexOf("-");
  const isOutside = (line: string): boolean => /^\s*[\w/"']/.test(line) && line.search(/\S/) <= column;
  const end = below.findIndex(isOutside);
  return [...above.slice(above.findLastIndex(isOutside) + 1), ...(end < 0 ? below : below.slice(0, end))]
    .map((line) => (line.indexOf("-") === column ? /^ *- +(\w+)\s*(?:#.*)?$/.exec(line)?.[1] : undefined))
    .find(Boolean);
}

import type { YamlTemplate } from "../document/template.ts";

/** How far a file indents each kind of nesting. The first instance of each in the file decides. */
export interface Style {
  /** Entries under a key. */
  readonly mapping: number;
  /** Dashes under a key. */
  readonly list: number;
  /** Dashes under a key that itself follows a dash, counted from that key. */
  readonly nestedList: number;
}

const NEXT_LINE = String.raw`: *\r?\n(?: *(?:\{[%#]|#).*\r?\n)*( *)`;
const MAPPING = new RegExp(String.raw`^\ufeff?( *)[^\s#-][^\n:]*${NEXT_LINE}[\w"']`, "m");
const LIST = new RegExp(String.raw`^( +)[\w"'][^\n:]*${NEXT_LINE}- `, "m");
const NESTED_LIST = new RegExp(String.raw`^( *- +)\w+${NEXT_LINE}- `, "gm");

export function styleOf(file: YamlTemplate): Style {
  return file.remembered(findStyle);
}

function findStyle(file: YamlTemplate): Style {
  const step = (match: RegExpMatchArray | null): number =>
    (match?.[2]?.length ?? -1) - (match?.[1]?.length ?? 0);
  const mapping = Math.max(0, step(MAPPING.exec(file.source))) || 2;
  const list = step(LIST.exec(file.source));
  let nestedList = 0;
  for (const match of file.source.matchAll(NESTED_LIST)) {
    if (step(match) < 0) continue;
    nestedList = step(match);
    break;
  }
  return { mapping, list: list >= 0 ? list : mapping, nestedList };
}

// The text of an entry that moves, with its comments.
import type { YamlNode } from "../document/node.ts";
import { extentOf } from "../edit/lines.ts";
import { unindentedYaml } from "../edit/relocate.ts";

export interface EntryText {
  /** As YAML at column 0. */
  readonly value: string;
  /** The comment after its last line, with the space before that. */
  readonly comment: string;
}

/** The value of an entry, or why it cannot be written elsewhere. */
export function entryText(node: YamlNode): EntryText | string {
  const [rest = ""] = node.file.source.slice(extentOf(node).end).split(/\r?\n/, 1);
  const hasComment = /(?:\s|\{)#/.test(rest);
  // A comment after the closing bracket is about the whole mapping, and stays.
  const isOuter = node.inFlow && /^[^#]*\}\s+#/.test(rest);
  if (hasComment && !isOuter && (node.inFlow || !/^\s+#(?!.*\{[{%#])/.test(rest)))
    return "the comment after it has Jinja, or stands inside `{ }`";
  const yaml = unindentedYaml(node)?.slice(node.indicatorEnd - node.start);
  if (yaml === undefined) return "its value has Jinja blocks, or Jinja that depends on its indentation";
  if (/^\s*[&!]/.test(yaml)) return "its value has an anchor or a tag";
  const margin = /^(?:[ \t]*(?:#.*)?\n)+( *)/.exec(yaml)?.[1] ?? "";
  return {
    value: yaml.replace(new RegExp(`\n {0,${margin.length}}`, "g"), "\n").trim(),
    comment: hasComment && !isOuter ? rest.trimEnd() : "",
  };
}

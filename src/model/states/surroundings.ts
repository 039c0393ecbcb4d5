import type { Mention } from "../occurrences/mentions.ts";
import type { SaltTree } from "../tree/tree.ts";

/** What the lines around a mention suggest, where its file is not parsed: a script, a Jinja string, broken YAML. */
interface Surroundings {
  /** It starts an item of a list. */
  readonly isItem: boolean;
  /** It is an outer key with nothing after it, as an ID is. */
  readonly isHeading: boolean;
  /** Nothing more of its value follows. */
  readonly endsValue: boolean;
  /** The key, keyword or function that it is given to. */
  readonly key: string | undefined;
  /** That key is a plain entry of a mapping: it opens no item of a list, as a requisite's module does. */
  readonly isSetting: boolean;
  /** The line that opens the list or mapping which it is in, or in which its key is. */
  readonly heading: string;
}

const KEY = /(\w+)["']?\s*[:=(]\s*["']?$/;
/** Blank lines, comments, and the tags of `if` and `for`. */
const OPENS_NOTHING = /^\s*(?:\{%\W*(?:end|el)?(?:if|for|se)\b|#|$)/;

/** Whether a line above an item, whose dash is at `column`, opens its list. */
function opensList(line: string, column: number): boolean {
  const indent = line.search(/\S/);
  if (OPENS_NOTHING.test(line)) return false;
  return line.includes("{%") || indent < column || (indent === column && !line.startsWith("- ", indent));
}

export function surroundingsOf({ above, before, after }: Mention): Surroundings {
  const given = KEY.exec(before);
  const isEntry = given?.[0].includes(":") ?? false;
  const lead = (above + before.slice(0, given?.index)).replace(/\s*["']?$/, "");
  const heading = isEntry
    ? lead.split("\n").findLast((line) => /[:{]\s*$/.test(line))
    : above.split("\n").findLast((line) => opensList(line, before.search(/\S|$/)));
  return {
    isItem: /^\s*- ["']?$/.test(before),
    isHeading: /^ {0,2}$/.test(before) && /^:\s*$/.test(after),
    endsValue: /^\s*(?:$|[,\]}#])/.test(after),
    key: given?.[1],
    isSetting: isEntry && !/(?:-|[-[(,=]\s*\{)$/.test(lead),
    heading: heading?.trim() ?? "",
  };
}

/**
 * Whether the tree's data has a mention as a whole value, which a reference could be given. A plain word counts only
 * as an item of a list in pillar or a data file, since it is most often a package, a service or a key.
 */
export function isDataValue(mention: Mention, tree: SaltTree): boolean {
  const { path, within, before, after, text } = mention;
  const isWord = /^[a-z\d]+$/i.test(text);
  const isQuoted = /["']$/.test(before) && after[0] === before.at(-1);
  if (within !== "text") return within === "jinja" && isQuoted && !isWord;
  const isData =
    /\.(?:ya?ml|json)$/.test(path) ||
    (path.endsWith(".sls") && ["pillar", "data"].includes(tree.roleOf(path)));
  const { isItem, endsValue, key } = surroundingsOf({ ...mention, after: isQuoted ? after.slice(1) : after });
  return isData && endsValue && (isItem || /[[,]\s*["']?$/.test(before) || (!isWord && key !== undefined));
}

import { YamlTemplate } from "../document/template.ts";
import { fitted } from "../edit/lines.ts";
import { type Attempt, insertAt, refusal } from "../edit/operation.ts";
import { printedText } from "../edit/prove-text.ts";
import { applySplices } from "../edit/splice.ts";
import { standsAlone } from "../model/readers/layout-freedom.ts";
import { formatOf } from "../model/tree/formats.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { SaltDocument } from "../salt/document.ts";
import type { Edit } from "../salt/edit.ts";
import { linkedRuns } from "./format/tag-runs.ts";

/**
 * The lines that only count at the very top: a renderer or an interpreter, Jinja's settings, and an encoding.
 * Salt takes the `#jinja2:` line out, so an interpreter may follow it.
 */
const TOP_LINES =
  /^\ufeff?(?:#!.*(?:\r?\n|$))?(?:#jinja2:.*(?:\r?\n|$)(?:#!.*(?:\r?\n|$))?)?(?:#.*coding[:=].*(?:\r?\n|$))?/;
const OPENING_COMMENTS = /^(?:\s*(?:#.*|---|\{#[\s\S]*?#\}))*/;

/** The lines of a header, without the `#` that the user may have put before them all. */
export function headerLines(text: string): string[] {
  const lines = text.trim().split(/\r\n?|[\n\x85\u2028\u2029]/);
  const isMarked = lines.every((line) => /^(?:#(?: |$)|$)/.test(line));
  return lines.map((line) => (isMarked ? line.slice(2) : line).trimEnd());
}

// Neither form may be read as Jinja, or end early.
const asHashComment = (lines: readonly string[], isRendered: boolean): string =>
  lines
    .map((line) => `# ${isRendered ? line.replace(/\{+[{%#]/g, "{{ '$&' }}") : line}`.trimEnd())
    .join("\n");
const asJinjaText = (lines: readonly string[]): string => lines.join("\n").replaceAll("#}", "# }");

/** The words of comments, with a `|` around each line. */
const wordsOf = (comments: string): string =>
  `|${comments
    .split("\n")
    .map((line) => line.replace(/^\s*(?:\{#[-+]?)?[\s#]*|[-+]?#\}\s*$/g, "").trim())
    .filter(Boolean)
    .join("|")}|`;

/** An edit that writes a comment at the top of a file. Absent if the comments there have it already. */
export function addHeader(
  document: SaltDocument,
  tree: SaltTree,
  lines: readonly string[],
): Edit | undefined {
  const { path, source, templating } = document;
  const top = TOP_LINES.exec(source)?.[0] ?? "";
  const rest = source.slice(top.length);
  const hashed = asHashComment(lines, templating !== false);
  const present = wordsOf(OPENING_COMMENTS.exec(source.replace(/^\ufeff/, ""))?.[0] ?? "");
  if ([hashed, asJinjaText(lines)].some((form) => present.includes(wordsOf(form)))) return undefined;

  const start = top.length;
  const lacksBreak = /[^\n\ufeff]$/.test(top);
  const write = (proof: Attempt["proof"], text: string): Attempt => ({
    proof,
    splices: [insertAt(start, fitted(text, 0, source, start))],
    effects: [],
  });
  const isPython = formatOf(tree, path)?.language === "python";
  const attempts: Attempt[] = [];
  if ((isPython || (standsAlone(tree, path) && !/\.j\w+$/.test(path))) && keepsLineBreak(document, start)) {
    const text = `${lacksBreak ? "\n" : ""}${hashed}\n${/^\r?\n|^$/.test(rest) ? "" : "\n"}`;
    attempts.push(write(isPython ? "tags" : "data", text));
  }
  if (templating) {
    const open = lines.length > 1 ? `{#\n${asJinjaText(lines)}\n` : `{# ${asJinjaText(lines)} `;
    // The last is for a first tag that trims the line break above it.
    const forms = [`${open}-#}\n`, `${open.trimEnd()}\n#}`, `${open}#}\n`, `{#-${open.slice(2)}#}\n`].map(
      (text) => write("tags", text),
    );
    attempts.push(...forms.filter((attempt) => !lacksBreak && printsTheSame(document, attempt)));
  }
  const reason = "no comment can stand at its top without changing what the file prints";
  return {
    path,
    start,
    operation: attempts.length > 0 ? { kind: "placement", attempts } : refusal("no-comment", reason),
  };
}

/** Whether a comment that ends at `start` still ends its line, whatever whitespace control follows. */
function keepsLineBreak(document: SaltDocument, start: number): boolean {
  const first = document.template.tags.find((tag) => tag.start >= start);
  if (first?.open !== "-" || /\S/.test(document.source.slice(start, first.start))) return true;
  const runs = linkedRuns(document, document.main).find((group) =>
    group.some(({ tags }) => tags.includes(first)),
  );
  return runs?.every(({ endsLine, end }) => endsLine || !/\S/.test(document.source.slice(end))) ?? false;
}

function printsTheSame(before: YamlTemplate, { splices }: Attempt): boolean {
  const after = new YamlTemplate(before.path, applySplices(before.source, splices), before.templating);
  return printedText(before.template) === printedText(after.template);
}

import type { Section } from "../../document/section.ts";
import { spansOver } from "../../jinja/source.ts";
import type { Render } from "../../model/render.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { searchableText } from "../../salt/files.ts";
import type { Checker } from "../checker.ts";
import { severityIf } from "../finding.ts";

/** Jinja takes a form feed and its like for line breaks, so those never reach YAML. */
const CONTROL = /(?![\t\n\v\f\r\x85])\p{Cc}/u;
const PRINTS_LINES =
  /^[ \t]*(?:\{%[^%]*%\}[ \t]*)*(?:\{\{(?:(?!\}\}).)*(?:\}\}[ \t]*(?:\{[%#].*)?)?\r?$|\{\{-)|\{%[-+]?\s*(?:include|call|filter|print)\b|\|\s*indent\b/m;

export function checkYamlSyntax(checker: Checker, render: Render): void {
  const { path, roots, trace } = render;
  const report = (start: number, isCertain: boolean, message: string): void =>
    checker.report({ code: "yaml-syntax", severity: severityIf(isCertain), at: { path, start }, message });
  const control = CONTROL.exec(searchableText(checker.tree, path));
  const isBroken = trace.blindSpots.some((spot) => spot.path === path && spot.end === 0);
  if (
    isBroken ||
    (!control &&
      trace.blindSpots.length === 0 &&
      roots.every(({ column, kind }) => column === 0 && kind !== "item"))
  )
    return;
  const document = checker.index.loads.renderer.documentIn(render.entry, path);
  if (
    control &&
    spansOver(document.template.tags, { start: control.index, end: control.index + 1 }).length === 0
  )
    report(
      control.index,
      true,
      "YAML allows no control character, so Salt rejects the file. Remove it, or write it as an escape in double quotes",
    );
  const sections = document.sections(document.main);
  for (const [index, section] of sections.entries()) {
    const [unseen] = section.content.unseen;
    if (!unseen || mayBeCompleted(document, section, sections[index - 1])) continue;
    const hasTags = /\{[{%]/.test(document.textOf(section));
    const reason = unseen.reason.replace(/^./, (first) => first.toLowerCase());
    const effect = hasTags ? "no choice of Jinja branches makes this valid YAML" : "this is not valid YAML";
    const isBranchy =
      /\{%[-+]?\s*(?:if|elif|else|for|end)/.test(document.textOf(section)) &&
      /\{[{%]/.test(lineAt(document.source, unseen.reasonOffset));
    report(
      unseen.reasonOffset,
      !isBranchy,
      `${effect} (${reason}), so Salt rejects the file. ${adviceFor(unseen.reason)}`,
    );
    // One mistake can break all that follows it.
    return;
  }
  checkMargin(checker, render);
}

const lineAt = (source: string, offset: number): string =>
  source.slice(source.lastIndexOf("\n", offset) + 1).split("\n", 1)[0] ?? "";

/** Whether lines that Jinja prints, in a section or just above it, may make it valid. */
function mayBeCompleted({ source }: SaltDocument, section: Section, above: Section | undefined): boolean {
  const lineStart = source.lastIndexOf("\n", section.start) + 1;
  const isIndented = /^[ \t]/.test(source.slice(lineStart, lineStart + 1));
  return PRINTS_LINES.test(source.slice(isIndented ? (above?.start ?? 0) : lineStart, section.end));
}

function adviceFor(reason: string): string {
  if (/tab/i.test(reason)) return "Indent with spaces";
  if (/escape/i.test(reason)) return "Write two backslashes, or use single quotes";
  if (/quote/i.test(reason)) return "Close the quotes";
  if (/second YAML document/.test(reason)) return "Remove the `---`";
  if (/Implicit|no mapping/i.test(reason))
    return "Look for a missing colon, or a line that is indented wrongly";
  if (/compact|reserved|cannot start|alias/i.test(reason))
    return "Put the value in quotes, or mend the indentation";
  return "Check the indentation, colons and quotes here";
}

/** Sections are parsed one at a time, so nothing else sees that they do not line up. */
function checkMargin(checker: Checker, render: Render): void {
  const always = render.roots.filter(
    (root) => root.path === render.path && !root.isDead && root.printedBy.length === 0 && !root.context.fork,
  );
  const [first] = always;
  if (!first || first !== render.roots[0] || !render.isWhole) return;
  const stray = always.find(
    ({ column, kind }) => column < first.column || (column === first.column && kind !== first.kind),
  );
  if (!stray) return;
  checker.report({
    code: "yaml-syntax",
    severity: "error",
    at: stray,
    message: `this does not line up with the top level that ${checker.place(first)} starts, so Salt rejects the file. Make both keys, in one column`,
  });
}

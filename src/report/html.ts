import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { StructuredPatchHunk } from "diff";
import { html } from "diff2html";
import type { DiffBlock, DiffLine } from "diff2html/lib/types.js";
import type { Plan, PlannedFile } from "../run/plan.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import type { Excerpts } from "./excerpt.ts";
import { STYLE } from "./html-style.ts";
import { hunks } from "./hunks.ts";
import {
  count,
  headline,
  ofSeverity,
  refusedTargets,
  visible,
  visibleLines,
  visibleSource,
} from "./words.ts";

/** A longer list starts folded, so that it does not push the diffs out of sight. */
const SHORT_LIST = 12;

/** One page that needs no other file, and runs no script. */
export function renderHtml(plan: Plan, written: boolean, sources: Excerpts): string {
  const title = text([...new Set(plan.steps.map(({ transform }) => transform))].join(", "));
  const anchors = new Map(plan.files.map(({ path, from = path }, index) => [from, `file-${index + 1}`]));
  const errors = ofSeverity(plan.diagnostics, "error");
  const warnings = ofSeverity(plan.diagnostics, "warning");
  const notes = ofSeverity(plan.diagnostics, "info");
  const libraryStyle = createRequire(import.meta.url).resolve("diff2html/bundles/css/diff2html.min.css");

  function finding(diagnostic: Diagnostic): string {
    const { path, line, column, code, message } = diagnostic;
    const place = path === "." ? "" : `<code>${text(path)}:${line}:${column}</code>`;
    const anchor = anchors.get(path);
    const source = sources.get(diagnostic);
    return `<li>${anchor ? `<a href="#${anchor}">${place}</a>` : place} <small>${text(code)}</small>
<p>${escaped(visibleLines(message))}</p>${source ? `<pre>${escaped(source.lead + source.rest)}</pre>` : ""}</li>`;
  }

  const contents = plan.files.map(
    (file, index) =>
      `<li><a href="#file-${index + 1}"><code>${nameOf(file)}</code></a> <small>${tally(file)}</small></li>`,
  );
  const epilogue = plan.steps.flatMap((step) => step.epilogue).join("\n");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · salt-codemod</title>
<style>${readFileSync(libraryStyle, "utf8")}${STYLE}</style>
</head>
<body>
<header>
<h1>${title}</h1>
<p>${headline(plan, written)} in <code>${text(plan.root)}</code>.
${refusedTargets(errors)} refused, ${count(warnings.length, "warning")}.</p>
<ol>${plan.steps.map(({ summary }) => `<li>${text(summary)}</li>`).join("")}</ol>
${epilogue && `<pre>${escaped(visibleLines(epilogue))}</pre>`}
</header>
${list("error", "Refused: these need a person", errors.map(finding), true)}
${list("warning", "Read before you deploy", warnings.map(finding), true)}
${list("info", "Left alone on purpose", notes.map(finding), false)}
${list("contents", "Files", contents, contents.length <= SHORT_LIST)}
<main>${plan.files.map(section).join("\n")}</main>
</body>
</html>
`;
}

function list(kind: string, heading: string, items: readonly string[], open: boolean): string {
  if (items.length === 0) return "";
  return `<details class="${kind}"${open ? " open" : ""}><summary>${heading} (${items.length})</summary>
<ul>${items.join("\n")}</ul></details>`;
}

function section(file: PlannedFile, index: number): string {
  const reasons = file.changes.map(
    ({ line, transform, message }) =>
      `<li><span>line ${line}</span> ${text(message)} <small>${text(transform)}</small></li>`,
  );
  return `<section id="file-${index + 1}">
<h2><code>${nameOf(file)}</code> <small>${tally(file)}</small></h2>
<ul class="reasons">${reasons.join("")}</ul>
${sideBySide(hunks(file.before, file.splices).map(block))}</section>`;
}

function sideBySide(blocks: DiffBlock[]): string {
  if (blocks.length === 0) return "";
  // The section's own heading names the file, so the library's header is left out.
  const unnamed = { oldName: "", newName: "", language: "", addedLines: 0, deletedLines: 0 };
  return html([{ ...unnamed, isCombined: false, isGitDiff: true, blocks }], {
    outputFormat: "side-by-side",
    drawFileList: false,
    wrapLines: true,
    maxLineLengthHighlight: 500,
  })
    .replace(/<div id="d2h-\d+"/, "<div")
    .replace(/<div class="d2h-file-header">.*?<\/div>/s, "")
    .replace(/\n\s+</g, "\n<");
}

/** Built from the hunk, since the library's parser takes some lines of YAML for the headers of a patch. */
function block({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): DiffBlock {
  let oldNumber = oldStart;
  let newNumber = newStart;
  const numbered = lines.flatMap((line, index) => {
    const next = lines[index + 1];
    const row = { content: visibleSource(line), noNewline: next?.startsWith("\\") ? next : undefined };
    if (line.startsWith("+")) return { ...row, type: "insert", newNumber: newNumber++ };
    if (line.startsWith("-")) return { ...row, type: "delete", oldNumber: oldNumber++ };
    if (line.startsWith(" "))
      return { ...row, type: "context", oldNumber: oldNumber++, newNumber: newNumber++ };
    return [] as object[];
  });
  const header = `@@ -${oldLines ? oldStart : 0},${oldLines} +${newLines ? newStart : 0},${newLines} @@`;
  return { oldStartLine: oldStart, newStartLine: newStart, header, lines: numbered as DiffLine[] };
}

function nameOf({ from, path }: PlannedFile): string {
  return text(from === undefined ? path : `${from} → ${path}`);
}

function tally({ kind, changes }: PlannedFile): string {
  return kind === "edit" ? count(changes.length, "change") : `${kind}d`;
}

function text(raw: string): string {
  return escaped(visible(raw));
}

function escaped(raw: string): string {
  return raw.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

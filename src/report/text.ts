import type { Plan, PlannedFile } from "../run/plan.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import type { Excerpt, Excerpts } from "./excerpt.ts";
import type { Paint, TextStyle } from "./paint.ts";
import { renderPatch } from "./patch.ts";
import { count, headline, ofSeverity, visible, visibleLines, visibleSource } from "./words.ts";

const SEVERITY_COLOURS = { info: "cyan", warning: "yellow", error: "red" } as const;
const VERBS = { edit: "edit  ", create: "create", delete: "delete", rename: "rename" } as const;

/** The patch for people to read. Unlike `renderPatch`, it is not meant for `git apply`. */
export function renderDiff(files: readonly PlannedFile[], paint: Paint): string {
  let text = "";
  for (const file of files) {
    let inHunks = false;
    for (const raw of renderPatch([file]).split("\n").slice(0, -1)) {
      const line = visibleSource(raw);
      inHunks ||= line.startsWith("@@");
      const colour = inHunks ? ({ "@": "cyan", "+": "green", "-": "red" } as const)[line.charAt(0)] : "bold";
      text += `${colour ? paint(colour, line) : line}\n`;
    }
  }
  return text;
}

/** The gravest come last, where a terminal leaves them in sight. */
export function renderDiagnostics(
  diagnostics: readonly Diagnostic[],
  sources: Excerpts,
  style: TextStyle,
): string {
  return (["info", "warning", "error"] as const)
    .flatMap((severity) => ofSeverity(diagnostics, severity))
    .map((diagnostic) => renderDiagnostic(diagnostic, sources.get(diagnostic), style))
    .join("");
}

function renderDiagnostic(
  diagnostic: Diagnostic,
  excerpt: Excerpt | undefined,
  { paint, shown }: TextStyle,
): string {
  const { path, line, column, severity, code, message } = diagnostic;
  const colour = SEVERITY_COLOURS[severity];
  const place = path === "." ? "" : `${paint("bold", `${visible(shown(path))}:${line}:${column}:`)} `;
  const said = visibleLines(message).replaceAll("\n", "\n    ");
  const head = `${place}${paint(colour, `${severity}:`)} ${said} ${paint("dim", `[${visible(code)}]`)}\n`;
  if (!excerpt) return head;
  const gutter = String(line).padStart(5);
  const caret = `${excerpt.lead.replace(/[^\t]/gu, " ")}${paint(colour, "^")}`;
  return (
    `${head}${paint("dim", `${gutter} |`)} ${excerpt.lead}${excerpt.rest}\n` +
    `${paint("dim", `${" ".repeat(gutter.length)} |`)} ${caret}\n`
  );
}

/** What changed, what was refused, and what the transforms have to add. */
export function renderSummary(plan: Plan, written: boolean, { paint, shown }: TextStyle): string {
  const lines = plan.files.map(({ kind, from, path, changes }) => {
    const name = visible((from === undefined ? "" : `${shown(from)} -> `) + shown(path));
    return `  ${VERBS[kind]} ${name}${changes.length > 1 ? paint("dim", ` (${changes.length} changes)`) : ""}`;
  });
  lines.push(...plan.steps.flatMap(({ epilogue }) => epilogue.map(visibleLines)));
  lines.push(paint("bold", `${headline(plan, written)} in ${visible(plan.root)}.`));
  const refused = ofSeverity(plan.diagnostics, "error").length;
  const warnings = ofSeverity(plan.diagnostics, "warning").length;
  if (refused > 0)
    lines.push(paint("red", `Refused ${count(refused, "target")}: each error above needs a person.`));
  if (warnings > 0)
    lines.push(paint("yellow", `Read the ${count(warnings, "warning")} above before you deploy.`));
  return `${lines.join("\n")}\n`;
}

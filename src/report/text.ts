import { groupBy } from "../base/maps.ts";
import type { Plan, PlannedFile } from "../run/plan.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import type { Excerpt, Excerpts } from "./excerpt.ts";
import type { Paint, TextStyle } from "./paint.ts";
import { renderPatch } from "./patch.ts";
import {
  count,
  headline,
  ofSeverity,
  refusedTargets,
  visible,
  visibleLines,
  visibleSource,
} from "./words.ts";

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

/** Up to this many warnings of one kind are each printed in full. Of more, the first stands for all, and lists some places. */
const FOLDING = { most: 5, places: 10 };

/** The gravest come last, where a terminal leaves them in sight. */
export function renderDiagnostics(
  diagnostics: readonly Diagnostic[],
  sources: Excerpts,
  style: TextStyle,
  folds = false,
): string {
  const alike = groupBy(folds ? ofSeverity(diagnostics, "warning") : [], kindOf);
  const render = (diagnostic: Diagnostic): string => {
    const [first, ...others] = (diagnostic.severity === "warning" && alike.get(kindOf(diagnostic))) || [];
    if (others.length < FOLDING.most) return renderDiagnostic(diagnostic, sources.get(diagnostic), style);
    if (diagnostic !== first) return "";
    const places = others.slice(0, FOLDING.places).map(({ path, line }) => `${style.shown(path)}:${line}`);
    const more = `There are ${others.length} more like it, at ${places.join(", ")}${others.length > places.length ? " and so on" : ""}. --format json has them all`;
    return renderDiagnostic(
      { ...diagnostic, message: `${diagnostic.message}\n${more}` },
      sources.get(diagnostic),
      style,
    );
  };
  return (["info", "warning", "error"] as const)
    .flatMap((severity) => ofSeverity(diagnostics, severity))
    .map(render)
    .join("");
}

const kindOf = ({ transform, code }: Diagnostic): string => `${transform} ${code}`;

/** How many notes of one kind are listed; and for a run that has its own summary, how many warnings and files. */
const SAMPLE = { notes: 20, warnings: 3, files: 20 };

const hasEpilogue = (plan: Plan): boolean => plan.steps.some(({ epilogue }) => epilogue.length > 0);

/** The diagnostics to print in full: every error, and where a summary counts the rest, a few of each kind. */
export function diagnosticsToShow(plan: Plan): readonly Diagnostic[] {
  const seen = new Map<string, number>();
  return plan.diagnostics.filter((diagnostic) => {
    const [{ severity }, kind] = [diagnostic, kindOf(diagnostic)];
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    const most = hasEpilogue(plan) ? SAMPLE.warnings : severity === "info" ? SAMPLE.notes : Infinity;
    return severity === "error" || (seen.get(kind) ?? 0) <= most;
  });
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
  const listed = hasEpilogue(plan) && plan.files.length > SAMPLE.files ? [] : plan.files;
  const lines = listed.map(({ kind, from, path, changes }) => {
    const name = visible((from === undefined ? "" : `${shown(from)} -> `) + shown(path));
    return `  ${VERBS[kind]} ${name}${changes.length > 1 ? paint("dim", ` (${changes.length} changes)`) : ""}`;
  });
  lines.push(...plan.steps.flatMap(({ epilogue }) => epilogue.map(visibleLines)));
  lines.push(paint("bold", `${headline(plan, written)} in ${visible(plan.root)}.`));
  const refused = refusedTargets(plan.diagnostics);
  const warnings = ofSeverity(plan.diagnostics, "warning").length;
  if (refused > 0)
    lines.push(paint("red", `Refused ${count(refused, "target")}: each error above needs a person.`));
  const unshown = plan.diagnostics.length - diagnosticsToShow(plan).length;
  if (unshown > 0) {
    const more = `${count(unshown, "more diagnostic")} of the same kinds`;
    lines.push(paint("yellow", `Not shown: ${more}. --format json or html has them all.`));
  }
  if (warnings > 0 && !hasEpilogue(plan))
    lines.push(
      paint(
        "yellow",
        `Read the ${warnings === 1 ? "warning" : count(warnings, "warning")} above${plan.files.length > 0 ? " before you deploy" : ""}.`,
      ),
    );
  return `${lines.join("\n")}\n`;
}

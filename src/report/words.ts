import type { Plan } from "../run/plan.ts";
import type { Diagnostic, Severity } from "../transform/diagnostic.ts";

/** Controls but the tab, and the marks that reorder text or break a line. */
const ACTIVE = /(?!\t)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line in which nothing acts on the terminal or page that shows it. */
export function visible(text: string): string {
  return text.replace(ACTIVE, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code.padStart(4, "0")}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** As `visible`, but line feeds stay. */
export function visibleLines(text: string): string {
  return text.split("\n").map(visible).join("\n");
}

/** A line of a file as people read it: without a byte-order mark, or the first half of a CRLF. */
export function visibleSource(line: string): string {
  return visible(line.replace(/\ufeff|\r$/g, ""));
}

/** JSON with the same value, and safe to print: `JSON.stringify` escapes only the first 32 controls. */
export function printableJson(value: unknown, indent?: number): string {
  const escaped = JSON.stringify(value, null, indent).replace(ACTIVE, (character) =>
    character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `${escaped}\n`;
}

export function count(number: number, noun: string): string {
  // `toLocaleString` would load the locale data, which takes longer than a small run.
  return `${String(number).replace(/\B(?=(?:\d{3})+$)/g, ",")} ${noun}${number === 1 ? "" : "s"}`;
}

export function ofSeverity(diagnostics: readonly Diagnostic[], wanted: Severity): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === wanted);
}

/** How many things were refused. One may have several errors, each with a reason of its own. */
export function refusedTargets(diagnostics: readonly Diagnostic[]): number {
  const places = ofSeverity(diagnostics, "error").map(({ transform, path, line, column }, index) =>
    path === "." ? index : `${transform} ${path}:${line}:${column}`,
  );
  return new Set(places).size;
}

/** "Changed 2 files (5 changes, 240 files scanned)", say. */
export function headline({ files, scanned, diagnostics }: Plan, written: boolean): string {
  const searched = `${count(scanned, "file")} scanned`;
  const isRefused = ofSeverity(diagnostics, "error").length > 0;
  if (files.length === 0) return `Nothing ${written || isRefused ? "changed" : "to change"} (${searched})`;
  const changes = count(
    files.reduce((sum, file) => sum + file.changes.length, 0),
    "change",
  );
  return `${written ? "Changed" : "Would change"} ${count(files.length, "file")} (${changes}, ${searched})`;
}

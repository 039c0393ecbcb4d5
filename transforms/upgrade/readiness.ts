import type { Diagnostic, StepReport } from "salt-codemod/transform";
import { addTo } from "../lists.ts";
import { CHANGES_BEHAVIOUR } from "./behaviour.ts";

type Counted = Pick<Diagnostic, "transform" | "path">;

/** The closing summary: what was fixed, what changes behaviour and what needs a person, by rule. */
export function readiness({ changes, diagnostics }: StepReport, release: string): string[] {
  const grave = diagnostics.filter(({ severity }) => severity !== "info");
  const withCode = (wanted: string): Diagnostic[] => grave.filter(({ code }) => code === wanted);
  const open = grave.filter(({ code }) => code !== CHANGES_BEHAVIOUR && code !== "unsafe");
  const lines = [
    ...group("Fixed", changes),
    ...group("Of those, changes in behaviour", [
      ...withCode(CHANGES_BEHAVIOUR),
      ...changes.filter(({ unsafe }) => unsafe),
    ]),
    ...group("Optional, with --unsafe", withCode("unsafe")),
    ...group("Needs a person", open),
  ];
  if (open.length === 0) lines.push("  Nothing that these rules look for needs a person.");
  return [`Readiness for Salt ${release}`, ...lines];
}

function group(title: string, found: readonly Counted[]): string[] {
  const byRule = new Map<string, string[]>();
  for (const { transform, path } of found) addTo(byRule, transform, path);
  const rows = [...byRule]
    .sort(([a, some], [b, others]) => others.length - some.length || a.localeCompare(b))
    .map(([rule, paths]) => {
      const files = new Set(paths).size;
      const name = rule === "upgrade" ? "files that cannot be read" : rule;
      return `  ${String(paths.length).padStart(6)}  ${name}, in ${files} ${files === 1 ? "file" : "files"}`;
    });
  return rows.length > 0 ? [`  ${title}:`, ...rows] : [];
}

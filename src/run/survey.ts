import { SourceError } from "../jinja/source.ts";
import type { Role } from "../model/tree/roles.ts";
import type { TreeSettings } from "../model/tree/settings.ts";
import type { StateCall } from "../salt/call.ts";
import { looksLikeJinja } from "../salt/paths.ts";
import type { Selector } from "../salt/selector.ts";
import type { Diagnostic } from "../transform/diagnostic.ts";
import { defineTransform } from "../transform/transform.ts";
import { Overlay } from "./overlay.ts";
import { diagnosticOf, distinct, planRun, requireSaltFiles, treeOf } from "./planner.ts";
import type { StepNote } from "./step/part.ts";
import { rejectLegacyIntegers } from "./step/visit.ts";
import type { FileStore } from "./store.ts";

export interface SurveySettings extends TreeSettings {
  readonly store: FileStore;
}

export interface FoundCall {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly id: string;
  readonly function: string;
  readonly extend: boolean;
  /** The macro that prints it, if one does. */
  readonly macro: string | undefined;
  /** The `if` and `for` tags that it lives under, outermost first. */
  readonly conditions: readonly string[];
  readonly args: readonly {
    name: string;
    value: string;
    line: number;
    column: number;
    conditions: readonly string[];
  }[];
}

export interface InspectedFile {
  readonly path: string;
  readonly role: Role;
  /** Its SLS name, where its root is known. */
  readonly sls: string | undefined;
  /** Its top-level keys. */
  readonly keys: readonly string[];
  readonly calls: readonly FoundCall[];
}

function describe(call: StateCall, overlay: Overlay): FoundCall {
  const { scope } = call.node.body;
  return {
    ...overlay.locate(call),
    id: call.id,
    function: call.function,
    extend: call.inExtend,
    macro: scope?.tag.name === "macro" ? scope.name : undefined,
    conditions: call.conditions,
    args: call
      .args()
      .filter(({ isPrinted }) => !isPrinted)
      .map((argument) => {
        const { line, column } = overlay.locate(argument);
        return { name: argument.name, value: argument.value, line, column, conditions: argument.conditions };
      }),
  };
}

/** The calls that a selector picks, and diagnostics for what could match too. */
export async function findCalls(
  settings: SurveySettings,
  selector: Selector,
): Promise<{ calls: FoundCall[]; diagnostics: readonly Diagnostic[]; scanned: number }> {
  const overlay = new Overlay(settings.store);
  const calls: FoundCall[] = [];
  const transform = defineTransform({
    name: "find",
    summary: "Find state calls",
    select: () => ({ ...selector, whole: true, inherited: true }),
    file({ selected }) {
      for (const call of new Set(selected.map((each) => each.parent ?? each)))
        calls.push(describe(call, overlay));
    },
  });
  const { diagnostics, scanned } = await planRun({ ...settings, steps: [{ transform }] });
  return { calls, diagnostics: diagnostics.filter(({ code }) => code !== "no-match"), scanned };
}

/** What is understood of each Salt file. A syntax error is a diagnostic of severity `error`. */
export function inspectFiles(settings: SurveySettings): {
  files: InspectedFile[];
  diagnostics: readonly Diagnostic[];
} {
  const { store } = settings;
  requireSaltFiles(store);
  const overlay = new Overlay(store);
  const tree = treeOf(overlay, settings);
  const findings: StepNote[] = [];
  const paths = tree.paths.filter(
    (path) => looksLikeJinja(path) && store.isTarget(path) && store.protection(path) === undefined,
  );
  const files = paths.map((path): InspectedFile => {
    const report = (start: number, severity: StepNote["severity"], code: string, message: string): void =>
      void findings.push({ at: { path, start }, severity, code, message, transform: "inspect" });
    const file = { path, role: tree.roleOf(path), sls: tree.slsNameOf(path), keys: [], calls: [] };
    try {
      const document = tree.document(path);
      rejectLegacyIntegers(document);
      const holdsStates = tree.holdsStates(path);
      if (file.role === "other" || (file.role === "template" && !holdsStates)) return file;
      for (const section of file.role === "template" ? [] : document.sections(document.main)) {
        const [unseen] = section.content.unseen;
        if (!unseen) continue;
        // Where Jinja prints part of a state, it may print what makes it valid.
        const isCertain = !document.template.tags.some(
          ({ kind, start, end }) => kind === "output" && end > section.start && start < section.end,
        );
        const doubt = isCertain ? "" : ", unless its Jinja expressions make it so";
        report(
          unseen.reasonOffset,
          isCertain ? "error" : "warning",
          "invalid-yaml",
          `this is not valid YAML${doubt}: ${unseen.reason}`,
        );
      }
      const keys = document.roots().flatMap(({ key }) => key?.text ?? []);
      return {
        ...file,
        keys,
        calls: holdsStates ? document.calls.map((call) => describe(call, overlay)) : [],
      };
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      report(error.offset, "error", error.code, error.message);
      return file;
    }
  });
  return { files, diagnostics: distinct(findings.map((finding) => diagnosticOf(finding, overlay))) };
}

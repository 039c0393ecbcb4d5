import { type Connection, type Diagnostic, DiagnosticSeverity, type Range } from "vscode-languageserver/node";
import type { Finding } from "../check/finding.ts";
import { problemsInFile, problemsInTree } from "../editor/problems.ts";
import type { Workspace } from "../editor/workspace.ts";
import { messageOf } from "../run/write/error.ts";
import { searchableText } from "../salt/files.ts";
import type { Documents, File } from "./documents.ts";

/** How long typing must pause before the whole tree is checked. */
const PAUSE_MS = 400;

interface Shown {
  readonly finding: Finding;
  readonly diagnostic: Diagnostic;
  /** The text of its line, by which it is found again after an edit. */
  readonly line: string;
}

/** Publishes what `check` finds: for an edited file at once, and for the whole tree after a pause. */
export class Diagnostics {
  readonly #connection: Connection;
  readonly #documents: Documents;
  readonly #shown = new Map<Workspace, Map<string, readonly Shown[]>>();
  readonly #timers = new Map<unknown, { readonly timer: NodeJS.Timeout; readonly run: () => void }>();
  #lastFailure = "";

  constructor(connection: Connection, documents: Documents) {
    this.#connection = connection;
    this.#documents = documents;
  }

  fileChanged(file: File): void {
    const { workspace, path } = file;
    // Edits that arrive together are checked once.
    this.#later(`${workspace.root}/${path}`, 0, () => {
      const text = searchableText(workspace.store, path);
      const lines = text.split(/\r?\n/);
      const fresh = this.#placed(file, problemsInFile(workspace, path));
      // What took the whole tree to find stays until that is checked again, if its line does.
      const kept = (this.#shown.get(workspace)?.get(path) ?? []).flatMap((shown) => {
        const line = lines.indexOf(shown.line);
        const isFound = fresh.some(({ diagnostic }) => diagnostic.range.start.line === line);
        if (shown.finding.isLocal || isFound || line < 0 || line !== lines.lastIndexOf(shown.line)) return [];
        const { start, end } = shown.diagnostic.range;
        const range = { start: { ...start, line }, end: { ...end, line } };
        // Its fix has offsets into the older text.
        return {
          ...shown,
          finding: { ...shown.finding, fix: undefined },
          diagnostic: { ...shown.diagnostic, range },
        };
      });
      this.#publish(file, [...fresh, ...kept], true);
    });
    this.treeChanged(workspace);
  }

  treeChanged(workspace: Workspace): void {
    this.#later(workspace, PAUSE_MS, () => {
      const problems = problemsInTree(workspace);
      for (const path of new Set([...(this.#shown.get(workspace)?.keys() ?? []), ...problems.keys()]))
        this.#publish(
          { workspace, path },
          this.#placed({ workspace, path }, problems.get(path) ?? []),
          false,
        );
    });
  }

  /** Those that are shown on some lines of the file as it is now. */
  on({ workspace, path }: File, { start, end }: Range): readonly Shown[] {
    this.#timers.get(`${workspace.root}/${path}`)?.run();
    const shown = this.#shown.get(workspace)?.get(path) ?? [];
    return shown.filter(
      ({ diagnostic: { range } }) => range.start.line <= end.line && start.line <= range.end.line,
    );
  }

  #later(key: unknown, milliseconds: number, work: () => void): void {
    const cancel = (): void => {
      clearTimeout(this.#timers.get(key)?.timer);
      this.#timers.delete(key);
    };
    const run = (): void => {
      cancel();
      try {
        work();
        this.#lastFailure = "";
      } catch (error) {
        // A broken project file fails every check alike, and is told once.
        const message = `salt-codemod: ${messageOf(error)}`;
        if (message !== this.#lastFailure) this.#connection.window.showErrorMessage(message);
        this.#lastFailure = message;
      }
    };
    cancel();
    this.#timers.set(key, { timer: setTimeout(run, milliseconds), run });
  }

  #placed(file: File, findings: readonly Finding[]): Shown[] {
    if (findings.length === 0) return [];
    const [text, rangeOf] = [searchableText(file.workspace.store, file.path), this.#documents.rangesIn(file)];
    const lines = text.split(/\r?\n/);
    return findings.map((finding) => {
      const {
        at: { start },
        code,
        message,
        severity,
      } = finding;
      const length = /^(?:[^\s:]|:(?=\S))*/.exec(text.slice(start, start + 200))?.[0].length ?? 0;
      const range = rangeOf({ start, end: start + length });
      const level = severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
      return {
        finding,
        line: lines[range.start.line] ?? "",
        diagnostic: { range, severity: level, code, source: "salt-codemod", message },
      };
    });
  }

  #publish(file: File, shown: readonly Shown[], isAwaited: boolean): void {
    const files = this.#shown.get(file.workspace) ?? new Map<string, readonly Shown[]>();
    const [old, diagnostics] = [files.get(file.path) ?? [], shown].map((each) =>
      each.map(({ diagnostic }) => diagnostic),
    );
    this.#shown.set(file.workspace, files.set(file.path, shown));
    if (!diagnostics || (!isAwaited && JSON.stringify(old) === JSON.stringify(diagnostics))) return;
    const uri = this.#documents.uriOf(file);
    // Of several trees that hold a file, its own speaks for it.
    if (this.#documents.fileOf(uri)?.workspace !== file.workspace) return;
    const version = this.#documents.open.get(uri)?.version;
    void this.#connection.sendDiagnostics({ uri, diagnostics, ...(version !== undefined && { version }) });
  }
}

import {
  CodeActionKind,
  CompletionItemKind,
  type Connection,
  type DocumentSymbol,
  LSPErrorCodes,
  type RenameParams,
  ResponseError,
  SymbolKind,
  type TextDocumentPositionParams,
} from "vscode-languageserver/node";
import { groupBy } from "../base/maps.ts";
import { completionsOf } from "../editor/completions.ts";
import { cursorAt } from "../editor/cursor.ts";
import { hoverAt } from "../editor/hover.ts";
import { type OutlineItem, outlineOf } from "../editor/outline.ts";
import { planFix, planFormat, planMoves, planRename } from "../editor/refactorings.ts";
import { occurrencesOf, subjectAt, type WrittenSubject } from "../model/occurrences/subjects.ts";
import { siteKey } from "../model/values/text.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { Diagnostics } from "./diagnostics.ts";
import type { Documents, File } from "./documents.ts";

const SYMBOLS = {
  state: SymbolKind.Object,
  function: SymbolKind.Method,
  key: SymbolKind.Key,
  macro: SymbolKind.Function,
  variable: SymbolKind.Variable,
};
const COMPLETIONS = {
  "state-function": CompletionItemKind.Function,
  "short-function": CompletionItemKind.Function,
  "module-function": CompletionItemKind.Function,
  argument: CompletionItemKind.Property,
  target: CompletionItemKind.Reference,
  sls: CompletionItemKind.Module,
  file: CompletionItemKind.File,
  key: CompletionItemKind.Field,
};

/** A refusal is an answer, which the editor shows as it is. */
async function refusing<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof UsageError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
  }
}

export function answerRequests(connection: Connection, documents: Documents, diagnostics: Diagnostics): void {
  const inFile =
    <Params extends { textDocument: { uri: string } }, T>(
      answer: (file: File, params: Params) => T | Promise<T>,
    ) =>
    (params: Params): Promise<T | null> =>
      refusing(() => {
        const file = documents.fileOf(params.textDocument.uri);
        return file?.workspace.tree.has(file.path) ? answer(file, params) : null;
      });
  const offsetOf = ({ textDocument, position }: TextDocumentPositionParams): number =>
    documents.open.get(textDocument.uri)?.offsetAt(position) ?? -1;
  const onSubject = <Params extends TextDocumentPositionParams, T>(
    answer: (subject: WrittenSubject, file: File, params: Params) => T | Promise<T>,
  ): ((params: Params) => Promise<T | null>) =>
    inFile(async (file, params: Params) => {
      const subject = subjectAt(file.workspace.tree, file.path, offsetOf(params));
      return subject ? await answer(subject, file, params) : null;
    });
  const distinct = <T extends Parameters<typeof siteKey>[0]>(sites: readonly T[]): T[] => [
    ...new Map(sites.map((each) => [siteKey(each), each])).values(),
  ];

  connection.onDefinition(
    onSubject(({ definitions }, { workspace }) =>
      distinct(definitions).map((each) => documents.locationOf(workspace, each)),
    ),
  );
  connection.onReferences(
    onSubject((subject, { workspace }, { context }) =>
      distinct(subject.occurrences ?? occurrencesOf(workspace.tree, subject).certain)
        .filter(({ role }) => context.includeDeclaration || role === "use")
        .map((each) => documents.locationOf(workspace, each)),
    ),
  );
  connection.onPrepareRename(
    onSubject((subject, file) => {
      const { kind, name, isFromPillar } = subject;
      const range = documents.rangesIn(file)(subject);
      if (isFromPillar) return range;
      return { range, placeholder: kind === "key" || kind === "grain" ? name.replace(/.*:/, "") : name };
    }),
  );
  // An edit must fit the disk as it is now, which the editor may not have told of yet.
  const pollDisk = (): void => {
    for (const workspace of documents.poll()) diagnostics.treeChanged(workspace);
  };
  const rename = onSubject(async (subject, { workspace, path }, { newName }: RenameParams) => {
    const plan = await planRename(workspace, path, subject, newName);
    workspace.awaitEdits(plan);
    return documents.editOf(workspace, plan);
  });
  connection.onRenameRequest((params) => {
    pollDisk();
    return rename(params);
  });
  connection.onHover(
    inFile(({ workspace, path }, params) => {
      const value = hoverAt(workspace.tree, path, offsetOf(params));
      return value === undefined ? null : { contents: { kind: "plaintext" as const, value } };
    }),
  );
  connection.onCompletion(
    inFile((file, params) => {
      const [{ tree, store }, end] = [file.workspace, offsetOf(params)];
      const cursor = cursorAt(store.read(file.path), end, tree.roleOf(file.path) === "top");
      if (!cursor) return null;
      const range = documents.rangesIn(file)({ start: cursor.start, end });
      return completionsOf(tree, file.path, cursor.wanted).map((label, index) => ({
        label,
        kind: COMPLETIONS[cursor.wanted.kind],
        sortText: String(index).padStart(6, "0"),
        textEdit: { range, newText: label },
      }));
    }),
  );
  connection.onDocumentSymbol(
    inFile((file) => {
      const rangeOf = documents.rangesIn(file);
      const symbolOf = (item: OutlineItem): DocumentSymbol => ({
        name: item.name,
        kind: SYMBOLS[item.kind],
        range: rangeOf(item),
        selectionRange: rangeOf({ start: item.start, end: item.start }),
        children: item.children.map(symbolOf),
      });
      return outlineOf(file.workspace.tree, file.path).map(symbolOf);
    }),
  );
  connection.onDocumentFormatting(
    inFile(async ({ workspace, path }) =>
      documents
        .textEditsOf(workspace, await planFormat(workspace, path))
        .flatMap(({ edits }) => edits.filter((each) => "newText" in each)),
    ),
  );
  connection.onCodeAction(
    inFile(async (file, { range }) => {
      const actions = diagnostics.on(file, range).map(async ({ finding, diagnostic }) => {
        const { fix } = finding;
        const plan = fix && (await planFix(file.workspace, finding).catch(ignoreRefusal));
        if (!fix || !plan?.files.length) return [];
        const title =
          fix.description.replace(/^./, (first) => first.toUpperCase()) +
          (fix.unsafe ? ` (${fix.unsafe})` : "");
        const edit = documents.editOf(file.workspace, plan);
        return {
          title,
          kind: CodeActionKind.QuickFix,
          diagnostics: [diagnostic],
          isPreferred: !fix.unsafe,
          edit,
        };
      });
      return (await Promise.all(actions)).flat();
    }),
  );
  // The editor moves the files whatever the answer, so a refusal has to be told by a message.
  connection.workspace.onWillRenameFiles(async ({ files }) => {
    pollDisk();
    const moves = files.flatMap(({ oldUri, newUri }) => {
      const [from, to] = [oldUri, newUri].map((uri) => documents.fileOf(uri, uri === oldUri));
      return from && to?.workspace === from.workspace ? { ...from, to: to.path } : [];
    });
    try {
      const edits = [...groupBy(moves, ({ workspace }) => workspace)].map(async ([workspace, own]) => {
        const plan = await planMoves(
          workspace,
          own.map(({ path, to }) => [path, to]),
        );
        workspace.awaitEdits(plan);
        return documents.textEditsOf(workspace, plan);
      });
      return { documentChanges: (await Promise.all(edits)).flat() };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      connection.window.showWarningMessage(`salt-codemod updated no references:\n${error.message}`);
      return null;
    }
  });
}

function ignoreRefusal(error: unknown): undefined {
  if (!(error instanceof UsageError)) throw error;
}

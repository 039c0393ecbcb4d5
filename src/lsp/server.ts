import { fileURLToPath } from "node:url";
import {
  CodeActionKind,
  createConnection,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { Diagnostics } from "./diagnostics.ts";
import { Documents } from "./documents.ts";
import { answerRequests } from "./requests.ts";
import { watchDisk } from "./watch.ts";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  hoverProvider: true,
  completionProvider: { triggerCharacters: [".", ":", "/", "'", '"'] },
  documentSymbolProvider: true,
  documentFormattingProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  workspace: { fileOperations: { willRename: { filters: [{ scheme: "file", pattern: { glob: "**/*" } }] } } },
};

/** Serves an editor over standard input and output, until it says to exit. */
export function serve(version: string): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new Documents();
  const diagnostics = new Diagnostics(connection, documents);
  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? [rootUri ?? ""];
    documents.folders = [
      ...uris.filter((uri) => uri.startsWith("file:")).map((uri) => fileURLToPath(uri)),
      process.cwd(),
    ];
    watchDisk(connection, capabilities, documents, (workspace) => diagnostics.treeChanged(workspace));
    return { capabilities: CAPABILITIES, serverInfo: { name: "salt-codemod", version } };
  });
  documents.open.onDidChangeContent(({ document }) => {
    for (const file of documents.share(document)) diagnostics.fileChanged(file);
  });
  documents.open.onDidClose(({ document }) => {
    for (const { workspace } of documents.forget(document)) diagnostics.treeChanged(workspace);
  });
  answerRequests(connection, documents, diagnostics);
  documents.open.listen(connection);
  connection.listen();
}

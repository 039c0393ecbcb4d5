import {
  type ClientCapabilities,
  type Connection,
  DidChangeWatchedFilesNotification,
} from "vscode-languageserver/node";
import { groupBy } from "../base/maps.ts";
import type { Workspace } from "../editor/workspace.ts";
import type { Documents } from "./documents.ts";

const POLL_MS = 2000;

/** Has the editor tell of changes on disk. If it cannot, as Neovim on Linux cannot by default, the disk is polled. */
export function watchDisk(
  connection: Connection,
  { workspace: abilities }: ClientCapabilities,
  documents: Documents,
  onChange: (workspace: Workspace) => void,
): void {
  connection.onDidChangeWatchedFiles(({ changes }) => {
    const files = changes
      .flatMap(({ uri }) => documents.filesOf(uri))
      .filter(({ path }) => !path.startsWith(".git/"));
    for (const [workspace, own] of groupBy(files, (file) => file.workspace)) {
      workspace.reread(own.map(({ path }) => path));
      onChange(workspace);
    }
  });
  if (abilities?.didChangeWatchedFiles?.dynamicRegistration)
    connection.onInitialized(
      () =>
        void connection.client.register(DidChangeWatchedFilesNotification.type, {
          watchers: [{ globPattern: "**/*" }],
        }),
    );
  else
    setInterval(() => {
      for (const workspace of documents.poll()) onChange(workspace);
    }, POLL_MS).unref();
}

import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  type Location,
  type Range,
  type TextDocumentEdit,
  TextDocuments,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { Workspace } from "../editor/workspace.ts";
import type { Span } from "../jinja/ast.ts";
import { findRoot, realPaths, within } from "../run/disk/root.ts";
import type { Plan } from "../run/plan.ts";
import { searchableText } from "../salt/files.ts";

/** A file of a workspace. */
export interface File {
  readonly workspace: Workspace;
  readonly path: string;
}

function nearestExisting(file: string): string {
  return existsSync(file) ? file : nearestExisting(dirname(file));
}

/** With no links in it. The file need not exist. */
function realPathOf(file: string): string {
  const existing = nearestExisting(file);
  return join(realPaths("/", [existing])[0] as string, relative(existing, file));
}

/** Turns the protocol's URIs and positions into the paths and offsets of trees, and back. */
export class Documents {
  readonly open = new TextDocuments(TextDocument);
  readonly workspaces = new Map<string, Workspace>();
  /** The editor's folders. Outside a git repository, each stands for the working folder of a command. */
  folders: readonly string[] = [];
  /** An editor knows an open file only by the URI that it gave, which may go through a link. */
  readonly #uris = new Map<string, string>();

  /** Each file belongs to the tree that the command line would find for it. */
  fileOf(uri: string, mayAdd = false): File | undefined {
    if (mayAdd && uri.startsWith("file:")) this.#addTreeOf(fileURLToPath(uri));
    return this.filesOf(uri).at(-1);
  }

  /** A file of a nested repository is in the trees around that too. The innermost comes last. */
  filesOf(uri: string): File[] {
    return uri.startsWith("file:") ? this.#filesAt(realPathOf(fileURLToPath(uri))) : [];
  }

  /** Gives the trees the text of a document that was opened or changed. */
  share(document: TextDocument): File[] {
    if (!document.uri.startsWith("file:")) return [];
    const file = fileURLToPath(document.uri);
    this.#addTreeOf(file);
    const real = realPathOf(file);
    const files = this.#filesAt(real);
    if (files.length > 0) this.#uris.set(real, document.uri);
    for (const { workspace, path } of files) workspace.setBuffer(path, document.getText());
    return files;
  }

  /** Puts the disk in the place of a closed document, or else another that is open through a link. */
  forget({ uri }: TextDocument): File[] {
    const files = this.filesOf(uri);
    if (files.length === 0) return [];
    const real = realPathOf(fileURLToPath(uri));
    this.#uris.delete(real);
    for (const { workspace, path } of files) {
      workspace.setBuffer(path, undefined);
      workspace.reread([path]);
    }
    for (const other of this.open.all())
      if (other.uri !== uri && other.uri.startsWith("file:") && realPathOf(fileURLToPath(other.uri)) === real)
        this.share(other);
    return files;
  }

  /** Has each tree take in what has changed on disk. Gives those in which something has. */
  poll(): Workspace[] {
    return [...this.workspaces.values()].filter((workspace) => workspace.poll());
  }

  #filesAt(real: string): File[] {
    return [...this.workspaces.values()]
      .sort((a, b) => a.root.length - b.root.length)
      .flatMap((workspace) => {
        const path = within(workspace.root, real);
        return path ? { workspace, path } : [];
      });
  }

  #addTreeOf(file: string): void {
    const existing = nearestExisting(file);
    const folder = this.folders.find((each) => within(each, file) !== undefined);
    const root = findRoot(folder ?? dirname(existing), [existing]);
    if (this.workspaces.has(root)) return;
    const workspace = new Workspace(root);
    this.workspaces.set(root, workspace);
    for (const [real, uri] of this.#uris) {
      const path = within(root, real);
      if (path) workspace.setBuffer(path, this.open.get(uri)?.getText());
    }
  }

  uriOf({ workspace, path }: File): string {
    const real = join(workspace.root, path);
    return this.#uris.get(real) ?? pathToFileURL(real).href;
  }

  /** Editors do not count a byte-order mark. */
  rangesIn(file: File): (span: Span) => Range {
    const text = searchableText(file.workspace.store, file.path);
    const open = this.open.get(this.uriOf(file));
    const skipped = Number(!open && text.startsWith("\ufeff"));
    const document = open ?? TextDocument.create("", "", 0, text.slice(skipped));
    return ({ start, end }) => ({
      start: document.positionAt(start - skipped),
      end: document.positionAt(end - skipped),
    });
  }

  locationOf(workspace: Workspace, site: Span & { readonly path: string }): Location {
    const file = { workspace, path: site.path };
    return { uri: this.uriOf(file), range: this.rangesIn(file)(site) };
  }

  /** The edits come first, under the paths that the files have now. */
  textEditsOf(workspace: Workspace, { files }: Plan): TextDocumentEdit[] {
    return files
      .filter(({ kind, splices }) => kind !== "create" && splices.length > 0)
      .map(({ from, path, splices }) => {
        const file = { workspace, path: from ?? path };
        const [uri, rangeOf] = [this.uriOf(file), this.rangesIn(file)];
        return {
          textDocument: { uri, version: this.open.get(uri)?.version ?? null },
          edits: splices.map((splice) => ({ range: rangeOf(splice), newText: splice.text })),
        };
      });
  }

  editOf(workspace: Workspace, plan: Plan): WorkspaceEdit {
    const uriOf = (path: string): string => this.uriOf({ workspace, path });
    const renames = plan.files.flatMap(({ from, path }) =>
      from === undefined ? [] : { kind: "rename" as const, oldUri: uriOf(from), newUri: uriOf(path) },
    );
    return { documentChanges: [...this.textEditsOf(workspace, plan), ...renames] };
  }
}

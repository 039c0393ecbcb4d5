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
    if (!uri.startsWith("file:")) return undefined;
    const file = fileURLToPath(uri);
    let existing = file;
    while (!existsSync(existing)) existing = dirname(existing);
    const real = join(realPaths("/", [existing])[0] as string, relative(existing, file));
    const known = [...this.workspaces.keys()]
      .filter((each) => within(each, real) !== undefined)
      .sort()
      .at(-1);
    const root = mayAdd
      ? findRoot(this.folders.find((each) => within(each, file) !== undefined) ?? dirname(existing), [
          existing,
        ])
      : known;
    const path = root && within(root, real);
    if (!root || !path) return undefined;
    const workspace = this.workspaces.get(root) ?? new Workspace(root);
    this.workspaces.set(root, workspace);
    if (mayAdd) this.#uris.set(real, uri);
    return { workspace, path };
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

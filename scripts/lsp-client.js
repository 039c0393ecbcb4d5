import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";

const BIN = fileURLToPath(new URL("../bin/salt-codemod.js", import.meta.url));

/** Starts the built language server on a tree, and plays an editor to it. The tests and the benchmark share this. */
export async function startEditor(root, capabilities = {}) {
  const server = spawn(process.execPath, [BIN, "lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const uri = (path) => pathToFileURL(join(root, path)).href;
  const [published, messages, waiting] = [new Map(), [], new Set()];
  let version = 0;
  connection.onNotification("textDocument/publishDiagnostics", (params) => {
    published.set(params.uri, params);
    for (const wake of waiting) wake();
  });
  connection.onRequest("window/showMessageRequest", ({ message }) => void messages.push(message));
  connection.onRequest("client/registerCapability", () => null);
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: uri("."), capabilities });
  await connection.sendNotification("initialized", {});

  /** The first diagnostics of a file, now or later, that `accept` takes. */
  const diagnostics = (path, accept = () => true) =>
    new Promise((resolve) => {
      const wake = () => {
        const params = published.get(uri(path));
        if (!params || !accept(params.diagnostics, params.version)) return;
        waiting.delete(wake);
        resolve(params.diagnostics);
      };
      waiting.add(wake);
      wake();
    });
  const send = (method, path, document, rest) => {
    const own = ++version;
    connection.sendNotification(method, {
      textDocument: { uri: uri(path), version: own, ...document },
      ...rest,
    });
    return diagnostics(path, (_, seen) => seen === own);
  };
  return {
    uri,
    messages,
    diagnostics,
    connection,
    open: (path, text = readFileSync(join(root, path), "utf8")) =>
      send("textDocument/didOpen", path, { languageId: "sls", text }),
    change: (path, text) => send("textDocument/didChange", path, {}, { contentChanges: [{ text }] }),
    ask: (method, path, params) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uri(path) }, ...params }),
    stop() {
      connection.dispose();
      server.kill();
    },
  };
}

import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client;

export function activate() {
  const command = workspace.getConfiguration("saltCodemod").get("command");
  // By name and not by language, since other extensions may claim these files.
  const documentSelector = [{ scheme: "file", pattern: "**/*.{sls,jinja,jinja2,j2}" }];
  client = new LanguageClient(
    "saltCodemod",
    "salt-codemod",
    { command, args: ["lsp"] },
    { documentSelector },
  );
  return client.start();
}

export function deactivate() {
  return client?.stop();
}

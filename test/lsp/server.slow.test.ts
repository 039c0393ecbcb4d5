import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { startEditor } from "../../scripts/lsp-client.js";
import { scratch, writeFiles } from "../support/scratch.ts";

const FILES = {
  "pillar/top.sls": "base:\n  '*':\n    - web\n",
  "pillar/web.sls": "web:\n  port: 8080\n  token: hunter22\n",
  "salt/top.sls": "base:\n  '*':\n    - web\n    - site\n",
  "salt/lib.jinja": "\ufeff{% macro greet(who) %}hi {{ who }}{% endmacro %}\r\n",
  "salt/web/init.sls":
    "nginx:\n  pkg.installed: []\n\nconf:\n  file.managed:\n    - source: salt://web/site.conf\n",
  "salt/web/site.conf": "listen\n",
  "salt/site.sls": `{% from 'lib.jinja' import greet %}
include:
  - web

site:
  cmd.run:
    - name: é😀 {{ greet('a') }} {{ salt['pillar.get']('web:token') }}
    - require:
      - pkg: nginx
`,
};
const SITE = "salt/site.sls";

async function start(files = FILES, capabilities = {}) {
  const root = scratch(files);
  const editor = await startEditor(root, capabilities);
  onTestFinished(editor.stop);
  const texts = { ...files };
  const documentOf = (path) => TextDocument.create("", "", 0, texts[path].replace(/^\ufeff/, ""));
  const pathOf = (uri) => relative(root, fileURLToPath(uri));
  return {
    ...editor,
    root,
    type(path, text) {
      texts[path] = text;
      return editor.change(path, text);
    },
    /** Asks at the `|` of a text that the file has. */
    at(method, path, marked, params) {
      const offset = texts[path].lastIndexOf(marked.replace("|", "")) + marked.indexOf("|");
      return editor.ask(method, path, { position: documentOf(path).positionAt(offset), ...params });
    },
    shown: (locations) =>
      locations
        .map(
          ({ uri, range }) =>
            `${pathOf(uri)}:${range.start.line + 1} ${documentOf(pathOf(uri)).getText(range)}`,
        )
        .sort(),
    applied: ({ documentChanges }) =>
      Object.fromEntries(
        documentChanges.map(({ textDocument, edits, oldUri, newUri }) =>
          oldUri
            ? [pathOf(oldUri), `-> ${pathOf(newUri)}`]
            : [
                pathOf(textDocument.uri),
                TextDocument.applyEdits(documentOf(pathOf(textDocument.uri)), edits),
              ],
        ),
      ),
  };
}
const codes = (diagnostics) => diagnostics.map(({ code, range }) => `${range.start.line + 1} ${code}`);
const replaced = (path, from, to) => ({ [path]: FILES[path].replace(/^\ufeff/, "").replaceAll(from, to) });

test("reports as you type, in the files that an edit affects too, and offers the fix", async () => {
  const editor = await start();
  const web = "salt/web/init.sls";
  expect(await editor.open(web)).toEqual([]);
  const typed = await editor.type(web, FILES[web].replace("nginx", "server").replace("managed", "manged"));
  expect(codes(typed)).toEqual(["5 unknown-function"]);
  expect(codes(await editor.diagnostics(SITE))).toEqual(["9 missing-state"]);

  const [action] = await editor.ask("codeAction", web, {
    range: typed[0].range,
    context: { diagnostics: typed },
  });
  expect(editor.applied(action.edit)).toEqual(replaced(web, "nginx", "server"));
  await editor.type(web, FILES[web]);
  await editor.diagnostics(SITE, (all) => all.length === 0);
  expect(readFileSync(join(editor.root, web), "utf8")).toBe(FILES[web]);
});

test.each(["{{ pillar.", "{{ a | }}", "{% if a %}", "{% if", "{# note", "{% endfor %}"])(
  "a half-typed %s costs only its own state",
  async (tag) => {
    const editor = await start();
    const text = `first:\n  cmd.run:\n    - name: ${tag}\n\nsecond:\n  pkg.instaled:\n    - name: {{ 'a' }}\n`;
    expect(codes(await editor.open(SITE, text))).toEqual(["3 jinja-syntax", "6 unknown-function"]);
  },
);

test("finds definitions and references, after text that is not ASCII too", async () => {
  const editor = await start();
  await editor.open(SITE);
  await editor.open("salt/web/init.sls");
  const defined = async (marked, path = SITE) => editor.shown(await editor.at("definition", path, marked));
  expect(await defined("pkg: ng|inx")).toEqual(["salt/web/init.sls:1 nginx"]);
  expect(await defined("- w|eb")).toEqual(["salt/web/init.sls:1 "]);
  expect(await defined("'lib.|jinja'")).toEqual(["salt/lib.jinja:1 "]);
  expect(await defined("{{ gre|et")).toEqual(["salt/lib.jinja:1 greet"]);
  expect(await defined("web:to|ken")).toEqual(["pillar/web.sls:3 token"]);
  expect(await defined("'w|eb:token")).toEqual(["pillar/web.sls:1 web"]);
  expect(await defined("site.|conf", "salt/web/init.sls")).toEqual(["salt/web/site.conf:1 "]);
  const context = { includeDeclaration: false };
  expect(editor.shown(await editor.at("references", "salt/web/init.sls", "ng|inx", { context }))).toEqual([
    "salt/site.sls:9 nginx",
  ]);
  expect(editor.shown(await editor.at("references", SITE, "web:to|ken", { context }))).toEqual([
    "salt/site.sls:7 token",
  ]);
});

test("renames each kind of name, and refuses what is unsafe with the reason", async () => {
  const editor = await start();
  await editor.open(SITE);
  const renamed = async (marked, newName) => {
    // Saving tells the server that the last rename was not made.
    writeFiles(editor.root, FILES);
    return editor.applied(await editor.at("rename", SITE, marked, { newName }));
  };
  expect(await renamed("{{ gre|et", "hello")).toEqual({
    ...replaced(SITE, "greet", "hello"),
    ...replaced("salt/lib.jinja", "greet", "hello"),
  });
  expect(await renamed("web:to|ken", "secret")).toEqual({
    ...replaced(SITE, "token", "secret"),
    ...replaced("pillar/web.sls", "token", "secret"),
  });
  expect(await renamed("pkg: ng|inx", "server")).toMatchObject(replaced(SITE, "nginx", "server"));
  expect(await renamed("- w|eb", "http")).toMatchObject({
    ...replaced("salt/top.sls", "web", "http"),
    "salt/web/site.conf": "-> salt/http/site.conf",
  });
  await expect(renamed("pkg: ng|inx", "site")).rejects.toThrow(/salt\/site.sls:5: /);

  const files = [{ oldUri: editor.uri("salt/web/site.conf"), newUri: editor.uri("salt/web/a.conf") }];
  const edit = await editor.connection.sendRequest("workspace/willRenameFiles", { files });
  expect(editor.applied(edit)).toEqual(replaced("salt/web/init.sls", "site.conf", "a.conf"));
});

test("completes what the place calls for", async () => {
  const editor = await start();
  await editor.open(SITE);
  for (const [typed, wanted, unwanted] of [
    ["a:\n  file.ma", "file.managed", "nginx"],
    ["a:\n  file.managed:\n    - sou", "source", "cwd"],
    ["a:\n  file.managed:\n  - require:\n    - pkg: ", "nginx", "conf"],
    ["a:\n  file.managed:\n    - watch:\n      - ", "file: conf", "source"],
    ["a:\n  file.managed:\n    - source: salt://w", "web/site.conf", "web.sls"],
    ["include:\n  - ", "web", "top"],
    ["{{ salt['pillar.get']('web:", "token", "web"],
    ["{{ pillar.web.", "port", "web"],
    ["{{ salt['gra", "grains.get", "file.managed"],
  ]) {
    await editor.type(SITE, typed);
    const labels = (await editor.at("completion", SITE, `${typed}|`)).map(({ label }) => label);
    expect([typed, labels.includes(wanted), labels.includes(unwanted)]).toEqual([typed, true, false]);
  }
});

test("hovers without a pillar value, outlines and formats", async () => {
  const editor = await start();
  await editor.open(SITE);
  const hover = async (marked) => (await editor.at("hover", SITE, marked)).contents.value;
  expect(await hover("cmd.r|un")).toMatch(/^cmd\.run\(name, cwd=, /);
  expect(await hover("pillar.g|et")).toMatch(/^pillar\.get\(key, default=/);
  expect(await hover("web:to|ken")).toBe("Pillar key web:token, defined at\npillar/web.sls:3");
  expect(await hover("{{ gre|et")).toBe("Macro greet(who), defined at\nsalt/lib.jinja:1");
  expect(await editor.ask("documentSymbol", SITE)).toMatchObject([
    { name: "site", children: [{ name: "cmd.run" }] },
  ]);
  await editor.type(SITE, "a:\n    test.nop:\n    - name: {{1}}\n");
  const edits = await editor.ask("formatting", SITE, { options: {} });
  expect(editor.applied({ documentChanges: [{ textDocument: { uri: editor.uri(SITE) }, edits }] })).toEqual({
    [SITE]: "a:\n  test.nop:\n    - name: {{ 1 }}\n",
  });
});

test.each([
  ["the editor tells", { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } }],
  ["it cannot", {}],
])("notices a file that changes on disk, where %s", async (_, capabilities) => {
  const editor = await start(FILES, capabilities);
  await editor.open(SITE);
  writeFiles(editor.root, { "salt/web/init.sls": "server:\n  pkg.installed: []\n", "salt/new.sls": "a: [" });
  const changes = ["salt/web/init.sls", "salt/new.sls"].map((path) => ({ uri: editor.uri(path), type: 2 }));
  if (capabilities.workspace)
    editor.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
  expect(codes(await editor.diagnostics(SITE, (all) => all.length > 0))).toEqual([
    expect.stringMatching(/^9 /),
  ]);
  expect(codes(await editor.diagnostics("salt/new.sls"))).toEqual(["1 yaml-syntax"]);
});

const WATCHING = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
const ONE = "one:\n  test.nop\n";
const NEEDS = "include: [a]\ntwo:\n  test.nop:\n    - require:\n      - test: one\n";
const PAIR = { "salt/top.sls": "base:\n  '*': [a, b]\n", "salt/a.sls": ONE, "salt/b.sls": NEEDS };
const renameOne = (editor) => editor.at("rename", "salt/a.sls", "o|ne", { newName: "uno" });
/** The line of each edit to a file. */
const linesIn = ({ documentChanges }, uri) =>
  documentChanges.flatMap(({ textDocument, edits }) =>
    textDocument.uri === uri ? edits.map(({ range }) => range.start.line + 1) : [],
  );

test("renames by the disk as it is now, and not while an earlier edit is unseen", async () => {
  const editor = await start(PAIR, WATCHING);
  await editor.open("salt/a.sls");
  expect(linesIn(await renameOne(editor), editor.uri("salt/b.sls"))).toEqual([5]);
  await expect(renameOne(editor)).rejects.toThrow("save salt/b.sls first");
  writeFiles(editor.root, { "salt/b.sls": `# New\n${NEEDS}` });
  expect(linesIn(await renameOne(editor), editor.uri("salt/b.sls"))).toEqual([6]);
});

test("sees a buffer of a nested repository from the tree around it", async () => {
  const inner = "formula/b.sls";
  const editor = await start({
    ".git/HEAD": "",
    ".salt-codemod.yaml": "version: 1\nstate_roots: [salt, formula]\n",
    "formula/.git/HEAD": "",
    "salt/a.sls": ONE,
    [inner]: NEEDS,
  });
  await editor.open(inner, `# New\n${NEEDS}`);
  await editor.open("salt/a.sls");
  expect(linesIn(await renameOne(editor), editor.uri(inner))).toEqual([6]);
});

test("keeps a buffer when a link to its file is closed", async () => {
  const editor = await start(PAIR);
  symlinkSync("b.sls", join(editor.root, "salt/c.sls"));
  await editor.open("salt/a.sls");
  await editor.open("salt/b.sls", `# New\n${NEEDS}`);
  await editor.open("salt/c.sls");
  editor.connection.sendNotification("textDocument/didClose", {
    textDocument: { uri: editor.uri("salt/c.sls") },
  });
  expect(linesIn(await renameOne(editor), editor.uri("salt/b.sls"))).toEqual([6]);
});

test("offers fixes for the text as it is, straight after an edit", async () => {
  const editor = await start(PAIR);
  const text = (above) => `one:\n  test.nop:\n${above}    - t: 12:30:45\n`;
  await editor.open("salt/a.sls", text(""));
  editor.type("salt/a.sls", text("    - u: true\n"));
  const range = { start: { line: 0, character: 0 }, end: { line: 9, character: 0 } };
  const [{ edit }] = await editor.ask("codeAction", "salt/a.sls", { range, context: { diagnostics: [] } });
  expect(editor.applied(edit)["salt/a.sls"]).toMatch(/u: true\n {4}- t: ['"]12:30:45['"]/);
});

test("follows a folder that moves before any file is open, and that holds an ignored file", async () => {
  const editor = await start({
    ...FILES,
    ".git/HEAD": "",
    ".gitignore": ".DS_Store\n",
    "salt/web/.DS_Store": "",
  });
  const files = [{ oldUri: editor.uri("salt/web"), newUri: editor.uri("salt/http") }];
  const edit = await editor.connection.sendRequest("workspace/willRenameFiles", { files });
  expect(editor.applied(edit)).toMatchObject(replaced("salt/top.sls", "web", "http"));
});

test("never shows an ID that pillar prints, and completes only what is valid in place", async () => {
  const secret = "{{ pillar.web.token }}:\n  test.nop\n\n'yes':\n  test.nop\n";
  const editor = await start({
    ...FILES,
    "pillar/web.sls": `${FILES["pillar/web.sls"]}  a-b: 1\n`,
    [SITE]: secret,
  });
  await editor.open(SITE);
  expect((await editor.at("hover", SITE, "{|{")).contents.value).toMatch(
    /^State \{\{ pillar.web.token \}\},/,
  );
  expect(await editor.at("prepareRename", SITE, "{|{")).not.toHaveProperty("placeholder");
  await expect(editor.at("rename", SITE, "{|{", { newName: "a" })).rejects.toThrow(/^this ID is made from/);
  const labelsAfter = async (typed) => {
    await editor.type(SITE, secret + typed);
    return (await editor.at("completion", SITE, `${typed}|`)).map(({ label }) => label);
  };
  expect(await labelsAfter("b:\n  cmd.run:\n    - require:\n      - test: ")).toEqual([
    expect.stringMatching(/^['"]yes['"]$/),
  ]);
  expect(await labelsAfter("# {{ pillar.web.")).toEqual(["port", "token"]);
});

test("polls a folder that is empty", async () => {
  const editor = await start({ ...PAIR, "salt/b.sls": "b:\n  file.managed:\n    - source: salt://x/y/z\n" });
  mkdirSync(join(editor.root, "salt/x/y"), { recursive: true });
  await editor.open("salt/b.sls");
  await editor.diagnostics("salt/b.sls", (all) => all.length > 0);
  writeFiles(editor.root, { "salt/x/y/z": "" });
  expect(await editor.diagnostics("salt/b.sls", (all) => all.length === 0)).toEqual([]);
});

test("blames nothing else on a half-typed tag, and names it when it refuses", async () => {
  const importer = `{% from 'm.jinja' import m %}\n${NEEDS}three:\n  test.npo\n`;
  const editor = await start({ ...PAIR, "salt/m.jinja": "", "salt/b.sls": importer });
  const branches = "{% if grains.a %}\nx: test.nop\n{% els\nx: test.nop\n{% endif %}\n";
  await editor.open("salt/m.jinja", "{% set m = {'a': 1,, } %}\n");
  await editor.open("salt/a.sls", "one{{ :\n  test.nop\n");
  expect(codes(await editor.open("salt/c.sls", branches))).toEqual(["3 jinja-syntax"]);
  expect(codes(await editor.diagnostics("salt/b.sls"))).toEqual(["8 unknown-function"]);
  await editor.type("salt/a.sls", ONE);
  await expect(renameOne(editor)).rejects.toThrow("salt/m.jinja:1: finish this tag first");
});

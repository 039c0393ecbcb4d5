import { edit, type SaltTree, type TransformContext } from "salt-codemod/internal";

export const PUBLISH = "salt-call --out=json publish.publish";
export const ping = (seconds: number): string => `test.ping timeout=${seconds} 2>/dev/null | grep -q true`;
export const about = (name: string, seconds: number): string =>
  `{# ${name}: a shell command for the onlyif of certificate states, so that they\n   can be skipped while the CA is down. It succeeds if the CA minion answers a\n   peer test.ping within ${seconds}s. #}`;

/** What Jinja may print for a `ca_server` that is not set. Salt then signs locally, so there is no one to ping. */
const NO_SERVER = ["", "none", "null", "~", "false", "no", "off"];

export const meansNoServer = (value: unknown): boolean =>
  NO_SERVER.includes(String(value).trim().toLowerCase());

/** A Jinja test that is true where `code` gives no server. */
export const lacksServer = (code: string): string =>
  `not ${code} or ${code} | string | trim | lower in [${NO_SERVER.map((word) => `'${word}'`).join(", ")}]`;

const unlessLocal = (command: string): string =>
  `{% if ${lacksServer("server")} -%}\ntrue\n{%- else -%}\n${command}\n{%- endif %}`;

const DEFINES_MACRO = /\bmacro\s+ca_reachable\b/;
/** The body of a macro that pings whatever it is given. */
const BARE_PING = /(?<=\{% macro ca_reachable\(server\) -%\}\r?\n)salt-call .*?(?=\r?\n\{%- endmacro %\})/;

export function existingMacroFile(root: string, tree: SaltTree): string | undefined {
  return tree.search(DEFINES_MACRO).find((path) => !path.endsWith(".sls") && tree.stateRootOf(path) === root);
}

/** Returns the keys of the changes that a gate which imports the macro from `path` needs. */
export function defineMacro(
  path: string,
  { tree, options, change }: TransformContext<{ readonly pingTimeout: number }>,
): string[] {
  const existing = tree.has(path) ? tree.document(path) : undefined;
  if (existing && DEFINES_MACRO.test(existing.source)) return [];
  const macro = `${about("ca_reachable", options.pingTimeout)}
{% macro ca_reachable(server) -%}
${unlessLocal(`${PUBLISH} {{ server | string | quote }} ${ping(options.pingTimeout)}`)}
{%- endmacro %}`;
  const key = `ca_reachable in ${path}`;
  const message =
    "this file is new, and the gated states do not render without it. Add it to any list of files that you package or deploy";
  change(
    "define the ca_reachable macro",
    existing ? edit.appendStatements(existing, macro) : edit.createFile(path, `${macro}\n`),
    {
      key,
      supporting: true,
      notes: existing ? [] : [{ at: { path }, severity: "warning", code: "package-new-file", message }],
    },
  );
  return [key];
}

/** Makes each macro that would ping an empty server give `true` for it. */
export function mendMacros({ tree, change }: Pick<TransformContext, "tree" | "change">): void {
  for (const path of tree.search(BARE_PING)) {
    tree.tryDocument(path, (document) => {
      const { index: start, 0: command } = BARE_PING.exec(document.source) as RegExpExecArray;
      const text = unlessLocal(command).replaceAll("\n", document.source.includes("\r\n") ? "\r\n" : "\n");
      const splice = { start, end: start + command.length, text };
      change("make ca_reachable true where there is no server", edit.raw(document, [splice]));
    });
  }
}

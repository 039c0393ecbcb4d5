/** What a file's renderer line, or the lack of one, puts it through. */
interface Renderers {
  readonly jinja: boolean;
  /** Whether it is YAML once Jinja has run, with no other template language before that. */
  readonly yaml: boolean;
}

const ALIASES: Record<string, string> = { yaml_jinja: "jinja|yaml", json_jinja: "jinja|json" };
/** Renderers that leave the layout of states alone. */
const NEUTRAL = new Set(["jinja", "yaml", "gpg", "nacl"]);

export function renderersOf(source: string): Renderers {
  // Salt takes `#!/bin/sh` for no renderer line.
  const line = /^\ufeff?#!(?!\/)(.*)/.exec(source)?.[1]?.trim();
  if (line === undefined) return { jinja: true, yaml: true };
  const names = (ALIASES[line] ?? line).split("|").map((part) => part.trim().split(/\s/)[0] ?? "");
  return {
    jinja: names.includes("jinja"),
    yaml: names.indexOf("yaml") > names.lastIndexOf("jinja") && names.every((name) => NEUTRAL.has(name)),
  };
}

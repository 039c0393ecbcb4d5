import type { YamlNode } from "../document/node.ts";
import { YamlTemplate } from "../document/template.ts";
import type { JinjaOptions } from "../jinja/ast.ts";
import { locator, SourceError } from "../jinja/source.ts";
import type { Files } from "./files.ts";
import { prefilter } from "./prefilter.ts";
import { renderersOf } from "./renderers.ts";

/** The Jinja environments that Salt renders with: `jinja_sls_env` and `jinja_env`. */
export interface JinjaSettings {
  readonly sls?: JinjaOptions | undefined;
  readonly templates?: JinjaOptions | undefined;
}

/** A setting that this tool cannot work under. */
export class UnsupportedSetting extends Error {}

const CONVENTIONAL_CONFIG =
  /^(?:(?:etc|conf|config|salt|saltstack|srv)\/){0,3}master(?:\.conf|\.d\/[^/]+\.conf)?$/;
/** Jinja's settings that change its syntax, each with the only value that can be read. */
export const JINJA_SYNTAX = new Map([
  ["block_start_string", "{%"],
  ["block_end_string", "%}"],
  ["variable_start_string", "{{"],
  ["variable_end_string", "}}"],
  ["comment_start_string", "{#"],
  ["comment_end_string", "#}"],
  ["line_statement_prefix", ""],
  ["line_comment_prefix", ""],
]);

function changesSyntax(name: string, value: string): boolean {
  const standard = JINJA_SYNTAX.get(name);
  return standard !== undefined && standard !== value.replace(/^(?:null|~)$/, "");
}

export const isMasterConfig = (path: string): boolean => CONVENTIONAL_CONFIG.test(path);

/** The top-level settings with these names, in master configs at conventional paths. */
export function masterSettings(files: Files, names: readonly string[]): YamlNode[] {
  const mention = prefilter.topKey(...names);
  return files.paths.filter(isMasterConfig).flatMap((path) => {
    try {
      const source = files.read(path);
      const file = mention.test(source) ? new YamlTemplate(path, source, false) : undefined;
      return file?.roots(file.main, mention).filter(({ name }) => names.includes(name ?? "")) ?? [];
    } catch (error) {
      if (error instanceof SourceError) return [];
      throw error;
    }
  });
}

const HEADER = /^\ufeff?(?:#!(?!\/).*\r?\n)?#jinja2:(.*)/;

/** `options` as a file's own `#jinja2: {...}` line overrides them. */
export function withHeader(options: JinjaOptions, source: string): JinjaOptions {
  const header = HEADER.exec(source);
  let given: Record<string, unknown>;
  try {
    given = { ...(JSON.parse(header?.[1] ?? "{}") as object) };
  } catch {
    // Salt passes over a header that is not JSON.
    return options;
  }
  const changed = Object.keys(given).find((name) => changesSyntax(name, String(given[name])));
  if (changed) {
    const message = `its #jinja2 line changes ${changed}, and only the standard delimiters can be read. Edit it by hand`;
    throw new SourceError(message, source.indexOf("#jinja2:"), "changed-delimiters");
  }
  return {
    trimBlocks: Boolean(given.trim_blocks ?? options.trimBlocks),
    lstripBlocks: Boolean(given.lstrip_blocks ?? options.lstripBlocks),
  };
}

export function isTrue(text: string | undefined): boolean {
  return /^(?:true|yes|on)$/i.test(text ?? "");
}

function unsupported({ path, file, start }: YamlNode, problem: string): UnsupportedSetting {
  const advice =
    "If this config does not render this tree, give the tree's own Jinja settings in .salt-codemod.yaml";
  return new UnsupportedSetting(`${path}:${locator(file.source)(start).line}: ${problem}. ${advice}`);
}

export function jinjaSettingsOf(files: Files): JinjaSettings {
  const settings = masterSettings(files, [
    "jinja_env",
    "jinja_sls_env",
    "jinja_trim_blocks",
    "jinja_lstrip_blocks",
  ]);
  const renderer = masterSettings(files, ["renderer"]).find(({ scalar }) => {
    const { jinja, yaml } = renderersOf(`#!${scalar?.literal}`);
    return scalar?.literal !== undefined && !(jinja && yaml);
  });
  if (renderer)
    throw unsupported(
      renderer,
      `the default renderer is ${renderer.scalar?.text}, and only jinja|yaml can be read`,
    );
  const environment = (name: string): JinjaOptions => {
    const entries = settings.filter((node) => node.name === name).flatMap((node) => node.entries);
    const changed = entries.find((entry) => changesSyntax(entry.name ?? "", entry.scalar?.text ?? ""));
    if (changed)
      throw unsupported(
        changed,
        `${name} changes Jinja's ${changed.name}, and only the standard delimiters can be read`,
      );
    const isOn = (option: string): boolean =>
      [...entries, ...settings].some(
        (node) => (node.name === option || node.name === `jinja_${option}`) && isTrue(node.scalar?.literal),
      );
    return { trimBlocks: isOn("trim_blocks"), lstripBlocks: isOn("lstrip_blocks") };
  };
  return { sls: environment("jinja_sls_env"), templates: environment("jinja_env") };
}

/** Where the lines end that tell Salt how to read a file: a renderer line, and a `#jinja2:` line. */
export const headerEnd = (source: string): number =>
  /^\ufeff?(?:#!(?!\/).*\n)?(?:#jinja2:.*\n)?/.exec(source)?.[0].length ?? 0;

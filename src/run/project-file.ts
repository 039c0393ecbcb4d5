import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { problemWithCodes } from "../check/choice.ts";
import type { JinjaOptions } from "../jinja/ast.ts";
import type { CheckSettings, TreeSettings } from "../model/tree/settings.ts";
import { RELEASES } from "../salt/releases.ts";
import { JINJA_SYNTAX } from "../salt/settings.ts";
import { within } from "./disk/root.ts";
import { houseRule } from "./load/house-rule.ts";
import { readSettings, type Setting } from "./load/settings-file.ts";
import type { Profile, ProfileData } from "./profile.ts";

/** What a tree's `.salt-codemod.yaml` says. Roots and Jinja settings that it leaves out are discovered. */
export interface ProjectFile extends TreeSettings {
  readonly root: string;
  readonly exclude: readonly string[];
  readonly profiles: readonly Profile[];
  /** Each transform's defaults. They are checked when it is loaded, since loading may run code. */
  readonly options: readonly Setting[];
}

export const PROJECT_FILE = ".salt-codemod.yaml";
const KEYS = [
  "version",
  "state_roots",
  "pillar_roots",
  "exclude",
  "entry_points",
  "options",
  "jinja_env",
  "jinja_sls_env",
  "profiles",
  "check",
];
const PROFILE_TEXT = ["name", "minion"];
const PROFILE_DATA = ["grains", "pillar", "mocks", "config"];

const OTHER_JINJA = ["trim_blocks", "lstrip_blocks", "newline_sequence", "keep_trailing_newline"];

/** Reads the project file at the top of a tree. A tree without one has no settings. It runs no code. */
export function readProjectFile(root: string): ProjectFile {
  const file = join(root, PROJECT_FILE);
  const entries = lstatSync(file, { throwIfNoEntry: false })
    ? readSettings(file, PROJECT_FILE, "the project file").entries(KEYS)
    : new Map<string, Setting>();
  const items = (key: string): Setting[] | undefined => entries.get(key)?.items();
  const globs = (key: string): string[] =>
    items(key)?.map((glob) => glob.text() || glob.fail("a glob is empty")) ?? [];
  const [sls, templates] = [entries.get("jinja_sls_env"), entries.get("jinja_env")];
  const check = entries.get("check");
  return {
    root,
    stateRoots: items("state_roots")?.map((folder) => folderIn(root, folder)),
    pillarRoots: items("pillar_roots")?.map((folder) => folderIn(root, folder)),
    jinja: (sls ?? templates) && {
      sls: sls && environment(sls),
      templates: templates && environment(templates),
    },
    exclude: globs("exclude"),
    entryPoints: globs("entry_points"),
    profiles: items("profiles")?.map(profile) ?? [],
    check: check && checkSettings(check),
    options: [...(entries.get("options")?.entries().values() ?? [])],
  };
}

function checkSettings(setting: Setting): CheckSettings {
  const entries = setting.entries(["salt", "select", "ignore", "external", "rules"]);
  const rules = entries.get("rules")?.items().map(houseRule);
  const codes = (key: string): string[] | undefined =>
    entries
      .get(key)
      ?.items()
      .map((code) => {
        const problem = problemWithCodes([code.text()], { rules });
        return problem ? code.fail(problem) : code.text();
      });
  const salt = entries.get("salt");
  const select = codes("select");
  return {
    salt:
      salt &&
      (RELEASES.find((release) => release === salt.text()) ??
        salt.fail(`salt must be one of ${RELEASES.join(", ")}`)),
    select:
      select?.length === 0
        ? entries.get("select")?.fail("select names no rule. Remove it to have them all")
        : select,
    ignore: codes("ignore"),
    rules,
    external: entries
      .get("external")
      ?.items()
      .map((name) => name.text()),
  };
}

function folderIn(root: string, setting: Setting): string {
  const folder = resolve(root, setting.text());
  const isFolder = existsSync(folder) && statSync(folder).isDirectory();
  return (
    (isFolder ? within(realpathSync.native(root), realpathSync.native(folder)) : undefined) ??
    setting.fail(`${setting.text()} is not a folder inside the tree. Give its path from ${root}`)
  );
}

function environment(setting: Setting): JinjaOptions {
  const entries = setting.entries([...OTHER_JINJA, ...JINJA_SYNTAX.keys()]);
  for (const [name, standard] of JINJA_SYNTAX) {
    const given = entries.get(name);
    if (given && !given.isEmpty && given.text() !== standard) {
      given.fail(
        `${setting.name} changes Jinja's ${name}, and only the standard delimiters can be read. ` +
          "A tree that is rendered this way has to be edited by hand",
      );
    }
  }
  return {
    trimBlocks: entries.get("trim_blocks")?.boolean() ?? false,
    lstripBlocks: entries.get("lstrip_blocks")?.boolean() ?? false,
  };
}

function profile(setting: Setting): Profile {
  if (!setting.isMapping) setting.fail("a profile must be a mapping, such as `- minion: web1`");
  const dataIn = (entry: Setting): ProfileData =>
    entry.isMapping ? (entry.data() as ProfileData) : entry.text();
  const mapping = <T>(entry: Setting, read: (each: Setting) => T): Record<string, T> =>
    Object.fromEntries([...entry.entries()].map(([key, each]) => [key, read(each)]));
  const valueIn = (entry: Setting): Profile[keyof Profile] => {
    if (entry.name === "standIn") return entry.boolean();
    if (entry.name === "assume") return mapping(entry, (file) => mapping(file, (test) => test.boolean()));
    if (PROFILE_TEXT.includes(entry.name)) return entry.text();
    return Array.isArray(entry.data()) ? entry.items().map(dataIn) : dataIn(entry);
  };
  const entries = setting.entries([...PROFILE_TEXT, ...PROFILE_DATA, "standIn", "assume"]);
  return Object.fromEntries([...entries].map(([key, entry]) => [key, valueIn(entry)]));
}

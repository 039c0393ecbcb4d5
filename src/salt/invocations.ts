/** What a value names. `sls` and `id` may be several names with commas between. `upward` is looked for in each folder above another. */
export type ReferenceKind =
  "sls" | "id" | "file" | "folder" | "prefix" | "sls prefix" | "defaults" | "upward" | "pillar file";

const BY_SLS = "apply test sls show_sls show_low_sls sls_exists orchestrate orch orchestrate_show_sls".split(
  " ",
);
const LISTERS = ["list_master", "list_master_dirs", "list_master_symlinks", "list_states"];

/** The functions that are handed the names of states or files, with their leading parameters. */
const PARAMETERS = new Map<string, readonly string[]>([
  ...BY_SLS.map((name): [string, string[]] => [`state.${name}`, ["mods"]]),
  ...LISTERS.map((name): [string, string[]] => [`cp.${name}`, ["saltenv", "prefix"]]),
  ["state.sls_id", ["id_", "mods"]],
  ["state.id_exists", ["ids", "mods"]],
  ["state.top", ["topfn"]],
  ["defaults.get", ["key"]],
  ["slsutil.file_exists", ["path"]],
  ["slsutil.path_exists", ["path"]],
  ["slsutil.dir_exists", ["path"]],
  ["slsutil.findup", ["startpath", "filenames"]],
  ["jinja.load_map", ["path"]],
  ["jinja.import_yaml", ["path"]],
  ["jinja.import_json", ["path"]],
  ["pillar.file_exists", ["path"]],
]);

const NAMED_BY = new Map<string, ReferenceKind>([
  ["mods", "sls"],
  ["exclude", "sls"],
  ["id_", "id"],
  ["ids", "id"],
  ["topfn", "file"],
  ["prefix", "prefix"],
  ["path", "file"],
  ["startpath", "file"],
  ["filenames", "upward"],
]);

export function parametersOf(called: string): readonly string[] | undefined {
  return PARAMETERS.get(called);
}

/** What an argument of such a function names, by its keyword or its position. */
export function namedBy(called: string, given: string | number): ReferenceKind | undefined {
  const parameter = typeof given === "number" ? PARAMETERS.get(called)?.[given] : given;
  const isOwn = PARAMETERS.get(called)?.includes(parameter ?? "") || called.startsWith("state.");
  if (!isOwn) return undefined;
  if (called === "cp.list_states" && parameter === "prefix") return "sls prefix";
  if (called === "defaults.get") return "defaults";
  return called === "pillar.file_exists" ? "pillar file" : NAMED_BY.get(parameter ?? "");
}

/** Whether a call lists every file of the tree, since its arguments give no prefix. */
export function listsAll(called: string, given: readonly (string | number)[]): boolean {
  return (
    namedBy(called, "prefix") !== undefined &&
    called.startsWith("cp.") &&
    !given.some((each) => namedBy(called, each))
  );
}

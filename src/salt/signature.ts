/** The parameters of a Python function. */
export interface Signature {
  readonly names: readonly string[];
  readonly required: readonly string[];
  /** Whether it has `**kwargs`. */
  readonly takesAny: boolean;
}

/** Reads `name timeout= **kwargs`, in which `=` marks a default. */
export function parseSignature(text: string): Signature {
  const words = text.match(/(?<![*\w])\w+=?/g) ?? [];
  return {
    names: words.map((word) => word.replace("=", "")),
    required: words.filter((word) => !word.endsWith("=")),
    takesAny: text.includes("**"),
  };
}

/** What holds whichever of several functions is the one that Salt loads. */
export function loosest(signatures: readonly Signature[]): Signature {
  const names = [...new Set(signatures.flatMap((each) => each.names))];
  return {
    names,
    required: names.filter((name) => signatures.every(({ required }) => required.includes(name))),
    takesAny: signatures.some(({ takesAny }) => takesAny),
  };
}

/** The arguments that any state takes, other than requisites. */
export const GLOBAL_ARGUMENTS: readonly string[] = (
  "check_cmd cmd_opts_exclude creates failhard fire_event fun name names no_log onfail_stop onlyif order " +
  "parallel prerequired reload_grains reload_modules reload_pillar retry runas runas_password saltenv state umask unless"
).split(" ");

/** The state system reads these too, but passes them on, so that only a function with `**kwargs` can have them. */
export const PASSED_ON_ARGUMENTS: readonly string[] =
  "aggregate cwd env prepend_path provider root shell success_retcodes timeout".split(" ");

/** These fetch a `source`, and hand its template `context`, `defaults` and every argument that they do not know. */
export const managesFiles = (called: string | undefined): boolean =>
  called === "file.managed" || called === "file.recurse";

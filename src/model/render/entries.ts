import { searchableText } from "../../salt/files.ts";
import { callsKnownModule } from "../../salt/modules.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { renderersOf } from "../../salt/renderers.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Entry } from "./render.ts";

const YAML_FILE =
  /(?:\.ya?ml|\.tst|(?:^|\/)(?:master|minion)(?:\.conf|\.d\/[^/]+)?|pillar\.example)(?:\.j2|\.jinja2?)?$/;
/** `base:` over a target, which is over a list of names. */
const TOP_SHAPE =
  /^\ufeff?["']?base["']?:[ \t]*\r?\n(?:\s*(?:#|\{[%#]).*\n)*\s+\S.*:[ \t]*\r?\n(?:\s*(?:#|\{[%#]).*\n)*\s+- /m;
const MAY_REFER = prefilter.any(
  /\{%|salt:\/\/|\bstate\.\w/,
  /^[ \t\ufeff]*(?:reactor|sls_list|top_file|state_top|master_tops):/m,
  TOP_SHAPE,
);

/** How a file is rendered when nothing else loads it. */
export function entryAt(tree: SaltTree, path: string): Entry {
  const role = path.endsWith(".sls") ? tree.roleOf(path) : undefined;
  const isPillar = role === "pillar" || tree.pillarRootOf(path) !== undefined;
  const source = searchableText(tree, path);
  // For `state.top`, `state_top` or a top file's `include`, a top file may have any name.
  const isTop =
    role === "top" ||
    path.endsWith(".top") ||
    (role !== "pillar" && role !== "other" && TOP_SHAPE.test(source) && !callsKnownModule(source));
  const kinds = {
    state: "states",
    pillar: "pillar",
    data: "data",
    top: "top",
    other: "text",
    template: "text",
  } as const;
  const kind = isTop ? "top" : role ? kinds[role] : YAML_FILE.test(path) ? "data" : "text";
  return { path, kind, isPillar, location: tree.locationOf(path) };
}

/** Whether Jinja renders an SLS file, or YAML reads it. */
export function isReadableSls(tree: SaltTree, path: string): boolean {
  const { jinja, yaml } = renderersOf(searchableText(tree, path));
  return path.endsWith(".sls") && (jinja || yaml);
}

export function mayRefer(tree: SaltTree, path: string): boolean {
  return (
    path.endsWith(".top") ||
    (!path.endsWith(".sls") &&
      /\{%[-+]?\s*(?:from|import|include|extends)|salt:\/\//.test(searchableText(tree, path)))
  );
}

/** The files other than SLS files that may hold references: templates under any name, top files and settings. */
export function otherReferringFiles(tree: SaltTree): string[] {
  const tops = tree.paths.filter((path) => path.endsWith(".top"));
  return [...new Set([...tops, ...tree.search(MAY_REFER, (path) => !/\.(?:sls|md|rst|py)$/.test(path))])];
}

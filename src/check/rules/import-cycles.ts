// Files that import or include each other with nothing to stop them.

import { closure, groupBy } from "../../base/maps.ts";
import { spanAt } from "../../jinja/source.ts";
import { surelyRendered } from "../../model/references/purposes.ts";
import type { Load, Render } from "../../model/render/render.ts";
import type { Checker } from "../checker.ts";

export function checkImportCycles(checker: Checker, render: Render): void {
  const { loads } = render.trace;
  if (!loads.some(({ isCircular }) => isCircular)) return;
  const rendered = surelyRendered(render);
  // Inside an `if` or a macro, a load may be left out the second time round.
  const isAlways = ({ at, files }: Load): boolean => {
    if (at.known === undefined || files.length !== 1 || !rendered.has(at.path)) return false;
    const { body } = checker.index.loads.renderer.templateIn(render.entry, at.path);
    return ["Import", "Include", "Extends"].includes(spanAt(body, at.start)?.type ?? "");
  };
  const always = loads.filter(isAlways);
  const byFile = groupBy(always, ({ at }) => at.path);
  const loadedBy = (path: string): string[] | undefined => byFile.get(path)?.flatMap(({ files }) => files);
  for (const { at, files, isCircular } of always) {
    if (!isCircular || !closure(files, loadedBy).has(at.path)) continue;
    const what =
      files[0] === at.path ? "this file loads itself" : `this loads ${files[0]}, which loads this file`;
    const message = `${what}, so Jinja never finishes. Move what both need into a file of its own`;
    checker.report({ code: "import-cycle", severity: "error", at, message }, render);
  }
}

import { isLoadedAsYaml } from "../../model/references/purposes.ts";
import type { DataNode } from "../../model/values/node.ts";
import type { Checker } from "../checker.ts";
import { Forms } from "../forms.ts";

/** Checks the shape of top files and of pillar. */
export function checkOtherShapes(checker: Checker): void {
  const { tree, index } = checker;
  for (const render of checker.renders) {
    const { entry, roots, path, isWhole } = render;
    if ((entry.kind !== "top" && !entry.isPillar) || !isLoadedAsYaml(tree, render)) continue;
    const report = (at: DataNode, message: string): void =>
      checker.report({ code: "invalid-file", severity: "error", at, message }, render);
    const [first] = roots;
    if (
      first &&
      isWhole &&
      roots.every(({ kind }) => kind === "item") &&
      (entry.kind === "top" || index.runs.isNamed(path))
    )
      report(
        first,
        "the file is a list, and Salt rejects one that is not a mapping. Put the list under a key",
      );
    const forms = new Forms(tree, render);
    for (const environment of entry.kind === "top" ? roots : []) {
      if (environment.isDead || environment.name === "include") continue;
      if (forms.of(environment) === "a list")
        report(
          environment,
          `\`${environment.key?.source}\` is a list, so Salt rejects the top file. Put a target such as \`'*':\` above the names`,
        );
      for (const target of environment.nested)
        if (target.key && !target.isDead && forms.of(target) === "a scalar")
          report(
            target,
            `\`${target.key.source}\` has no list, so Salt rejects the top file. Put each name on a line of its own, after a dash`,
          );
    }
  }
}

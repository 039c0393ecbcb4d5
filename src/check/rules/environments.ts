// The references that only some of the environments which apply a file can serve.

import { isCompiled } from "../../model/references/purposes.ts";
import {
  environmentLacking,
  environmentLackingState,
  mustResolve,
} from "../../model/references/unresolved.ts";
import type { Checker } from "../checker.ts";

export function checkEnvironments(checker: Checker): void {
  const { tree, index } = checker;
  for (const render of checker.renders.filter((each) => isCompiled(tree, each))) {
    for (const use of render.uses) {
      if (use.isDead || !mustResolve(use)) continue;
      // A test may well ask which environment this is.
      const isAlways = use.path === render.path && !use.node?.context.fork;
      const lacking = isAlways ? environmentLackingState(tree, use) : undefined;
      if (lacking !== undefined) {
        const message = `a top file applies this in the environment \`${lacking}\`, whose own files have no \`${use.name.text}\`. Add that state there`;
        checker.report({ code: "missing-state", severity: "warning", at: use, message }, render);
      }
      const environment = environmentLacking(tree, use);
      if (
        environment === undefined ||
        checker.isExternal(use.name.text, use.name.text, use.name.text.split(/[./]/)[0] ?? "")
      )
        continue;
      const [found] = index.filesOf(use).certain;
      const message = `a top file applies this in the environment \`${environment}\`, which does not have ${found}. Put \`${use.name.text}\` under one of its roots`;
      const code = use.kind === "sls" ? "missing-sls" : "missing-file";
      checker.report({ code, severity: "warning", at: use, message }, render);
    }
  }
}

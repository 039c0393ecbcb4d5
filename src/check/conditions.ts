import { forksIn } from "../document/choices.ts";
import { type Context, describeContext } from "../document/context.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { Place } from "./finding.ts";

/** The `if` and `for` tags that a place lives under, outermost first. A broken file has none. */
export function conditionsAt(tree: SaltTree, { path, start }: Place): string[] {
  const found = tree.tryDocument(path, (document) => {
    const innermost = (context: Context): Context => {
      const [fork] = forksIn(context.nodes, document.outline, start, start + 1);
      const index = fork?.branch.arms.findIndex((arm) => arm.start <= start && start < arm.end);
      const arm = fork?.arms[index ?? -1];
      return arm ? innermost(arm) : context;
    };
    return describeContext(innermost(document.bodyAt(start).context), document.source);
  });
  return found ?? [];
}

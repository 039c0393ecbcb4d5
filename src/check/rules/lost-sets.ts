import { once } from "../../base/maps.ts";
import type { Branch, Template, TemplateNode } from "../../jinja/ast.ts";
import { Bindings } from "../../jinja/scopes.ts";
import { bodiesOf } from "../../jinja/walk.ts";
import type { Checker } from "../checker.ts";

/** Each turn of a loop has its own variables, so a `set` there never reaches the lines after the loop. */
export function checkLostSets(checker: Checker, path: string, template: Template): void {
  const bindings = once(() => new Bindings(template));
  const visit = (nodes: readonly TemplateNode[], loop: Branch | undefined): void => {
    for (const node of nodes) {
      if (node.type === "Set" && node.target.type === "Name" && loop) check(node, node.target.name, loop);
      for (const body of bodiesOf(node))
        visit(body, node.type === "For" ? node : node.type === "If" ? loop : undefined);
    }
  };
  const check = (set: TemplateNode, name: string, loop: Branch): void => {
    if (
      name === "_" ||
      !bindings()
        .at(name, loop.start)
        .bindings.some(({ node }) => node.type === "Set")
    )
      return;
    const reads = bindings().readsOf(name);
    // A value that the same turn goes on to read may be meant for that turn alone.
    if (reads.some(({ start }) => set.end <= start && start < loop.end)) return;
    const later = reads.find(
      ({ start }) =>
        start >= loop.end &&
        bindings()
          .at(name, start)
          .bindings.some((each) => each.start < loop.start),
    );
    if (!later) return;
    checker.report({
      code: "lost-set",
      severity: "warning",
      at: { path, start: set.start },
      message: `Jinja drops this \`${name}\` at the end of each turn, so ${checker.place({ path, start: later.start })} reads the value from before the loop. Keep it in a \`namespace()\``,
    });
  };
  visit(template.body, undefined);
}

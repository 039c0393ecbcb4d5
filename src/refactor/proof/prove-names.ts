import { groupBy } from "../../base/maps.ts";
import type { Expression } from "../../jinja/ast.ts";
import type { Bindings } from "../../jinja/scopes.ts";
import { walkExpression } from "../../jinja/walk.ts";
import type { Render, Trace } from "../../model/render/render.ts";
import { siteKey } from "../../model/values/text.ts";
import type { Problem } from "./problem.ts";
import { partlyBoundNames } from "./prove-branch-names.ts";
import type { FileEdit, Snapshots } from "./snapshots.ts";

/** The Jinja names that a render would read with nothing to define them, in every branch or in some. */
export function unboundNames(snapshots: Snapshots, before: Render | undefined, after: Render): Problem[] {
  const already = new Set(before?.trace.unbound.map(({ name }) => name));
  const unbound = after.trace.unbound
    .filter(({ name }) => !already.has(name))
    .map((use) => ({
      at: snapshots.oldPlace(use),
      related: [],
      code: "unbound-name",
      // Salt could not render the file unless something unseen gave it names.
      isDoubt: already.size > 0,
      subject: use.name,
      reason: `Jinja would find no \`${use.name}\` here${after.path === use.path ? "" : `, when it renders ${snapshots.oldPath(after.path)}`}`,
    }));
  return [...unbound, ...partlyBoundNames(snapshots, after)];
}

/** A pillar file's new look-ups of the tree's own pillar, which is not there yet when Salt renders that file. */
export function earlyPillarReads(snapshots: Snapshots, before: Render | undefined, after: Render): Problem[] {
  if (!after.entry.isPillar) return [];
  const { renderer } = snapshots.after.index.loads;
  // `pillar.a.b` is two look-ups that start at one place.
  const readsIn = ({ trace }: Render): Trace["keys"] => [
    ...new Map(
      trace.parts
        .flatMap(({ keys }) => keys)
        .filter(({ key }) => key.kind === "pillar")
        .map((read) => [siteKey(read), read]),
    ).values(),
  ];
  const had = groupBy(before ? readsIn(before) : [], ({ key }) => key.path[0]);
  return [...groupBy(readsIn(after), ({ key }) => key.path[0])]
    .filter(
      ([top, reads]) => reads.length > (had.get(top)?.length ?? 0) && renderer.pillarNodes([top]).length > 0,
    )
    .flatMap(([, reads]) => reads.filter((read) => snapshots.isWritten(read)))
    .map((read) => ({
      at: snapshots.oldPlace(read),
      related: [],
      code: "pillar-in-pillar",
      reason: `this would read \`${read.key.path[0]}\` from pillar while Salt is still making that`,
    }));
}

/** The names in an edited file that a new `set`, import or loop would take over. `wasUnbound` tells those that had no value. */
export function capturedNames(
  snapshots: Snapshots,
  { path, to, created }: FileEdit,
  wasUnbound: (name: string) => boolean,
): Problem[] {
  const bindingsIn = (tree: Snapshots["before"], file: string): Bindings | undefined =>
    tree.tryDocument(file, ({ bindings }) => bindings);
  const [old, now] =
    created || to === undefined ? [] : [bindingsIn(snapshots.before, path), bindingsIn(snapshots.after, to)];
  if (!old || !now || to === undefined) return [];
  const problems = new Map<string, Problem>();
  const check = (node: Expression): void => {
    const use = { path: to, start: node.start };
    if (node.type !== "Name" || snapshots.isWritten(use) || now.isTarget(node)) return;
    const at = snapshots.oldPlace(use);
    const was = old.at(node.name, at.start).bindings;
    const captor = now.at(node.name, node.start).bindings.find(({ start }) => {
      const place = snapshots.oldPlace({ path: to, start });
      return (
        snapshots.isWritten({ path: to, start }) && !was.some((binding) => binding.start === place.start)
      );
    });
    if (!captor || (was.length === 0 && wasUnbound(node.name)) || problems.has(node.name)) return;
    const reason = `\`${node.name}\` here would take its value from the new tag, and no longer from where it does`;
    problems.set(node.name, {
      at,
      related: [snapshots.oldPlace({ path: to, start: captor.start })],
      code: "captured-name",
      reason,
    });
  };
  for (const root of snapshots.after.document(to).template.tags.flatMap(({ expressions }) => expressions))
    walkExpression(root, check);
  return [...problems.values()];
}

import { addTo } from "../../base/maps.ts";
import { armsTo, type Context } from "../../document/context.ts";
import { covers } from "../../document/logic.ts";
import type { Expression } from "../../jinja/ast.ts";
import type { Bindings } from "../../jinja/scopes.ts";
import { shapeOf } from "../../jinja/shape.ts";
import { holds, spanAt } from "../../jinja/source.ts";
import { needsValue } from "../../jinja/undefined.ts";
import { ungrouped, walkExpression } from "../../jinja/walk.ts";
import type { Render } from "../../model/render/render.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { type Site, siteKey } from "../../model/values/text.ts";
import { bindingsAt, type Origin, originOf, templateAt } from "../../model/variables/origins.ts";
import { termsOf, testsAround } from "../conditions.ts";
import type { Problem } from "./problem.ts";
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

/** A read of a name that only some branches bind. */
interface OpenRead extends Site {
  readonly name: string;
  readonly origin: Origin;
}

/** The reads in one file of a render, among those that `accept` takes. */
function openReads(
  tree: SaltTree,
  render: Render,
  path: string,
  accept: (site: Site, name: string) => boolean,
): OpenRead[] {
  if (tree.index.isBroken(path)) return [];
  const bindings = bindingsAt(tree, { render, path });
  const reads: OpenRead[] = [];
  for (const root of templateAt(tree, { render, path }).tags.flatMap(({ expressions }) => expressions))
    walkExpression(root, (node) => {
      const site = { path, start: node.start, end: node.end };
      if (node.type !== "Name" || bindings.isTarget(node) || !accept(site, node.name)) return;
      const origin = originOf(tree, node.name, { render, ...site });
      if (origin.bindings.length > 0 && !origin.isSettled) reads.push({ ...site, name: node.name, origin });
    });
  return reads;
}

/** Whether an expression asks if a name is defined, or gives it a default. */
function allowsFor(expression: Expression, name: string): boolean {
  let found = false;
  walkExpression(expression, (node) => {
    const asks =
      (node.type === "Test" && /^(?:un)?defined$/.test(node.name)) ||
      (node.type === "Filter" && /^d(?:efault)?$/.test(node.name));
    const operand = asks && node.operand ? ungrouped(node.operand) : undefined;
    found ||= operand?.type === "Name" && operand.name === name;
  });
  return found;
}

/** The names that the edits write where some Jinja branch has not defined them. */
function partlyBoundNames(snapshots: Snapshots, render: Render): Problem[] {
  const { before, after } = snapshots;
  const written = snapshots.edits.flatMap(({ to, splices }) =>
    to !== undefined && splices.length > 0 && render.trace.files.has(to)
      ? openReads(after, render, to, (site) => snapshots.isWritten(site))
      : [],
  );
  if (written.length === 0) return [];
  // A read that is only renamed, rewritten or moved was as open before.
  const replaced = snapshots.edits.flatMap(({ path, created }) =>
    created
      ? []
      : before.index
          .rendersWith(path)
          .slice(0, 1)
          .flatMap((old) => openReads(before, old, path, (site) => snapshots.isEdited(site))),
  );
  const fresh = written.filter(
    (read) =>
      !replaced.some((old) => old.name === read.name || siteKey(old) === siteKey(snapshots.oldPlace(read))),
  );
  if (fresh.length === 0) return [];

  const seen = new Map<string, { node: Expression; context: Context; mayBeUndefined: boolean }[]>();
  after.index.rerender(render, {
    observe(node, value, { file, context, isDead }) {
      if (!isDead)
        addTo(seen, file.path, {
          node,
          context,
          mayBeUndefined: value.some(({ kind }) => kind === "undefined"),
        });
    },
  });
  const targets = after.index.runs.targetsOf(render.path);
  const isForAll = targets.length === 0 || targets.some(({ name }) => name === "*");
  return fresh.flatMap(({ path, start, name, origin }): Problem[] => {
    const template = templateAt(after, { render, path });
    const tag = spanAt(template.tags, start);
    const root = tag?.expressions.find((each) => each.start <= start && start < each.end);
    const isNeeded = needsValue(template, start);
    if (!root || (!isNeeded && (allowsFor(root, name) || !/^(?:if|elif|)$/.test(tag?.name ?? "")))) return [];
    const copies = (seen.get(path) ?? []).filter(({ node }) => node.type === "Name" && node.name === name);
    const defining = (seen.get(origin.path) ?? []).filter(({ node }) =>
      origin.bindings.some((binding) => holds(binding.node, node)),
    );
    // Where the file needs the name already, a minion that lacks it fails today.
    const needing = copies.filter(
      ({ node }) => !snapshots.isWritten({ path, start: node.start }) && needsValue(template, node.start),
    );
    const bound = [...new Set([...defining, ...needing].map(({ context }) => context))];
    const leading = termsOf(root).filter(({ end }) => end <= start);
    const open = copies.filter(({ node, context, mayBeUndefined }) => {
      if (node.start !== start || !mayBeUndefined || covers(bound, context)) return false;
      const asked = [...testsAround(context).map(({ term }) => term), ...leading];
      const isAsked = (each: Context): boolean =>
        armsTo(each).every(({ fork, index }) => fork.branch.type === "If" && index === 0) &&
        testsAround(each).length > 0 &&
        testsAround(each).every(({ term }) => asked.some((other) => shapeOf(other) === shapeOf(term)));
      return !asked.some((term) => allowsFor(term, name)) && !bound.some(isAsked);
    });
    if (open.length === 0) return [];
    const isSure = isNeeded && isForAll && open.some(({ context }) => covers([context]));
    const reason = `only some Jinja branches define \`${name}\`, and the file ${isSure ? "would" : "may"} not render in the others`;
    return [
      {
        at: snapshots.oldPlace({ path, start }),
        related: [],
        code: "unbound-name",
        isDoubt: !isSure,
        subject: name,
        reason,
      },
    ];
  });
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

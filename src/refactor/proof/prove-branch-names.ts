// Names that an edit reads, and that only some Jinja branches define.
import { addTo } from "../../base/maps.ts";
import { armsTo, type Context } from "../../document/context.ts";
import { covers } from "../../document/logic.ts";
import type { Expression } from "../../jinja/ast.ts";
import { senseOf } from "../../jinja/shape.ts";
import { holds, spanAt } from "../../jinja/source.ts";
import { needsValue } from "../../jinja/undefined.ts";
import { ungrouped, walkExpression } from "../../jinja/walk.ts";
import type { Render } from "../../model/render/render.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { type Site, siteKey } from "../../model/values/text.ts";
import { bindingsAt, type Origin, originOf, templateAt } from "../../model/variables/origins.ts";
import { termsOf, testsAround } from "../conditions.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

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
  if (render.trace.rejects(path)) return [];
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

const knownReplaced = new WeakMap<Snapshots, ReadonlySet<string>>();

/** The names and the places of the open reads that the edits replace. */
function replacedIn(snapshots: Snapshots): ReadonlySet<string> {
  const { before, edits } = snapshots;
  const readsIn = (path: string): OpenRead[] => {
    const old = before.index.rendersOf(path)[0] ?? before.index.loads.renderer.of(path);
    return openReads(before, old, path, (site) => snapshots.isEdited(site));
  };
  const keys =
    knownReplaced.get(snapshots) ??
    new Set(
      edits
        .flatMap(({ path, created }) => (created ? [] : readsIn(path)))
        .flatMap((read) => [read.name, siteKey(read)]),
    );
  knownReplaced.set(snapshots, keys);
  return keys;
}

/** The names that the edits write where some Jinja branch has not defined them. */
export function partlyBoundNames(snapshots: Snapshots, render: Render): Problem[] {
  const { after } = snapshots;
  const written = [...render.trace.files].flatMap((path) =>
    snapshots.writesInto(path) ? openReads(after, render, path, (site) => snapshots.isWritten(site)) : [],
  );
  // A read that is only renamed, rewritten or moved was as open before.
  const fresh = written.filter(
    (read) => ![read.name, siteKey(snapshots.oldPlace(read))].some((key) => replacedIn(snapshots).has(key)),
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
        testsAround(each).every(({ term }) => asked.some((other) => senseOf(other) === senseOf(term)));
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

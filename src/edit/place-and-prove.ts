import { addTo } from "../base/maps.ts";
import type { YamlNode } from "../document/node.ts";
import type { YamlTemplate } from "../document/template.ts";
import type { Span } from "../jinja/ast.ts";
import { holds } from "../jinja/source.ts";
import { walkNodes } from "../jinja/walk.ts";
import { placeInsertion } from "./insert.ts";
import { reachingEveryTurn } from "./loop-control.ts";
import {
  type Attempt,
  type Insertion,
  type Operation,
  type Placement,
  type Refusal,
  refusal,
} from "./operation.ts";
import { findFailingEdits } from "./proof.ts";
import { placeRemoval } from "./remove.ts";
import { type Splice, sorted } from "./splice.ts";

/** How a group of operations fared. A deferred one collides with another, and may fit the edited text. */
export type Outcome =
  { readonly kind: "proved"; readonly splices: readonly Splice[] } | { readonly kind: "deferred" } | Refusal;

const UNPROVED = refusal("unproved", "no way of writing it gives exactly that result in every Jinja branch");
const NO_JINJA = refusal("no-jinja", "the text holds Jinja, and this file's renderer line leaves Jinja out");
const BLOCK_IN_USE = refusal("side-effect", "it holds a Jinja `block` that `self` prints elsewhere");

/** A placement, and the groups that asked for it: equal ones are written once. */
interface Unit {
  readonly placement: Placement;
  readonly groups: number[];
  tried: number;
}

type Trial = Attempt & { readonly unit: Unit };

/** Places and proves groups of operations on one file. The operations of a group stand or fall together. */
export function placeAndProve(file: YamlTemplate, groups: readonly (readonly Operation[])[]): Outcome[] {
  const outcomes = proveTogether(file, groups);
  // A bad edit can make a good one nearby fail. Retry the failed edits without the others.
  const unproved = groups.filter((_, index) => outcomes[index] === UNPROVED);
  if (unproved.length === 0 || !outcomes.some(({ kind }) => kind === "proved")) return outcomes;
  const retried = proveTogether(file, unproved);
  let next = 0;
  return outcomes.map((outcome) =>
    outcome === UNPROVED && retried[next++]?.kind === "proved" ? { kind: "deferred" } : outcome,
  );
}

function proveTogether(file: YamlTemplate, groups: readonly (readonly Operation[])[]): Outcome[] {
  const failures = new Map<number, Outcome>();
  const units = new Map<string, Unit>();
  const unitsOfGroups = groups.map((operations, group) =>
    place(file, operations).flatMap((placed) => {
      const result =
        placed.kind === "placement" ? (obstacleTo(file, placed) ?? reachingEveryTurn(file, placed)) : placed;
      if (result.kind === "refusal" || result.attempts.length === 0) {
        failures.set(group, result.kind === "refusal" ? result : UNPROVED);
        return [];
      }
      const key = JSON.stringify(result.attempts[0]);
      const unit = units.get(key) ?? { placement: result, groups: [], tried: 0 };
      units.set(key, unit);
      unit.groups.push(group);
      return [unit];
    }),
  );
  const fail = (unit: Unit, outcome: Outcome): void => {
    for (const group of unit.groups) if (!failures.has(group)) failures.set(group, outcome);
  };
  const moveOn = (unit: Unit): void => {
    if (++unit.tried >= unit.placement.attempts.length) fail(unit, UNPROVED);
  };
  const yieldTo = (winner: Unit, unit: Unit): void =>
    unit.groups.some((group) => winner.groups.includes(group))
      ? moveOn(unit)
      : fail(unit, { kind: "deferred" });

  for (;;) {
    const live = [...units.values()].filter((unit) => unit.groups.some((group) => !failures.has(group)));
    const trials = live.map((unit): Trial => ({ ...(unit.placement.attempts[unit.tried] as Attempt), unit }));
    const collided = collisions(trials);
    for (const [unit, winner] of collided) yieldTo(winner, unit);
    if (collided.size > 0) continue;

    const suspects = findFailingEdits(file, trials);
    if (suspects.length === 0) break;
    const failing = isolateFailures(file, suspects);
    for (const unit of failing) moveOn(unit);
    // Each is right alone, so they only fail together.
    const [first, last] = [suspects[0]?.[0], suspects[0]?.at(-1)];
    if (failing.size === 0 && first && last) yieldTo(first.unit, last.unit);
  }
  return unitsOfGroups.map(
    (own, group) =>
      failures.get(group) ?? {
        kind: "proved",
        splices: own.flatMap(({ placement, tried }) => placement.attempts[tried]?.splices ?? []),
      },
  );
}

function obstacleTo(file: YamlTemplate, placed: Placement): Refusal | undefined {
  if (!file.templating && writesJinja(placed)) return NO_JINJA;
  const isDeleted = (tag: Span): boolean =>
    placed.attempts[0]?.splices.some((splice) => holds(splice, tag)) ?? false;
  return file.remembered(blocksPrintedAgain).some(isDeleted) ? BLOCK_IN_USE : undefined;
}

/** The opening tags of the blocks that `self.name()` prints. */
function blocksPrintedAgain({ source, template }: YamlTemplate): Span[] {
  const names = [...source.matchAll(/\bself(?:\.|\[["'])(\w+)/g)].map(([, name]) => name);
  const tags: Span[] = [];
  if (names.length > 0)
    walkNodes(template.body, (node) => {
      if (node.type === "Scope" && node.tag.name === "block" && names.includes(node.name))
        tags.push(node.tag);
    });
  return tags;
}

function writesJinja({ attempts }: Placement): boolean {
  return Boolean(
    attempts[0]?.effects.some(
      (effect) => effect.kind === "guard" || ("yaml" in effect && /\{[{%#]/.test(effect.yaml)),
    ),
  );
}

/** Joins a group's insertions at one place, and its removals from one parent, and places them. */
function place(file: YamlTemplate, operations: readonly Operation[]): (Placement | Refusal)[] {
  const leaving = new Set(
    operations.flatMap((operation) => (operation.kind === "remove" ? operation.nodes : [])),
  );
  const insertions = new Map<string, Insertion>();
  // Calls that share a list each ask for the same insertion.
  for (const operation of new Map(
    operations.map((each) => [each.kind === "insert" && JSON.stringify(each), each]),
  ).values()) {
    if (operation.kind !== "insert") continue;
    const key = `${operation.parent} ${operation.anchor} ${operation.first} ${operation.next?.to}`;
    const earlier = insertions.get(key);
    insertions.set(key, earlier ? { ...earlier, yaml: `${earlier.yaml}\n${operation.yaml}` } : operation);
  }
  const removals = new Map<YamlNode | undefined, [YamlNode, ...YamlNode[]]>();
  for (const node of [...leaving].map((id) => file.node(id))) addTo(removals, node.parents[0], node);
  const isRefilled = (parent: YamlNode | undefined): boolean =>
    [...insertions.values()].some(({ anchor }) => anchor === parent?.id);
  const areAll = (nodes: readonly YamlNode[], fact: "isClosed" | "leavesSome"): boolean =>
    nodes.every(({ id }) =>
      operations.some((each) => each.kind === "remove" && each[fact] && each.nodes.includes(id)),
    );
  return [
    ...operations.filter((operation) => operation.kind === "placement" || operation.kind === "refusal"),
    ...[...removals].map(([parent, nodes]) =>
      placeRemoval(nodes, isRefilled(parent), {
        isClosed: areAll(nodes, "isClosed"),
        leavesSome: areAll(nodes, "leavesSome"),
      }),
    ),
    ...[...insertions.values()].map((insertion) => placeInsertion(file, insertion, leaving)),
  ];
}

/** Each unit that overlaps an earlier one, or takes children from the same parent, with that earlier one. */
function collisions(trials: readonly Trial[]): Map<Unit, Unit> {
  const collided = new Map<Unit, Unit>();
  const claimants = new Map<number, Unit>();
  for (const { unit } of trials) {
    const { claims } = unit.placement;
    const winner = claims === undefined ? undefined : claimants.get(claims);
    if (winner) collided.set(unit, winner);
    else if (claims !== undefined) claimants.set(claims, unit);
  }
  let reach: { end: number; unit: Unit; rank: number } | undefined;
  const writes = trials.flatMap(({ splices, unit }, rank) =>
    splices.map(({ start, end }) => ({ start, end, unit, rank })),
  );
  for (const write of sorted(writes)) {
    if (collided.has(write.unit)) continue;
    if (reach && write.start < reach.end && !collided.has(reach.unit)) {
      const [winner, loser] = reach.rank <= write.rank ? [reach, write] : [write, reach];
      collided.set(loser.unit, winner.unit);
      reach = winner;
    } else reach = write;
  }
  return collided;
}

/** Narrows each group of suspects by proving them apart: the first of every group at once, and so on. */
function isolateFailures(file: YamlTemplate, suspects: readonly Trial[][]): Set<Unit> {
  const failing = new Set(
    suspects.flatMap((group) => (group.length === 1 ? group.map(({ unit }) => unit) : [])),
  );
  const unclear = suspects.filter((group) => !group.some(({ unit }) => failing.has(unit)));
  for (let round = 0; unclear.some((group) => round < group.length); round++) {
    for (const group of findFailingEdits(file, [...new Set(unclear.flatMap((each) => each[round] ?? []))])) {
      for (const trial of group)
        if (group.length === 1 || findFailingEdits(file, [trial]).length > 0) failing.add(trial.unit);
    }
  }
  return failing;
}

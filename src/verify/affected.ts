// A changed line can be rendered and still break what is not: the other outcome of a test, or a reader in another branch.
import { groupBy } from "../base/maps.ts";
import { namePath } from "../jinja/access.ts";
import type { Span, Template } from "../jinja/ast.ts";
import { type Test, testsOfBlock } from "../jinja/conditions.ts";
import { spansOver } from "../jinja/source.ts";
import { tagsOf, walkExpression, walkNodes } from "../jinja/walk.ts";
import { occurrencesOfKey } from "../model/keys/occurrences.ts";
import { pillarEntries } from "../model/keys/pillar-entries.ts";
import { readTop } from "../model/pillar/top-targets.ts";
import { rowsIn } from "../model/readers/rows.ts";
import { variablesNamed } from "../model/variables/symbols.ts";
import { GAP } from "../salt/globs.ts";
import { prefilter } from "../salt/prefilter.ts";
import type { Target } from "../salt/target.ts";
import type { ChangedFile, ChangedLine } from "./changes.ts";
import type { Side } from "./side.ts";

/** A place that has to be rendered, or a test or target there that has to fail. */
export interface Goal {
  readonly side: Side;
  readonly path: string;
  readonly start: number;
  readonly fails?: Test;
  readonly misses?: Target;
}

export interface Affected extends Goal {
  /** A clause on what the change has to do with it. */
  readonly cause: string;
  /** The keys that a new block tests for, and that the tree read before the change. */
  readonly guards?: readonly string[];
}

/** Past so many changed names in one file, it is being rewritten, and its readers are not sought one by one. */
const MOST_NAMES = 30;

const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

export function affectedBy(
  lines: ReadonlyMap<ChangedFile, readonly ChangedLine[]>,
  sides: readonly [Side, Side],
): Affected[] {
  const [before, after] = sides;
  const found = [...lines].flatMap(([file, own]) => [
    ...(file.before !== undefined && file.before !== file.after ? loadersOf(before, file.before) : []),
    ...[...groupBy(own, ({ side }) => side)].flatMap(([side, some]) => {
      const path = some[0]?.path ?? "";
      const template = side.templateOf(path);
      return template
        ? [
            ...outcomes(
              side,
              path,
              template,
              some,
              (key) => side === after && isRead(before, file.before, key),
            ),
            ...targets(side, path, some),
            ...readers(side, path, template, some),
          ]
        : [];
    }),
  ]);
  const isSameJinja = JSON.stringify(before.tree.jinja) === JSON.stringify(after.tree.jinja);
  // What both sides have alike need be reached on one.
  const changed = new Set([...lines.keys()].flatMap((file) => [file.before, file.after]));
  const keyOf = ({ side, path, start, fails, misses }: Affected): string =>
    JSON.stringify([changed.has(path) && side === after, path, start, fails?.text, misses?.text]);
  return [...groupBy([...found, ...(isSameJinja ? [] : everyBranch(before))], keyOf).values()].map(
    ([first]) => first as Affected,
  );
}

function loadersOf(side: Side, old: string): Affected[] {
  const cause = `it names ${old}, which is gone`;
  return side.tree.index
    .loadersOf(old)
    .certain.flatMap(({ path, start, isDead }) => (isDead ? [] : { side, path, start, cause }));
}

/** Each arm of a block that has a changed tag, and each of its tests failing. */
function outcomes(
  side: Side,
  path: string,
  template: Template,
  lines: readonly ChangedLine[],
  wasRead: (key: string) => boolean,
): Affected[] {
  const touched = new Set(lines.flatMap((line) => spansOver(template.tags, line)));
  const found: Affected[] = [];
  const cause = "a tag of this block changed";
  walkNodes(template.body, (node) => {
    if (!("arms" in node) || !tagsOf(node).some((tag) => touched.has(tag))) return;
    for (const test of testsOfBlock(template.source, node)) {
      const { tag, isLoop } = test;
      const filter = isLoop ? tag.expressions[2] : undefined;
      const fails = filter
        ? {
            ...test,
            expression: filter,
            isLoop: false,
            text: template.source.slice(filter.start, filter.end),
          }
        : test;
      // A minion that lacks a key which was read all along did not compile before, so it need not be made up.
      const guards = tagsOf(node).every((each) => touched.has(each))
        ? keysTestedBy(test).filter(wasRead)
        : [];
      found.push({ side, path, start: tag.start, cause, guards });
      if (!fails.isLoop && guards.length === 0) found.push({ side, path, start: tag.start, fails, cause });
    }
  });
  return found;
}

/** The `b` of each `a.b is defined`. */
function keysTestedBy({ expression }: Test): string[] {
  const keys: string[] = [];
  walkExpression(expression, (each) => {
    if (each.type === "Test" && each.name === "defined")
      keys.push(...(namePath(each.operand)?.slice(-1) ?? []));
  });
  return keys;
}

/** The tags that spell a key, in a file and in those that are rendered with it. */
function tagsWith(side: Side, path: string, key: string): Pick<Goal, "path" | "start">[] {
  const near = new Set(side.tree.index.rendersWith(path).flatMap(({ trace }) => [...trace.files]));
  const word = prefilter.word(key);
  return [...near].flatMap((each) => {
    const { source = "", tags = [] } = side.templateOf(each) ?? {};
    return tags
      .filter(({ kind, start, end }) => kind !== "comment" && word.test(source.slice(start, end)))
      .map(({ start }) => ({ path: each, start }));
  });
}

const isRead = (side: Side, path: string | undefined, key: string): boolean =>
  path !== undefined && tagsWith(side, path, key).length > 0;

function targets(side: Side, path: string, lines: readonly ChangedLine[]): Affected[] {
  if (side.tree.roleOf(path) !== "top") return [];
  return readTop(side.tree, path).targets.flatMap(({ target }) => {
    const { key, name, start } = target.node;
    const isChanged = [key, ...target.matchEntries].some(
      (part) => part && lines.some((line) => overlaps(part, line)),
    );
    return isChanged && name !== undefined && name !== "*"
      ? { side, path, start, misses: target, cause: "this target changed" }
      : [];
  });
}

/** What reads a variable, a macro or a key that is defined on a changed line. */
function readers(side: Side, path: string, template: Template, lines: readonly ChangedLine[]): Affected[] {
  const { tree } = side;
  const isChanged = (span: Span): boolean => lines.some((line) => overlaps(span, line));
  const reading = (name: string, sites: readonly Pick<Goal, "path" | "start">[]): Affected[] =>
    sites.map(({ path, start }) => ({ side, path, start, cause: `it reads \`${name}\`, which changed` }));

  const tags = template.tags.filter(
    (tag) => /^(?:set|macro|from|import\w*|load_\w+)$/.test(tag.name) && isChanged(tag),
  );
  const words = new Set(
    tags.flatMap(
      ({ start, end }) =>
        template.source
          .slice(start, end)
          .replace(/(["']).*?\1/gs, "")
          .match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [],
    ),
  );
  const variables = [...words]
    .flatMap((word) => variablesNamed(tree, word))
    .filter(({ occurrences }) =>
      occurrences.some(
        (each) => each.path === path && each.kind !== "read" && tags.some((tag) => overlaps(tag, each)),
      ),
    )
    .slice(0, MOST_NAMES)
    .flatMap(({ name, occurrences }) =>
      reading(
        name,
        occurrences.filter(({ role }) => role === "use"),
      ),
    );

  if (tree.roleOf(path) === "pillar") {
    const keys = pillarEntries(tree).entries.filter(({ entry }) =>
      entry.key.some(
        (key) =>
          key.kind === "text" &&
          key.pieces.some(
            ({ literal }) =>
              literal?.path === path && lines.some((line) => isOnLine(template, literal, line)),
          ),
      ),
    );
    const names = new Set(
      keys.map(({ parts }) => parts.map((part) => (part.includes(GAP) ? "*" : part)).join(":")),
    );
    const readsOf = (name: string): Affected[] =>
      reading(
        name,
        occurrencesOfKey(tree, "pillar", name.split(":")).certain.filter(({ role }) => role === "use"),
      );
    return [...variables, ...[...names].slice(0, MOST_NAMES).flatMap(readsOf)];
  }
  if (tree.index.loads.slsLoadersOf(path).length === 0 || tree.holdsStates(path)) return variables;
  const keys = new Set(
    rowsIn(tree, path, template)
      .filter((row) => lines.some((line) => isOnLine(template, row, line)))
      .map(({ key }) => key),
  );
  return [
    ...variables,
    ...[...keys].slice(0, MOST_NAMES).flatMap((key) => reading(key, tagsWith(side, path, key))),
  ];
}

/** Whether a span starts on the line that a changed part is in. */
function isOnLine({ source }: Template, { start }: Span, line: Span): boolean {
  return start < line.end
    ? !source.slice(start, line.start).includes("\n")
    : !source.slice(line.start, start).includes("\n");
}

function everyBranch(side: Side): Affected[] {
  const found: Affected[] = [];
  for (const path of new Set(side.tree.index.renders.flatMap(({ trace }) => [...trace.files])))
    walkNodes(side.templateOf(path)?.body ?? [], (node) => {
      for (const { tag } of "arms" in node ? node.arms : [])
        if (tag) found.push({ side, path, start: tag.start, cause: "the Jinja settings changed" });
    });
  return found;
}

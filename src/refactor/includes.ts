// Makes a state file include other SLS files.
import { groupBy } from "../base/maps.ts";
import { armsTo, type Context } from "../document/context.ts";
import { covers } from "../document/logic.ts";
import type { YamlNode } from "../document/node.ts";
import { placeInsertion } from "../edit/insert.ts";
import { fitted, lineEndIn } from "../edit/lines.ts";
import { insertAt, type Operation, placement, refusal } from "../edit/operation.ts";
import { yamlString } from "../edit/quote.ts";
import {
  globFinds,
  includeKeysOf,
  isFixed,
  namesSls,
  plainSlsName,
  printersOf,
  relativeInclude,
  statesBelow,
} from "../model/references/includes.ts";
import type { Use } from "../model/references/uses.ts";
import type { Render } from "../model/render/render.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { patternOf } from "../model/values/text.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit, editAt } from "../salt/edit.ts";
import type { Intent } from "../salt/intent.ts";
import { includeKey } from "./include-key.ts";

/** The `include` keys that a file writes at its own top level. */
const includeListsIn = (document: SaltDocument): YamlNode[] =>
  document.roots(document.main, /include/).filter(({ name }) => name === "include");

/** The states that may come or go with an SLS, as the file `from` names it. */
export function intentsOfSls(tree: SaltTree, from: string, name: string): Intent[] {
  const path = tree.resolveSls(from, name);
  return (path ? statesBelow(tree, path) : []).flatMap(({ id }) =>
    (id?.texts ?? []).map((text): Intent => ({ kind: "state", id: patternOf(text) })),
  );
}

/**
 * The edits that make a state file of the tree include these absolute SLS names in every branch. There are none for a name
 * that it has, or for its own. Where it cannot be done, the one edit is a refusal.
 */
export function includeEdits(tree: SaltTree, document: SaltDocument, names: readonly string[]): Edit[] {
  const { path } = document;
  const refuse = (code: string, reason: string): Edit[] => [
    { path, start: 0, operation: refusal(code, reason) },
  ];
  if (names.length === 0) return [];
  if (!path.endsWith(".sls"))
    return refuse("not-an-sls", "this is a template, so the `include` belongs in each SLS that loads it");
  const render = tree.index.loads.renderer.of(path);
  const entriesFor = (name: string): Use[] => render.uses.filter((use) => surelyIncludes(tree, use, name));
  const has = (name: string, ...given: Context[]): boolean =>
    covers(
      entriesFor(name).flatMap(({ node }) => node?.context ?? []),
      ...given,
    );
  const wanted = [...new Map(names.map((name) => [plainSlsName(name), name])).values()].filter(
    (name) => tree.resolveSls(path, name) !== path && !has(name),
  );
  if (wanted.length === 0) return [];

  const lists = includeListsIn(document);
  const keys = includeKeysOf(render);
  const obstacle = obstacleIn(document, render, lists);
  if (obstacle) return refuse(...obstacle);
  const bare = covers(lists) ? [] : contextsWithout(lists, document.main.context);
  if (!bare)
    return refuse(
      "conditional-include",
      "a loop, or more than one `if`, decides whether the file has an `include` key",
    );
  const [printer] = bare.length > 0 ? printersOf(tree, path) : [];
  if (printer)
    return refuse(
      "shared-include",
      `Jinja prints this file into ${printer.path}, which may have only one \`include\` key`,
    );

  if (bare.length > 0 && printsWholeData(document, render))
    return refuse(
      "opaque-value",
      "its top level is written in `{ }` or printed from data, so a new key may clash with that",
    );

  const spell = spellingIn(tree, path, lists);
  const additions = lists.flatMap((list) => {
    const copies = keys.filter(({ start }) => start === list.start);
    const lacking = wanted.filter((name) => !copies.some(({ context }) => has(name, context)));
    return itemEdits(list, lacking.map(spell));
  });
  const column = render.roots.find(({ kind }) => kind === "entry")?.column ?? 0;
  const newKeys = bare.map((context): Edit => {
    const operation = includeKey(document, context, wanted.map(spell), column);
    return { path, start: operation.attempts[0]?.splices[0]?.start ?? 0, operation };
  });
  const intents = wanted.flatMap((name) => intentsOfSls(tree, path, name));
  return [...additions, ...newKeys].map((made, index) =>
    index === 0 ? edit.intending(made, ...intents) : made,
  );
}

const surelyIncludes = (tree: SaltTree, use: Use, name: string): boolean =>
  use.via === "include" &&
  !use.isDead &&
  (use.environment ?? "base") === "base" &&
  isFixed(tree, use) &&
  (namesSls(tree, use, name) || globFinds(tree, use, name));

function obstacleIn(
  document: SaltDocument,
  render: Render,
  lists: readonly YamlNode[],
): [code: string, reason: string] | undefined {
  const printed = includeKeysOf(render).find(
    ({ path, start }) => path !== document.path || !lists.some((list) => list.start === start),
  );
  if (printed)
    return [
      "shared-include",
      `its \`include\` key is printed by a macro or fragment in ${printed.path}, which others may use`,
    ];
  if (document.template.tags.some(({ name }) => name === "extends"))
    return ["shared-include", "it extends another template, which decides what is printed"];
  if (
    lists.some(
      ({ items, holes, scalars }) =>
        items.length === 0 && (holes.length > 0 || scalars.some(({ literal }) => literal === undefined)),
    )
  )
    return [
      "opaque-value",
      "Jinja prints the whole of this file's `include` list, so no name can be added to it",
    ];
  const unseen = document.unseen(document.main, /include/);
  if (unseen.some((span) => /\binclude["']?\s*:/.test(document.textOf(span))))
    return ["invalid-yaml", "no choice of branches shows its `include` as valid YAML"];
  return undefined;
}

/** Whether some branch has the top level of a file in `{ }` or `[ ]`. */
export const startsInFlow = (document: SaltDocument): boolean =>
  document
    .layoutOf(document.main)
    .renderings.some(({ view }) => /^[{[]/.test(/^\s*(?!---)([^\s#])/m.exec(view.text)?.[1] ?? ""));

/** As `{}` or `{{ states | json }}` do. */
function printsWholeData(document: SaltDocument, { roots }: Render): boolean {
  return (
    roots.some(({ kind, summary, isDead }) => !isDead && (kind === "hole" || !summary)) ||
    startsInFlow(document)
  );
}

/** The widest contexts, in `context`, that print no list. Absent if they are not the arms of one `if` inside another. */
function contextsWithout(lists: readonly YamlNode[], context: Context): Context[] | undefined {
  const depth = armsTo(context).length;
  const [fork, ...others] = new Set(lists.map((list) => armsTo(list.context)[depth]?.fork));
  if (lists.length === 0) return [context];
  if (covers(lists, context)) return [];
  if (!fork || others.length > 0 || fork.branch.type === "For") return undefined;
  const found = fork.arms.map((arm) =>
    contextsWithout(
      lists.filter((list) => armsTo(list.context)[depth] === arm),
      arm,
    ),
  );
  return found.every((each) => each !== undefined) ? found.flat() : undefined;
}

/** Names are written with leading dots where the file has more such names than absolute ones that could have them. */
function spellingIn(tree: SaltTree, path: string, lists: readonly YamlNode[]): (name: string) => string {
  const written = lists.flatMap(({ items }) => items.flatMap(({ scalar }) => scalar?.literal ?? []));
  const dots = written.map((name) => name.search(/[^.]|$/)).filter((count) => count > 0);
  const relative = (name: string): string | undefined =>
    relativeInclude(tree, path, name, Math.max(0, ...dots));
  const isRelative = dots.length >= written.filter((name) => !name.startsWith(".") && relative(name)).length;
  return (name) => (isRelative && relative(name)) || name;
}

/** A sorted list of two or more stays sorted. Any other gets the names at its end, so that what it had still runs first. */
function itemEdits(list: YamlNode, names: readonly string[]): Edit[] {
  const { children } = list;
  const style = list.items.at(-1)?.scalar?.literal === undefined ? "plain" : list.items.at(-1)?.scalar?.style;
  const value = (name: string): string => yamlString(name, style, list.flow !== undefined);
  const written = children.flatMap(({ scalar }) => scalar?.literal ?? []);
  const isSorted =
    written.length > 1 &&
    written.length === children.length &&
    written.every((name, index) => (written[index - 1] ?? "") <= name);
  if (!isSorted) return names.map((name) => edit.addItem(list, value(name)));
  const byPlace = groupBy(names.toSorted(), (name) => written.findLastIndex((each) => each <= name));
  return [...byPlace].flatMap(([index, group]) => {
    const previous = children[index];
    return previous && previous !== children.at(-1)
      ? editAt(list, () => itemsAfter(list, previous, group.map(value)))
      : group.map((name) => edit.addItem(list, value(name), { first: !previous }));
  });
}

function itemsAfter(list: YamlNode, previous: YamlNode, values: readonly string[]): Operation {
  const { file, id } = list;
  const yaml = values.map((value) => `- ${value}`).join("\n");
  const atEnd = placeInsertion(
    file,
    { kind: "insert", parent: id, anchor: id, first: false, yaml },
    new Set(),
  );
  const at = previous.inFlow ? previous.end : lineEndIn(list.context, previous.end, file.source);
  if (at === undefined || atEnd.kind === "refusal") return atEnd;
  const text = previous.inFlow
    ? `, ${values.join(", ")}`
    : fitted(`\n${yaml}`, previous.column, file.source, at);
  const { attempts } = placement(
    [{ kind: "insert", parent: id, anchor: id, at, yaml }],
    [insertAt(at, text)],
  );
  return { kind: "placement", attempts: [...attempts, ...atEnd.attempts] };
}

// The text that prints some of a file's states, and no others, in another file.
import { posix } from "node:path";
import type { YamlNode } from "../document/node.ts";
import { joined } from "../edit/emptied-blocks.ts";
import { fitted, isLineStart, skipSpacesBack } from "../edit/lines.ts";
import { type Effect, placement, type Refusal, refusal } from "../edit/operation.ts";
import { placeAndProve } from "../edit/place-and-prove.ts";
import { applySplices, type Splice, sorted } from "../edit/splice.ts";
import type { Span, Tag } from "../jinja/ast.ts";
import { jinjaString } from "../jinja/quote.ts";
import { spanAt } from "../jinja/source.ts";
import { walkExpression } from "../jinja/walk.ts";
import { mutationsIn } from "../model/readers/mutations.ts";
import { filesLoadedAt, type Load } from "../model/render/render.ts";
import { isRelativeLoad, LOCATION_NAMES, slsVariables } from "../model/tree/location.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { SaltDocument } from "../salt/document.ts";
import { saltFunctionOf } from "../salt/salt-function.ts";
import { describePlace } from "../transform/reading.ts";
import type { Place } from "../transform/transform.ts";
import { NeededJinja } from "./needed-jinja.ts";

export interface MovedText {
  readonly kind: "excerpt";
  readonly text: string;
  /** The copied tags that may give another result when they run a second time. */
  readonly unsteady: readonly Tag[];
}

/** The file that an excerpt is for. */
export interface Destination {
  readonly location: string;
  /** Absent if it is new. */
  readonly document: SaltDocument | undefined;
}

const UNSTEADY =
  /^(?:random\b|rand_str|shuffle|uuid|temp\.|cmd\.(?:run|shell|script|retcode)|http\.|system\.get_system|test\.rand)|^random_|strftime/;

/** `stretches` hold the `nodes`, and no other top-level node. */
export function excerptOf(
  tree: SaltTree,
  document: SaltDocument,
  stretches: readonly Span[],
  nodes: readonly YamlNode[],
  destination: Destination,
): MovedText | Refusal {
  const { path, source } = document;
  const needed = new NeededJinja(tree, document, stretches);
  const where = ({ start }: Span): string => describePlace(tree, { path, start });
  if (needed.obstacle)
    return refusal(
      "side-effect",
      `it reads a variable that the Jinja at ${where(needed.obstacle)} changes, and that cannot be copied`,
    );
  const loads = tree.index.loads.renderer.of(path).trace.loads.filter(({ at }) => at.path === path);
  const tags = sorted([...needed.tags]);
  const keptLoads = loads.filter(({ at }) => spanAt(tags, at.start));
  const respelt = loadSplices(tree, document, loads, keptLoads, destination.location);
  if ("kind" in respelt) return respelt;
  const free = freeNames(tree, path, needed, keptLoads);
  const captured = [...free].find(
    (name) => !LOCATION_NAMES.has(name) && isBoundApart(name, document, destination.document),
  );
  if (captured)
    return refusal(
      "captured-name",
      `\`${captured}\` would take its value from ${destination.document?.path}`,
    );

  const shared = destination.document && changesImport(tree, destination.document, keptLoads);
  if (shared)
    return refusal(
      "side-effect",
      `the Jinja at ${describePlace(tree, shared)} changes an import that it may read`,
    );

  const pins = pinsFor(tree, document, free, destination);
  const known =
    pins.length === 0 && respelt.length === 0 ? knownTags(document, tags, destination) : new Set<Span>();
  const moved = new Set(nodes.map(({ id }) => id));
  const effects = document
    .roots()
    .flatMap(({ id }): Effect[] => (moved.has(id) ? [] : [{ kind: "remove", node: id }]));
  const starts = new Set([...known].map(({ start }) => start));
  const kept = joined(needed.spans.filter(({ start }) => !starts.has(start)));
  const ways = [true, false].map((isSpaced) => gapsBetween(source, kept, isSpaced));
  const [outcome] = placeAndProve(document, [[placement(effects, ...ways)]]);
  if (outcome?.kind !== "proved")
    return refusal(
      "unproved",
      "without the lines around it, it would not print the same in every Jinja branch",
    );
  const head = fitted(pins.map((pin) => `${pin}\n`).join(""), 0, source, 0);
  const body = applySplices(source, sorted([...outcome.splices, ...respelt]));
  const copied = tags.filter(({ start }) => !starts.has(start) && !spanAt(stretches, start));
  return {
    kind: "excerpt",
    text: head + (head ? untrimmed(body) : body),
    unsteady: [...copied.filter(isUnsteady), ...needed.accumulating],
  };
}

/** A text whose first tag leaves the line break before it alone. */
export const untrimmed = (text: string): string => text.replace(/^\s*(\{[{%#])-/, "$1");

function isUnsteady(tag: Tag): boolean {
  const names: string[] = [];
  for (const root of tag.expressions)
    walkExpression(
      root,
      (part) => void names.push(part.type === "Filter" ? part.name : (saltFunctionOf(part) ?? "")),
    );
  return names.some((name) => UNSTEADY.test(name));
}

/** Splices that leave only `kept`, each on the line and at the column that it had. */
function gapsBetween(source: string, kept: readonly Span[], isSpaced: boolean): Splice[] {
  return [...kept, undefined].flatMap((next, index): Splice[] => {
    const previous = kept[index - 1];
    const [start, end] = [previous?.end ?? 0, next?.start ?? source.length];
    const gap = source.slice(start, end);
    if (previous && next && !gap.trim()) return [];
    const margin = skipSpacesBack(source, end);
    const indentation = next && isLineStart(source, margin) ? source.slice(margin, end) : "";
    const isEnd = !next || /^\{%[-+]?\s*(?:end|else|elif)/.test(source.slice(end, end + 40));
    const isApart = isSpaced && !isEnd && /^[ \t]*\r?\n[ \t]*\r?\n|\n[ \t]*\r?\n[ \t]*$/.test(gap);
    const breaks = previous && gap.includes("\n") ? (isApart ? "\n\n" : "\n") : "";
    const text = fitted(breaks, 0, source, start) + indentation;
    return text === gap ? [] : [{ start, end, text }];
  });
}

/** Writes each relative import from the root, unless it would find the same file as it is. */
function loadSplices(
  tree: SaltTree,
  { path, source }: SaltDocument,
  all: readonly Load[],
  kept: readonly Load[],
  location: string,
): Splice[] | Refusal {
  const isRelative = ({ at }: Load): boolean => at.texts.some(({ text }) => isRelativeLoad(text));
  if (posix.dirname(location) === posix.dirname(tree.locationOf(path) ?? "") && all.every(isRelative))
    return [];
  const splices = new Map<number, Splice>();
  for (const { at, files } of kept.filter(isRelative)) {
    const target = files.length === 1 ? tree.locationOf(files[0] as string) : undefined;
    const text = target && jinjaString(target);
    const isLiteral = /^(["'])[^"']*\1$/.test(source.slice(at.start, at.end));
    if (!text || !isLiteral || (splices.get(at.start)?.text ?? text) !== text)
      return refusal(
        "relative-load",
        `it needs the relative import at ${describePlace(tree, at)}, whose file is not certain`,
      );
    splices.set(at.start, { start: at.start, end: at.end, text });
  }
  return [...splices.values()];
}

const topLevel = (document: SaltDocument | undefined, name: string): string[] =>
  (document?.bindings.at(name, document.source.length).bindings ?? []).map(({ node }) =>
    spelling(document?.textOf(node) ?? ""),
  );

const spelling = (tag: string): string => tag.replace(/^\{%[-+]?\s*|\s*[-+]?%\}$|\r/g, "");

/** Whether the destination gives a name a value in a way that the file does not. */
function isBoundApart(name: string, document: SaltDocument, destination: SaltDocument | undefined): boolean {
  const own = document.bindings.of(name).map(({ node }) => spelling(document.textOf(node)));
  return topLevel(destination, name).some((tag) => !own.includes(tag));
}

/** A place where a file changes what it imports from one of `loads`. One render shares an import among all who ask for it. */
function changesImport(tree: SaltTree, document: SaltDocument, loads: readonly Load[]): Place | undefined {
  const { path, bindings } = document;
  const files = new Set(loads.flatMap((load) => load.files));
  const isShared = (node: Span): boolean =>
    filesLoadedAt(tree.index.loads.renderer.of(path).trace.loads, path, node).some((file) => files.has(file));
  const mutation = mutationsIn(tree, document).find(({ changed }) =>
    changed.some(({ name, start }) =>
      bindings.at(name, start).bindings.some(({ node }) => node.type === "Import" && isShared(node)),
    ),
  );
  return mutation && { path, start: mutation.tag.start };
}

/** The names that the text, and the files that it hands its variables to, may take from outside. */
function freeNames(tree: SaltTree, path: string, needed: NeededJinja, loads: readonly Load[]): Set<string> {
  const { trace } = tree.index.loads.renderer.of(path);
  const tags = sorted([...needed.tags]);
  const handing = loads.filter(({ tag, at }) => {
    const written = tree.document(path).textOf(spanAt(tags, at.start) ?? at);
    return tag === "include" || /\bwith\s+context\b/.test(written);
  });
  const loaded = new Set(handing.flatMap(({ files }) => files));
  for (const file of loaded)
    for (const load of trace.loads)
      if (load.at.path === file) for (const each of load.files) loaded.add(each);
  return new Set([
    ...needed.free.map(({ name }) => name),
    ...[...loaded].flatMap((file) => tree.tryDocument(file, ({ bindings }) => bindings.freeNames) ?? []),
  ]);
}

/** The `set`s that give `sls`, `tpldir` and the like the values that they had. */
function pinsFor(
  tree: SaltTree,
  { path }: SaltDocument,
  names: ReadonlySet<string>,
  destination: Destination,
): string[] {
  const [was, is] = [slsVariables(tree.locationOf(path) ?? path), slsVariables(destination.location)];
  return [...names].flatMap((name) => {
    if (!LOCATION_NAMES.has(name)) return [];
    const pin = `{% set ${name} = ${jinjaString(was[name] ?? "")} %}`;
    const given = topLevel(destination.document, name);
    const holds = given.length > 0 ? given.every((tag) => tag === spelling(pin)) : was[name] === is[name];
    return holds ? [] : pin;
  });
}

/** The imports and `set`s that the destination has already, word for word and with the same result. */
function knownTags(
  document: SaltDocument,
  tags: readonly Tag[],
  { document: other }: Destination,
): Set<Span> {
  const known = new Set<Span>();
  if (!other) return known;
  const written = (file: SaltDocument): Map<string, Span> =>
    new Map(
      file.template.body.flatMap((node) =>
        node.type === "Set" || node.type === "Import" ? [[spelling(file.textOf(node)), node]] : [],
      ),
    );
  const [own, others] = [written(document), written(other)];
  const isSteady = (file: SaltDocument, name: string): boolean =>
    file.bindings.writersOf(name).length === 1 && file.bindings.mutationsOf(name).length === 0;
  // Only an unbroken row from the top, so that all that one of them reads is the same too.
  for (const tag of tags) {
    const text = spelling(document.textOf(tag));
    const names = document.bindings.outliving(tag).map(({ name }) => name);
    const isSame = own.get(text)?.start === tag.start && others.has(text) && names.length > 0;
    if (!isSame || !names.every((name) => isSteady(document, name) && isSteady(other, name))) break;
    known.add(tag);
  }
  return known;
}

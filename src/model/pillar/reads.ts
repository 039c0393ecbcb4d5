import { memoized } from "../../base/maps.ts";
import { searchableText } from "../../salt/files.ts";
import { GAP } from "../../salt/globs.ts";
import type { Render } from "../render/render.ts";
import type { SaltTree } from "../tree/tree.ts";
import { siteKey } from "../values/text.ts";
import { overlapsKey } from "./key-paths.ts";
import { Observations } from "./observations.ts";
import type { MapExport } from "./origins.ts";
import { TemplateContexts } from "./template-contexts.ts";
import { type PillarUse, type UseOrChange, usesIn } from "./uses.ts";

interface PillarReads {
  readonly uses: readonly PillarUse[];
  /** The variables that hold a mapping above the key, and that some file imports. */
  readonly maps: readonly MapExport[];
  /** Files that could read it and cannot be parsed. */
  readonly broken: readonly string[];
}

/** Finds where states and templates use the value under a key, following it through variables, imports and contexts. */
export function pillarReads(tree: SaltTree, key: readonly string[]): PillarReads {
  const { uses, maps, broken } = followPillarKey(tree, key);
  return { uses: uses.filter((use): use is PillarUse => use.kind !== "change"), maps, broken };
}

/** As `pillarReads`, with the places that change the value too. */
export function followPillarKey(
  tree: SaltTree,
  key: readonly string[],
): Omit<PillarReads, "uses"> & { readonly uses: readonly UseOrChange[] } {
  const { index } = tree;
  const seen = new Observations(key, index.pillar);
  const contexts = new TemplateContexts(tree);
  const pending = new Set(possibleRenders(tree, contexts));
  const done = new Set<Render>();
  const observe = (accept: (render: Render) => boolean): void => {
    // States go first, since they give the templates their variables.
    for (const isSls of [true, false]) {
      const templates = isSls ? [] : contexts.templates.map((path) => index.loads.renderer.of(path));
      for (const render of new Set([...pending, ...templates])) {
        if (render.path.endsWith(".sls") !== isSls || done.has(render)) continue;
        if (!templates.includes(render) && !accept(render)) continue;
        done.add(render);
        if (isSls) contexts.add(render, index.rerender(render, seen.variant));
        else index.rerender(render, { ...seen.variant, given: contexts.variablesOf(render.path) });
      }
    }
  };
  const classify = (): UseOrChange[] =>
    [...seen.files].flatMap((file) =>
      usesIn(file, seen, ({ start }) => contexts.isGiven(siteKey({ path: file.path, start }))),
    );

  const mentions = memoized((path: string) => key.some((part) => searchableText(tree, path).includes(part)));
  const broken = [
    ...new Set([...pending].flatMap(({ trace }) => trace.blindSpots.map(({ path }) => path))),
  ].filter((path) => mayReadUnparsed(tree, path, key));
  observe((render) => looksUp(render, key) || [...render.trace.files].some(mentions));
  // Other renders may run a macro that reads the key, and give it something else.
  const reading = new Set(classify().flatMap(({ kind, path }) => (kind === "read" ? path : [])));
  observe(({ trace }) => [...trace.files].some((path) => reading.has(path)));

  // A file that is loaded under several Jinja settings is classified once for each.
  const uses = new Map(classify().map((use) => [`${use.kind} ${use.start} ${use.end} ${use.path}`, use]));
  return {
    uses: [...uses.values()].sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path))),
    maps: [...seen.maps],
    broken,
  };
}

/** The tree's renders, and those of the files with Jinja that a state which the model cannot read may render. */
function possibleRenders(tree: SaltTree, contexts: TemplateContexts): Render[] {
  const { index } = tree;
  const mayBeRendered = (path: string): boolean => path.endsWith(".sls") || contexts.mayBeRendered(path);
  const known = new Set(index.renders.flatMap(({ trace }) => [...trace.files]));
  const others = tree.search(
    /\{\{.*(?:pillar|config\W+(?:get|option))/,
    (path) => !known.has(path) && !path.endsWith(".sls") && mayBeRendered(path),
  );
  return [
    ...index.renders.filter(({ path }) => mayBeRendered(path)),
    ...others.map((path) => index.loads.renderer.of(path)),
  ];
}

function looksUp({ trace }: Render, key: readonly string[]): boolean {
  return trace.parts.some(({ keys }) =>
    keys.some(
      ({ key: { kind, path } }) =>
        kind === "pillar" &&
        overlapsKey(
          path.map((part) => part ?? GAP),
          key,
        ),
    ),
  );
}

function mayReadUnparsed(tree: SaltTree, path: string, key: readonly string[]): boolean {
  const text = searchableText(tree, path);
  return (
    text.includes(key.at(-1) ?? "") &&
    /\{[{%]/.test(text) &&
    (tree.mayBeTemplate(path) || tree.index.loads.isTemplate(path)) &&
    !tree.tryDocument(path, ({ template }) => template)
  );
}

// Where a Jinja name gets its value, as one render reads it at one place.
import { posix } from "node:path";
import { memoized } from "../../base/maps.ts";
import type { Expression, Template } from "../../jinja/ast.ts";
import { type Binding, type Bindings, bindingsIn } from "../../jinja/scopes.ts";
import { senseOf } from "../../jinja/shape.ts";
import { BEYOND } from "../../jinja/source.ts";
import { namesIn } from "../../jinja/walk.ts";
import { valuesIn } from "../render/observed.ts";
import { filesLoadedAt, type Render } from "../render/render.ts";
import { LOCATION_NAMES } from "../tree/location.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { onlyText } from "../values/value.ts";
import { isSaltsName } from "./symbols.ts";

/** A place in one of the files that a render runs. */
export interface RenderedPlace {
  readonly render: Render;
  readonly path: string;
  readonly start: number;
}

/** The bindings that a name may have, in the file that gives it. There are none if only Salt can. */
export interface Origin extends RenderedPlace {
  /** As that file spells it. */
  readonly name: string;
  readonly bindings: readonly Binding[];
  /** Whether every branch of that file takes one of them. */
  readonly isSettled: boolean;
  /** The places that it was followed through, from the read to here. */
  readonly steps: readonly (RenderedPlace & { readonly name: string })[];
}

/** Past so many imports, includes or `set`s, a name is not followed. */
const MOST_STEPS = 12;

const valuesByFile = perTree((tree) => memoized((path: string) => valuesIn(tree, path)));

export const templateAt = ({ index }: SaltTree, { render, path }: Omit<RenderedPlace, "start">): Template =>
  index.loads.renderer.templateIn(render.entry, path);

export function bindingsAt(tree: SaltTree, place: Omit<RenderedPlace, "start">): Bindings {
  return bindingsIn(templateAt(tree, place));
}

/** Follows a name into the file that it is imported from, and out to the one that loads a file which lacks it. */
export function originOf(
  tree: SaltTree,
  name: string,
  place: RenderedPlace,
  earlier: Origin["steps"] = [],
): Origin {
  const { render, path, start } = place;
  const steps = [...earlier, { render, path, start, name }];
  const all = bindingsAt(tree, place);
  const { isSettled, isLate } = all.scopes.searchedFor(name, start);
  const visible = all.at(name, start).bindings;
  // A macro also sees what its file sets below it.
  const bindings = visible.length === 0 && isLate ? all.at(name, BEYOND - 1).bindings : visible;
  const here = { render, path, start, name, bindings, isSettled, steps };
  const [only, other] = bindings;
  if (other || steps.length > MOST_STEPS) return here;
  if (!only) {
    const loads = render.trace.loads.filter(({ files }) => files.includes(path));
    const [load] = loads;
    const isSole = load && loads.every(({ at }) => at.path === load.at.path && at.start === load.at.start);
    return isSole && !isSaltsName(tree, name)
      ? originOf(tree, name, { render, path: load.at.path, start: load.at.start }, steps)
      : here;
  }
  if (only.node.type !== "Import" || !isSettled) return here;
  const imported = only.node.bindings.find(({ local }) => local === name)?.imported;
  const [file, another] = new Set(filesLoadedAt(render.trace.loads, path, only.node));
  return imported !== undefined && file !== undefined && !another && !render.trace.rejects(file)
    ? originOf(tree, imported, { render, path: file, start: BEYOND - 1 }, steps)
    : here;
}

/** Equal for two reads that get their value in the same way from the same things, and so have the same for one minion. */
export function derivationOf(tree: SaltTree, name: string, place: RenderedPlace): string {
  const known = new Map<string, string>();
  const derive = (word: string, at: RenderedPlace, depth: number): string => {
    const origin = originOf(tree, word, at);
    // A change in place counts from where it is made.
    const changes = origin.steps.flatMap((step) => {
      const all = bindingsAt(tree, step);
      const binders = new Set(all.of(step.name).map(({ node }) => node));
      return all
        .writersOf(step.name, { start: 0, end: step.start })
        .flatMap((node) => (binders.has(node) ? [] : `${step.path}:${node.start}`));
    });
    const key = `${origin.name} ${origin.path} ${origin.bindings.map(({ start }) => start)}`;
    if (!known.has(key)) {
      // Set first, since a macro may read itself.
      known.set(key, key);
      known.set(key, depth > MOST_STEPS ? key : describe(origin, key, depth));
    }
    return [known.get(key), ...changes].join(" ");
  };
  const describe = (origin: Origin, key: string, depth: number): string => {
    const { render, path, name: word, bindings, isSettled } = origin;
    const [only, other] = bindings;
    if (!only && LOCATION_NAMES.has(word))
      return `${word} ${/dir|path|root|color/.test(word) && word !== "tplpath" ? posix.dirname(render.path) : render.path}`;
    if (!only) return isSaltsName(tree, word) ? word : `${word} ${render.path}`;
    const inputsOf = (expression: Expression): string =>
      [...new Set(namesIn(expression))]
        .map((each) => derive(each, { render, path, start: expression.start }, depth + 1))
        .join();
    if (!other && isSettled && only.node.type === "Import") {
      const files = filesLoadedAt(render.trace.loads, path, only.node);
      if (files.length > 0)
        return `${only.node.tag.name} ${[...new Set(files)]} ${only.node.bindings.find(({ local }) => local === word)?.imported}`;
    }
    if (other || !isSettled || !only.value || only.isLoop) {
      // What the file takes from its loader may go into any of its variables.
      const free = bindingsAt(tree, origin).freeNames.filter((each) => !isSaltsName(tree, each));
      const given = free
        .map((each) => originOf(tree, each, { render, path, start: 0 }))
        .filter((each) => each.path !== path && each.bindings.length > 0);
      const owner = bindings.some(({ scope }) => scope.parent) ? render.path : "";
      return `${key} ${owner}(${given.map((each) => derive(each.name, each, depth + 1))})`;
    }
    const readsLocation = namesIn(only.value).some((each) => LOCATION_NAMES.has(each));
    const text =
      readsLocation && path === render.path ? onlyText(valuesByFile(tree)(path)(only.value)) : undefined;
    if (text !== undefined) return `${JSON.stringify(text)}()`;
    return only.value.type === "Name"
      ? inputsOf(only.value)
      : `${senseOf(only.value)}(${inputsOf(only.value)})`;
  };
  return derive(name, place, 0);
}

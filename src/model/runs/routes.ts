import { groupBy, memoized, once } from "../../base/maps.ts";
import type { Template } from "../../jinja/ast.ts";
import { type Condition, conditionsAt, macroAt } from "../../jinja/conditions.ts";
import type { Target } from "../../salt/target.ts";
import { readTop } from "../pillar/top-targets.ts";
import type { SaltTree } from "../tree/tree.ts";
import { siteKey } from "../values/text.ts";

interface Place {
  readonly path: string;
  readonly start: number;
}

/** One way for Salt to come to render a place. */
export interface Route {
  /** Those above it, and above each macro call, load, include and top entry on the way. */
  readonly conditions: readonly (Condition & { readonly path: string })[];
  /** The files on the way, from the place's own. */
  readonly paths: readonly string[];
  /** The target of a top file that it starts from. */
  readonly target?: Target;
}

const MOST_ROUTES = 2;
const MOST_HOPS = 8;

/** Finds a few routes to any place of a tree. */
export class Routes {
  readonly #tree: SaltTree;
  readonly #templateOf: (path: string) => Template | undefined;

  constructor(tree: SaltTree, templateOf: (path: string) => Template | undefined) {
    this.#tree = tree;
    this.#templateOf = templateOf;
  }

  /** An SLS of states can be applied by itself, so its route ends there unless it is to start `fromTop`. */
  to(place: Place, fromTop: boolean, passed: readonly string[] = []): Route[] {
    const { path, start } = place;
    const template = this.#templateOf(path);
    const own = template ? conditionsAt(template, start).map((each) => ({ ...each, path })) : [];
    const here: Route = { conditions: own, paths: [path] };
    if (this.#tree.roleOf(path) === "top") {
      const target = this.#targetsOf(path).find(({ node }) => node.start <= start && start <= node.end);
      return [target ? { ...here, target } : here];
    }
    const macro = template && macroAt(template, start)?.start;
    const isApplied = macro === undefined && path.endsWith(".sls") && this.#tree.holdsStates(path);
    if ((isApplied && !fromTop) || passed.length >= MOST_HOPS) return [here];
    const leads =
      macro === undefined ? this.#loadersOf(path) : this.#callsOf().get(siteKey({ path, start: macro }));
    const routes = (leads ?? [])
      .filter((lead) => !passed.includes(siteKey(lead)))
      .slice(0, MOST_ROUTES)
      .flatMap((lead) => this.to(lead, fromTop, [...passed, siteKey(lead)]))
      .map((route) => ({
        ...route,
        conditions: [...route.conditions, ...own],
        paths: [path, ...route.paths],
      }));
    const useful = routes.filter(({ target }) => target || !isApplied);
    return useful.length > 0 ? useful.slice(0, MOST_ROUTES) : [here];
  }

  readonly #targetsOf = memoized((top: string) =>
    readTop(this.#tree, top).targets.map(({ target }) => target),
  );

  /** Top entries come first, since their routes are the shortest. */
  readonly #loadersOf = memoized((path: string): Place[] => {
    const { certain, possible } = this.#tree.index.loadersOf(path);
    const loaders = (certain.length > 0 ? certain : possible).filter(({ kind, via }) =>
      kind === "sls" ? via === "top" || via === "include" : via !== "prefix",
    );
    const sorted = loaders.toSorted((a, b) => Number(b.via === "top") - Number(a.via === "top"));
    return [...new Map(sorted.map((use) => [siteKey(use), use])).values()];
  });

  readonly #callsOf = once(() => {
    const traces = new Set(this.#tree.index.renders.flatMap(({ trace }) => trace.parts));
    const calls = [...traces].flatMap(({ macroCalls }) =>
      [...macroCalls.values()].map(({ path, call, macro }) => ({
        path,
        start: call.start,
        macro: siteKey({ path: macro.file.path, start: macro.block.start }),
      })),
    );
    return groupBy(new Map(calls.map((call) => [siteKey(call), call])).values(), ({ macro }) => macro);
  });
}

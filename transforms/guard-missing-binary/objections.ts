import {
  isReverse,
  memoized,
  type NameValue,
  type Render,
  requisitesOf,
  type State,
  type TreeIndex,
} from "salt-codemod/internal";
import type { ReasonToSkip } from "../states/pieces.ts";
import type { Needs } from "./modules.ts";

/** Gives what speaks against skipping states where their binary is missing. */
export function objector(index: TreeIndex): (needs: Needs, states: readonly State[]) => ReasonToSkip[] {
  /** The packages that a render installs, with all that it includes. */
  const packagesWith = memoized((render: Render): NameValue[] => {
    const included = [...index.runs.below(render.path)].flatMap((path) =>
      index.rendersOf(path).filter((each) => each.path === path),
    );
    return [...new Set([render, ...included])].flatMap(({ states }) => states.flatMap(packagesOf));
  });
  return (needs, states) => {
    const installed = [...new Set(states.map(({ render }) => render))].flatMap((render) =>
      packagesWith(render),
    );
    return [...installer(needs, states, installed), ...dependents(states)];
  };
}

function installer(needs: Needs, states: readonly State[], installed: readonly NameValue[]): ReasonToSkip[] {
  const required = states
    .flatMap(requisitesOf)
    .flatMap(({ module, via, at }) => (module === "pkg" && !isReverse(via) ? at : []));
  const at = [...installed, ...required].find((name) => needs.packages.some((each) => name.canBe(each)));
  const message =
    "the same run installs its binary here, and a guard would skip it until the next run. " +
    "Have it `require` the package instead";
  return at ? [{ at, code: "installed-here", message }] : [];
}

/** A state of its own module cannot run without the binary anyway. */
function dependents(states: readonly State[]): ReasonToSkip[] {
  const modules = states.map(({ module }) => module);
  return states
    .flatMap(requisitesOf)
    .filter(({ via, module }) => isReverse(via) && !modules.includes(module))
    .map(({ via, at }) => ({
      at,
      code: "has-dependents",
      message: `its \`${via}\` would vanish with it, and ${at.source} would go on without it`,
    }));
}

function packagesOf(state: State): NameValue[] {
  if (state.isDead || (state.function !== "pkg.installed" && state.function !== "pkg.latest")) return [];
  const listed = [...state.args("pkgs"), ...state.args("sources")];
  if (listed.length === 0) return [...state.names, ...(state.id && state.isNamedById ? [state.id] : [])];
  return listed
    .flatMap(({ items }) => items)
    .flatMap(({ scalars, entries }) => [...scalars, ...entries.flatMap(({ key }) => key ?? [])]);
}

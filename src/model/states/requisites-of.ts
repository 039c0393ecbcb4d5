import { groupBy } from "../../base/maps.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import type { Use } from "../references/uses.ts";
import type { Render } from "../render/render.ts";
import type { State } from "./states.ts";

const byOwner = new WeakMap<Render, ReadonlyMap<State | undefined, Use[]>>();

/** The requisites that a state has. */
export function requisitesOf(state: State): Use[] {
  const { render } = state;
  const uses = byOwner.get(render) ?? groupBy(render.uses, ({ owner }) => owner);
  byOwner.set(render, uses);
  return (uses.get(state) ?? []).filter(({ via }) => isRequisiteKeyword(via));
}

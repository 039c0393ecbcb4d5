import { groupBy } from "../../base/maps.ts";
import { prefilter } from "../../salt/prefilter.ts";
import type { Use } from "../references/uses.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { identitiesOf, identityOf } from "./state-index.ts";
import type { State } from "./states.ts";

/** Salt gives the arguments of one state to another. Under `use` the taker's own win, and under `extend` the giver's. */
export interface StateLink {
  readonly via: "use" | "extend";
  readonly giver: State;
  readonly taker: State;
}

const KEYWORDS = ["use", "use_in", "extend"];
const isLink = ({ kind, via }: Use): boolean => kind === "state" && KEYWORDS.includes(via);

const linksByName = perTree((tree) => {
  const renders = tree.search(prefilter.key(...KEYWORDS)).flatMap((path) => tree.index.rendersOf(path));
  const uses = [...new Set(renders)].flatMap((render) => render.uses.filter(isLink));
  return groupBy(uses, ({ name }) => identityOf(name));
});

/** The links that a state is at either end of. It renders the whole tree only if there could be one. */
export function linksOf(state: State, tree: SaltTree): StateLink[] {
  const own = state.render.uses.filter((use) => use.owner === state && isLink(use));
  const links = linksByName(tree);
  const naming =
    links.size === 0 ? [] : identitiesOf(state, tree).flatMap((identity) => links.get(identity) ?? []);
  return [...new Set([...own, ...naming])]
    .flatMap((use) => {
      const { owner, via } = use;
      const { certain, possible } = tree.index.definitionsOf(use);
      return (certain.length > 0 ? certain : possible).flatMap((named): StateLink[] => {
        if (!owner || named === owner || named.inExtend) return [];
        if (via === "use") return [{ via, giver: named, taker: owner }];
        return [{ via: via === "extend" ? via : "use", giver: owner, taker: named }];
      });
    })
    .filter(({ giver, taker }) => giver === state || taker === state);
}

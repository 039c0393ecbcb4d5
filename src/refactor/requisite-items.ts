import { memoized } from "../base/maps.ts";
import type { YamlNode } from "../document/node.ts";
import type { Use } from "../model/references/uses.ts";
import { wholeCall } from "../model/states/whole-call.ts";
import { perTree } from "../model/tree/per-tree.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { Site } from "../model/values/text.ts";
import type { Argument } from "../salt/argument.ts";
import type { StateCall } from "../salt/call.ts";

const callsIn = perTree((tree) =>
  memoized(
    (path: string) => new Map(tree.tryDocument(path, ({ calls }) => calls.map((call) => [call.start, call]))),
  ),
);

/** The call that names its function at a place. */
export function callAt(tree: SaltTree, { path, start }: Pick<Site, "path" | "start">): StateCall | undefined {
  return callsIn(tree)(path).get(start);
}

/** Finds the list item that a requisite is written as. Items of one list get the same `Argument`. */
export function itemFinder(tree: SaltTree): (use: Use) => { list: Argument; item: YamlNode } | undefined {
  const whole = memoized((call: StateCall) => wholeCall(call, tree));
  return ({ owner, via, path, start }) => {
    const call = owner && callAt(tree, owner);
    const calls = call ? [whole(call), ...whole(call).namesEntries] : [];
    for (const list of calls.flatMap((each) => each.args(via))) {
      const item = list.items.find((each) => each.path === path && each.start <= start && start < each.end);
      if (item) return { list, item };
    }
    return undefined;
  };
}

import { once } from "../../base/maps.ts";
import { usedAnchor } from "../../document/aliases.ts";
import { lineageOf } from "../../document/lineage.ts";
import { covers } from "../../document/logic.ts";
import type { YamlNode } from "../../document/node.ts";
import { locator } from "../../jinja/source.ts";
import { Argument } from "../../salt/argument.ts";
import type { StateCall } from "../../salt/call.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { DataNode } from "../values/node.ts";
import { type Site, siteKey } from "../values/text.ts";
import type { GivenArgument } from "./arguments.ts";
import { hasValue } from "./items.ts";
import { isInside, itemsBroughtInto } from "./printed-lines.ts";

/** A call whose `args` also have what macros, fragments, aliases and its caller print into it. */
export function wholeCall(call: StateCall, tree: SaltTree): StateCall {
  const model = tree.index.arguments;
  const { lines } = model;
  const getsLines = once(() => model.mayGetLines(call));
  const describe = ({ path, start }: Site): string => `${path}:${locator(tree.read(path))(start).line}`;
  const nodeOf = ({ path, start, kind }: DataNode): YamlNode | undefined =>
    (path === call.path ? call.document : tree.document(path))
      .sectionAt(start)
      ?.content.roots.filter((root) => root.start <= start)
      .flatMap((root) => root.descendants())
      .find((node) => node.start === start && node.kind === kind);
  const given = once(() => [
    ...new Map(
      model.printedFor(call).map((each) => [`${each.via} ${each.name} ${siteKey(each)}`, each]),
    ).values(),
  ]);
  const editable = once(() =>
    given().flatMap((each) => {
      const node = each.via === "data" ? undefined : nodeOf(each.node);
      return node?.parents[0] ? { given: each, item: node.parents[0], node } : [];
    }),
  );
  const fixed = (): GivenArgument[] =>
    given().filter((each) => !editable().some((other) => other.given === each));
  const isAliased = (node: YamlNode): boolean => usedAnchor(lineageOf(node)) !== undefined;
  const copiesOf = (node: YamlNode): DataNode[] =>
    getsLines() || isAliased(node) ? model.copiesIn(call, node) : [];

  return call.within({
    printed: (whole) =>
      editable()
        .filter(({ given: { isUnderNames, state, node } }) =>
          whole.parent
            ? state.namesEntries.some(
                (entry) =>
                  siteKey(entry) === siteKey(whole.node) &&
                  entry.items.some(({ entries }) => entries.includes(node)),
              ) && !isInside(node, whole.node)
            : !isUnderNames,
        )
        .map(({ item, node }) => new Argument(whole, item, node, true)),
    alwaysHas: (name) => model.statesAt(call).every((state) => state.alwaysHas(name)),
    hidden(own) {
      const isHidden = model.hiddenFrom(call).length > 0 || fixed().length > 0;
      return !isHidden ? [] : own.length > 0 ? own : [call.node];
    },
    mayHide: (name) => model.hiddenFrom(call).length > 0 || fixed().some((each) => each.name === name),
    isForeign(node) {
      const holders = getsLines() ? lines.holdersOf(node).map(siteKey) : [];
      const holdsIt = (parent: YamlNode): boolean =>
        holders.includes(siteKey(parent)) || lines.intrusionsIn(parent).length === 0;
      return holders.length > 0 && !node.parents.some(holdsIt);
    },
    continuationOf(node) {
      const [site] = getsLines() ? [...lines.continuationsOf(node), ...lines.intrusionsIn(node)] : [];
      return site && describe(site);
    },
    sees: (hole) => lines.outputOf(hole) !== undefined,
    printedItems(list) {
      const items = copiesOf(list).flatMap((copy) => itemsBroughtInto(copy, list));
      return [...new Map(items.map((item) => [siteKey(item), item])).values()].flatMap(
        (item) => nodeOf(item) ?? [],
      );
    },
    keepsSome(item, leaving) {
      const uncounted = new Set(
        [...leaving, ...item.parents.flatMap(({ children }) => children)].map(siteKey),
      );
      const counts = (other: DataNode): boolean => !other.isDead && !uncounted.has(siteKey(other));
      const keeps = ({ items, context }: DataNode): boolean =>
        covers(
          items.filter(counts).map((other) => other.context),
          context,
        );
      const lists = getsLines() ? lines.holdersOf(item) : [];
      return lists.some(({ items }) => items.some(counts)) && (lists.every(keeps) || undefined);
    },
    sharersOf(node) {
      const isOwn = lineageOf(node).some((each) => siteKey(each) === siteKey(call.node));
      const users = isOwn && !isAliased(node) ? [] : lines.usersOf(node);
      if (users.length === 0) return undefined;
      const areAlike = users.every(({ argument }) => argument === users[0]?.argument);
      return { owners: users.map(({ state }) => state), areAlike };
    },
    aliasIds: () =>
      (isAliased(call.node) ? model.statesAt(call) : []).flatMap(({ id }) =>
        id && !call.idNodes.some(({ key }) => key?.start === id.start) ? (id.known ?? id.source) : [],
      ),
    baseFunctions: () => model.basesOf(call).map((base) => base.function),
    inherited: (name) =>
      model.inheritedBy(call, name).map((each) => ({
        isOverride: each.via === "extend",
        place: describe(each),
        is: (value) => hasValue(each.node.scalars, value),
      })),
  });
}

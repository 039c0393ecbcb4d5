import {
  type Argument,
  covers,
  type Edit,
  isGlob,
  prefilter,
  type SaltTree,
  type Scalar,
  type StateCall,
  siteKey,
  type Use,
  type YamlNode,
} from "salt-codemod/internal";

/** One target of a `watch_in`, as it is written. */
interface WatchIn {
  readonly argument: Argument;
  /** What to remove to be rid of it: the list item, or in the mapping form the entry. */
  readonly item: YamlNode;
  /** The node whose value is the target. Its key, if it has one, is the module. */
  readonly node: YamlNode;
  readonly scalar: Scalar;
}

/** Where a use is written, if it is a `watch_in` of one call that names `wait` in every render, and nothing else. */
export function soleWatchIn(use: Use, wait: StateCall, tree: SaltTree): WatchIn | undefined {
  const { index } = tree;
  const namesOnlyWait = (each: Use): boolean => {
    const { certain } = index.definitionsOf(each);
    return (
      each.via === "watch_in" &&
      each.kind === "state" &&
      !isGlob(each.name.text) &&
      each.owner?.path === use.path &&
      each.owner.start === use.owner?.start &&
      certain.length > 0 &&
      certain.every((state) => siteKey(state) === siteKey(wait))
    );
  };
  if (
    !index
      .usesIn(use.path)
      .every((each) => each.start !== use.start || each.via === "url" || namesOnlyWait(each))
  )
    return undefined;
  const document = use.path === wait.path ? wait.document : tree.document(use.path);
  const call = document
    .callsMentioning(prefilter.key("watch_in"))
    .find(({ start }) => start === use.owner?.start);
  return call
    ?.args("watch_in")
    .flatMap(targetsOf)
    .find(({ scalar }) => scalar.start === use.start);
}

function targetsOf(argument: Argument): WatchIn[] {
  return argument.node.children.flatMap((child) =>
    [child, ...(child.kind === "item" ? child.entries : [])].flatMap((node) =>
      node.scalars.map((scalar) => ({
        argument,
        item: child.entries.length > 1 ? node : child,
        node,
        scalar,
      })),
    ),
  );
}

/** Turns one target of a `watch_in` into one of `onchanges_in`, if that can be done in every branch. */
export function toOnchangesIn({ argument, item, node, scalar }: WatchIn): Edit[] | undefined {
  const { call, node: list } = argument;
  if (call.inExtend) return undefined;
  const existing = call.args("onchanges_in").filter((other) => other.coexistsWith(argument));
  if (existing.length === 0 && list.children.length === 1 && list.scalars.length === 0)
    return [argument.rename("onchanges_in")];
  if (!covers([scalar.context], list.context) || node.source.includes("\n")) return undefined;
  const target = node.key ? node.source : scalar.source;
  const [other] = existing;
  if (other && !(other.accompanies(argument) && argument.accompanies(other))) return undefined;
  return [
    ...argument.removeItems([item]),
    other ? other.addItem(target) : call.addList("onchanges_in", target, argument),
  ];
}

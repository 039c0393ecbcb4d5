// An argument may be given several times: by `use`, by the state, by an `extend` and by an entry of `names`. The last wins.
import {
  type Argument,
  type DataNode,
  labelOf,
  linksOf,
  locator,
  type Place,
  type SaltTree,
  type State,
  type StateCall,
  type TransformContext,
} from "salt-codemod/internal";

interface Overridden extends Place {
  /** As it is written. */
  readonly value: string;
}

/** The values that a call would get for an argument if it had none of its own. */
export function overriddenBy(call: StateCall, name: string, tree: SaltTree): Overridden[] {
  const { index } = tree;
  const inherited = index.arguments
    .inheritedBy(call, name)
    .filter(({ via }) => call.parent || via !== "extend")
    .map(({ node }) => node);
  const usedByBases = (call.inExtend ? index.arguments.basesOf(call.parent ?? call) : [])
    .filter((base) => !base.alwaysHas(name))
    .flatMap((base) => linksOf(base, tree).filter(({ via, taker }) => via === "use" && taker === base))
    .flatMap(({ giver }) => giver.args(name));
  const others = [...inherited, ...usedByBases].map(({ path, start, scalars }) => ({
    path,
    start,
    value: scalars.map(({ source }) => source).join(),
  }));
  return [...(call.parent?.args(name) ?? []), ...others];
}

/** The states that a call's state gives its arguments to. `use` copies those of an `extend` too. */
function takersOf(call: StateCall, tree: SaltTree): { bases: State[]; users: State[] } {
  const taking = (states: readonly State[], by: string): State[] =>
    states.flatMap((state) =>
      linksOf(state, tree).flatMap(({ via, giver, taker }) => (via === by && giver === state ? taker : [])),
    );
  const own = call.parent ? [] : tree.index.statesAt(call);
  const bases = taking(own, "extend");
  return { bases, users: taking([...own, ...bases], "use") };
}

/** The states that copy an argument from a call by `use`. */
export function copiersOf({ call, name }: Argument, tree: SaltTree): State[] {
  return takersOf(call, tree).users.filter((user) => !user.alwaysHas(name));
}

/** The key of a change to an argument. Reports show it where that change is needed and nothing offers it. */
function keyAt(name: string, argument: Place, state: Place, tree: SaltTree): string {
  const [own, owner] = [argument, state].map(({ path, start = 0 }) => {
    const { line, column } = locator(tree.read(path))(start);
    return `${path}:${line}:${column}`;
  });
  return `to the \`${name}\` at ${own}, which overrides it for the state at ${owner}`;
}

/** The key for the change to an argument that may override another. */
export function overridingKey(argument: Argument, tree: SaltTree): { key?: string } {
  const { call, name } = argument;
  const mayOverride = call.parent || call.inExtend || overriddenBy(call, name, tree).length > 0;
  return mayOverride ? { key: keyAt(name, argument, call.parent ?? call, tree) } : {};
}

/**
 * What must change together with an argument that becomes `to`. A value that kept the old name would stop
 * overriding it, unless it has `to` beside it.
 */
export function overridingKeys({ call, name }: Argument, to: string, tree: SaltTree): string[] {
  if (call.parent) return [];
  const own = call.namesEntries.flatMap((entry) => (entry.has(to) ? [] : entry.args(name)));
  const { bases, users } = takersOf(call, tree);
  const extensions = [...(call.inExtend ? [] : tree.index.statesAt(call)), ...users].flatMap((state) =>
    linksOf(state, tree).flatMap(({ via, giver, taker }) =>
      via === "extend" && taker === state ? giver : [],
    ),
  );
  const stale = (args: readonly DataNode[]): DataNode[] =>
    args.some((each) => each.name === to) ? [] : args.filter((each) => each.name === name);
  const inNames = (state: State): DataNode[] =>
    state.namesEntries.flatMap(({ items }) => stale(items.flatMap(({ entries }) => entries)));
  return [
    ...own.map((each) => keyAt(name, each, call, tree)),
    ...[...bases, ...users, ...extensions].flatMap((state) =>
      [...(bases.includes(state) ? [] : stale(state.args())), ...inNames(state)].map((each) =>
        keyAt(name, each, state, tree),
      ),
    ),
  ];
}

/** A call's function. For an `extend` that names only a module, it is that of what it extends, or else a warning. */
export function functionOf(
  call: StateCall,
  { tree, warn }: Pick<TransformContext, "tree" | "warn">,
): string | undefined {
  const whole = call.parent ?? call;
  if (whole.form !== "module") return call.function;
  const [only, other] = new Set(tree.index.arguments.basesOf(whole).map((base) => base.function));
  if (only && !other) return only;
  const message = `${labelOf(whole)} was left alone: it names no function, and the tree does not show which it extends. Check it by hand`;
  warn(whole, "no-function", message);
  return undefined;
}

import {
  addSharedEntry,
  canCoexist,
  couldPrint,
  covers,
  type Edit,
  edit,
  intendingFile,
  isTrue,
  mergedMappings,
  portableEntries,
  type Scalar,
  type TransformContext,
  type YamlNode,
  yamlEntry,
} from "salt-codemod/internal";

const NO_ROOTS = "base: []";

interface Obstacle {
  readonly code: string;
  readonly reason: string;
}

interface Setup {
  /** The `roster_defaults` of each master config that the roster may be used with. */
  readonly defaults: readonly YamlNode[];
  /** An edit under an anchor is then welcome to reach the other hosts that use it. */
  readonly isForEveryHost: boolean;
}

/** Gives a host an empty `pillar_roots`. */
export function isolate(host: YamlNode, setup: Setup, context: TransformContext): void {
  const id = host.key?.text;
  const edits = editsFor(host, setup, context);
  if ("reason" in edits) {
    const message = `cannot isolate ${id}: ${edits.reason}. Give it an empty pillar_roots in minion_opts by hand`;
    context.refuse(host, edits.code, message);
    return;
  }
  const [relenv] = [host, ...setup.defaults].flatMap((each) => entriesOf(each, "relenv"));
  if (isTrue(relenv?.scalar?.literal)) {
    const message = `under relenv, salt-ssh gives ${id} the controller's pillar_roots in the place of its own, so whatever the host has at those paths still leaks`;
    context.warn(host, "relenv", message);
  }
  const { scalar } = host;
  const isOpaque = scalar?.style === "plain" && scalar.expression;
  context.change(`isolate the pillar of ${id}`, edits.map(intendingFile), {
    unsafe: isOpaque ? `${scalar.source} is taken for an address, but could print a mapping` : undefined,
    // Hosts that share a mapping through an alias need the edit only once.
    key: `${host.path}:${edits.map(({ start }) => start)}`,
  });
}

function editsFor(host: YamlNode, setup: Setup, { info, warn }: TransformContext): Edit[] | Obstacle {
  const id = host.key?.text;
  const [mapping = host] = mergedMappings(host);
  const address = mapping.scalar?.style === "alias" ? undefined : mapping.scalar;
  const own = entriesOf(host, "minion_opts");
  if (!address && (couldHide(host, "minion_opts") || own.some((each) => couldHide(each, "pillar_roots"))))
    return { code: "hidden-options", reason: "its options are not all spelt out" };

  const add = (parent: YamlNode, key: string, value: string, beside = parent): Edit =>
    setup.isForEveryHost
      ? addSharedEntry(parent, key, value, beside)
      : edit.addEntry(parent, key, value, { beside });
  /** Reports the `pillar_roots` in some `minion_opts`, and tells whether there are any. */
  const keepsRoots = (options: YamlNode): boolean => {
    const roots = entriesOf(options, "pillar_roots");
    const [first] = roots;
    if (!first) return false;
    if (covers(roots, options.context) && roots.flatMap(mergedMappings).every(isEmpty))
      info(host, "already-isolated", `${id} has an empty pillar_roots already`);
    else
      warn(
        first,
        "own-pillar-roots",
        `${id} keeps this pillar_roots, so the host's own pillar can still leak`,
      );
    return true;
  };
  const edits = own
    .filter((options) => !keepsRoots(options))
    .map((options) => add(mergedMappings(options)[0] ?? options, "pillar_roots", NO_ROOTS));
  if (covers(own, host.context)) return edits;

  const inherited = setup.defaults.map((each) => entriesOf(each, "minion_opts")[0]);
  const [first] = inherited;
  const [copied, ...rivals] = new Set(inherited.map((options) => (options ? portableEntries(options) : "")));
  const configs = setup.defaults.map(({ path }) => path).join(" and ");
  if (rivals.length > 0)
    return { code: "ambiguous-defaults", reason: `${configs} give it different minion_opts` };
  if (first && keepsRoots(first)) return edits;
  if (first && copied === undefined)
    return {
      code: "uncopied-defaults",
      reason: `the minion_opts that it gets from ${configs} hold aliases or Jinja's delimiters`,
    };

  const options = `${copied ?? ""}pillar_roots:\n  ${NO_ROOTS}`;
  if (address) return [edit.setValue(host, expanded(address, options))];
  const places = own.length === 0 ? [mapping] : placesWithout(own, mapping);
  if (!places || mapping.scalars.length > 0)
    return { code: "conditional-options", reason: "Jinja branches give it different forms" };
  return [...edits, ...places.map((place) => add(mapping, "minion_opts", options, place))];
}

function entriesOf(node: YamlNode, name: string): YamlNode[] {
  const found = mergedMappings(node).map((mapping) => mapping.get(name));
  return found.find((entries) => entries.length > 0) ?? [];
}

/** Whether Jinja, or an alias that leads nowhere, could give a node's value this key unseen. */
function couldHide(node: YamlNode, name: string): boolean {
  return mergedMappings(node).some(
    ({ scalars, holes, entries }) =>
      holes.length > 0 ||
      scalars.some(({ literal }) => literal === undefined) ||
      entries.some(({ key }) => key && key.literal === undefined && couldPrint(key.pattern, name)),
  );
}

/** One entry from each Jinja branch that gives a host no `minion_opts`, if every such branch has one. */
function placesWithout(options: readonly YamlNode[], host: YamlNode): YamlNode[] | undefined {
  const taken = [...options];
  for (const entry of host.entries)
    if (!taken.some(({ context }) => canCoexist(context, entry.context))) taken.push(entry);
  return covers(taken, host.context) ? taken.slice(options.length) : undefined;
}

/** In the place of anything but a mapping, such as a bare `pillar_roots:` or `[]`, Salt uses its default. */
function isEmpty(roots: YamlNode): boolean {
  return (
    roots.isMapping &&
    roots.descendants().every(({ kind, scalars }) => kind === "entry" && scalars.length === 0)
  );
}

function expanded(address: Scalar, options: string): string {
  return `host: ${address.source}\n${yamlEntry("minion_opts", options)}`;
}

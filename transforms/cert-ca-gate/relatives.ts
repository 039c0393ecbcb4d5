import {
  type Argument,
  addTo,
  clue,
  couldName,
  type Phrase,
  perTree,
  References,
  type SaltTree,
  type StateCall,
  type StateNames,
} from "salt-codemod/internal";

/** A call that may matter to a certificate. Most turn out not to, so what it refers to is worked out late. */
class Relative {
  readonly call: StateCall;
  readonly #tree: SaltTree;
  #names: StateNames | undefined;

  constructor(call: StateCall, tree: SaltTree) {
    this.call = call;
    this.#tree = tree;
  }

  get names(): StateNames {
    this.#names ??= referencesOf(this.call, this.#tree).namesOf(this.call);
    return this.#names;
  }
}

/** The calls of the whole tree, in states whose source matches. */
const callsMentioning = (mention: RegExp): ((tree: SaltTree) => Relative[]) =>
  perTree((tree) => tree.fromCalls(mention, (call) => [new Relative(call, tree)]));

const users = callsMentioning(clue.key("use", "use_in"));
const x509States = callsMentioning(clue.text("x509"));
const keysAndExtensions = callsMentioning(
  clue.any(clue.text("private_key_managed"), clue.all(clue.text("x509"), clue.key("extend"))),
);

const referencesOf = (call: StateCall, tree: SaltTree): References => References.of(call.document, tree);

/** Whether a reference names a state for certain, only possibly, or not at all. */
function naming(
  module: string | undefined,
  target: Phrase,
  state: StateNames,
): "certain" | "possible" | undefined {
  // Text that is all Jinja could be anything, so it counts only within its own file.
  const isTelling = (phrase: Phrase): boolean =>
    target.path === state.ids[0]?.path || phrase.patterns.every((pattern) => /\w/.test(pattern.join("")));
  const match =
    isTelling(target) &&
    couldName(
      { module, target },
      { ...state, ids: state.ids.filter(isTelling), names: state.names.filter(isTelling) },
    );
  return match ? (match.isCertain ? "certain" : "possible") : undefined;
}

function mayNameCertificate({ node }: Argument): boolean {
  return node
    .descendants()
    .some(({ scalars, name }) => scalars.length > 0 && (name === undefined || /^(?:id$|x509)/.test(name)));
}

/** The `use` or `use_in` arguments that could name a call. */
export function requisitesNaming(call: StateCall, keyword: string, tree: SaltTree): Argument[] {
  const names = referencesOf(call, tree).namesOf(call);
  return users(tree)
    .filter((other) => other.call.path !== call.path || other.call.start !== call.start)
    .filter((other) => other.call.args(keyword).some(mayNameCertificate))
    .flatMap((other) => referencesOf(other.call, tree).requisitesOf(other.call))
    .filter((requisite) => requisite.keyword === keyword && naming(requisite.module, requisite.target, names))
    .map(({ argument }) => argument);
}

/** The x509 states that a requisite argument could name. */
export function statesNamedBy(argument: Argument, tree: SaltTree): StateCall[] {
  const requisites = referencesOf(argument.call, tree)
    .requisitesOf(argument.call)
    .filter((each) => each.argument === argument);
  return x509States(tree)
    .filter(({ names }) => requisites.some(({ module, target }) => naming(module, target, names)))
    .map(({ call }) => call);
}

/** The x509 states, filed so that a certificate is not compared with every one of them. */
interface Index {
  readonly extensions: Relative[];
  /** Under each ID and name that is known, and under `undefined` if Jinja has a say in one. */
  readonly keys: Map<string | undefined, Relative[]>;
}

const indexOf = perTree((tree) => {
  const index: Index = { extensions: [], keys: new Map() };
  for (const relative of keysAndExtensions(tree)) {
    const { call } = relative;
    if (call.inExtend) index.extensions.push(relative);
    if (call.function !== "x509.private_key_managed") continue;
    for (const { value } of [...relative.names.ids, ...relative.names.names])
      addTo(index.keys, value, relative);
  }
  return index;
});

export function extensionsOf(call: StateCall, tree: SaltTree): StateCall[] {
  const names = referencesOf(call, tree).namesOf(call);
  return indexOf(tree)
    .extensions.filter((other) => other.names.ids.some((id) => naming(other.names.module, id, names)))
    .map((other) => other.call);
}

/** The states that manage a certificate's key: those that certainly do, or else those that could. */
export function keysOf(call: StateCall, tree: SaltTree): StateCall[] {
  const references = referencesOf(call, tree);
  const paths = [...call.args("private_key"), ...call.args("public_key")].flatMap(({ node }) =>
    references.valuesOf(node),
  );
  const filed = indexOf(tree).keys;
  const candidates = paths.flatMap(({ target: { value } }) =>
    value === undefined ? [...filed.values()] : [filed.get(value) ?? [], filed.get(undefined) ?? []],
  );
  const keys = [...new Set(candidates.flat())];
  const matching = (how: string): StateCall[] =>
    keys
      .filter(({ names }) => paths.some(({ target }) => naming(undefined, target, names) === how))
      .map((key) => key.call);
  const certain = matching("certain");
  return certain.length > 0 ? certain : matching("possible");
}

import {
  type Argument,
  couldPrint,
  isTrue,
  type SaltTree,
  type Scalar,
  type StateCall,
} from "salt-codemod/transform";
import { Obstacle } from "./obstacle.ts";

/** Arguments, other than `timeout`, that Salt also applies to the `onlyif` command. */
const LEAKING = ["cwd", "root", "runas", "env", "prepend_path", "umask", "success_retcodes", "shell"];
const BOOLEAN = /^(?:true|false|yes|no|on|off)$/i;
const X509 = /x509/;

/** Why the gate would misfire on this state, if it would. */
export function hazardOf(call: StateCall, tree: SaltTree): Obstacle | undefined {
  return ownHazard(call) ?? inheritanceHazard(call, tree) ?? keyHazard(call, tree);
}

function ownHazard(call: StateCall): Obstacle | undefined {
  const [names] = call.args("names");
  if (names)
    return new Obstacle(
      names,
      "names",
      "all its `names` would share one gate. Write one state for each certificate",
    );
  if (call.inExtend)
    return new Obstacle(
      call,
      "extended",
      "an `extend` gives it its ca_server, and would replace its `onlyif`. Gate it by hand",
    );
  const [hidden] = call.hiddenArguments;
  if (hidden)
    return new Obstacle(
      hidden,
      "hidden-arguments",
      "Jinja prints arguments that could replace or break the gate. Spell them out, or gate it by hand",
    );

  const onlyifs = call.args("onlyif");
  const repeated = onlyifs.find((onlyif, index) =>
    onlyifs.slice(0, index).some((earlier) => earlier.coexistsWith(onlyif)),
  );
  if (repeated)
    return new Obstacle(
      repeated,
      "duplicate-onlyif",
      "it has two `onlyif` arguments, and Salt keeps only the last. Merge them",
    );
  const conditions = onlyifs.flatMap(({ node }) => [node, ...node.items]).flatMap(({ scalars }) => scalars);
  const boolean = conditions.find(({ style, text }) => style === "plain" && BOOLEAN.test(text));
  if (boolean)
    return new Obstacle(
      boolean,
      "boolean-onlyif",
      "a boolean in `onlyif` makes Salt ignore the other entries. Quote it or remove it",
    );

  const leaking = leakingInto(call, call);
  return (
    leaking &&
    new Obstacle(
      leaking,
      "leaks-into-probe",
      `Salt would run the probe with its \`${leaking.name}\`. Remove that, or list it in \`cmd_opts_exclude\``,
    )
  );
}

function leakingInto(call: StateCall, from: StateCall): Argument | undefined {
  const isExcluded = ({ name }: Argument): boolean =>
    call.args("cmd_opts_exclude").some((list) => list.itemsEqualTo(name).length > 0);
  return LEAKING.flatMap((name) => from.args(name)).find((argument) => !isExcluded(argument));
}

/** The calls of the whole tree, in states whose source matches. */
function callsMentioning(mention: RegExp, tree: SaltTree): StateCall[] {
  return tree
    .search(mention)
    .filter((path) => tree.holdsStates(path))
    .flatMap((path) => tree.tryDocument(path, (document) => document.callsMentioning(mention)) ?? []);
}

/** The calls that can pass arguments to or from others, and the keys that rotate. */
const relativesByTree = new WeakMap<SaltTree, StateCall[]>();

function relativesIn(tree: SaltTree): StateCall[] {
  const relatives =
    relativesByTree.get(tree) ??
    callsMentioning(/\buse(?:_in)?["']?:|^\W?extend["']?:(?=[\s\S]*x509)|private_key_managed/m, tree);
  relativesByTree.set(tree, relatives);
  return relatives;
}

/** Its ID and its names: what other states may call it. */
function handlesOf(call: StateCall): Scalar[] {
  return [
    ...call.idNodes.flatMap(({ key }) => key ?? []),
    ...call.args("name").flatMap(({ node }) => node.scalars),
  ];
}

/** Text that is all Jinja could be anything, so it counts only within its own file. */
function couldBeSame(a: Scalar, b: Scalar): boolean {
  const isTelling = ({ pattern }: Scalar): boolean =>
    a.path === b.path || pattern.some((part) => /\w/.test(part));
  if (a.text === b.text) return isTelling(a);
  const [literal, other] = a.literal === undefined ? [b.literal, a] : [a.literal, b];
  return literal !== undefined && isTelling(other) && couldPrint(other.pattern, literal);
}

/** Whether a requisite argument such as `use` could name a call. */
function pointsAt({ node }: Argument, call: StateCall): boolean {
  return node.descendants().some((each) => {
    const isOfModule =
      each === node || each.kind === "item" || each.name === "id" || each.name === call.module;
    return (
      isOfModule &&
      each.scalars.some((target) => handlesOf(call).some((handle) => couldBeSame(target, handle)))
    );
  });
}

function inheritanceHazard(call: StateCall, tree: SaltTree): Obstacle | undefined {
  const others = relativesIn(tree).filter((other) => other.path !== call.path || other.start !== call.start);
  const heir =
    call.args("use_in")[0] ?? others.flatMap((other) => other.args("use")).find((use) => pointsAt(use, call));
  if (heir)
    return new Obstacle(
      heir,
      "used",
      `through this \`${heir.name}\` another state would inherit the gate, with the wrong path. Copy the arguments instead`,
    );

  const touchesGate = (other: StateCall): boolean =>
    other.has("onlyif") || other.hiddenArguments.length > 0 || leakingInto(call, other) !== undefined;
  const touchesPath = (other: StateCall): boolean =>
    ["name", "names", "ca_server", "use"].some((name) => other.has(name));
  const extension = others.find(
    (other) =>
      other.inExtend &&
      X509.test(other.module) &&
      other.idNodes.some(({ key }) => key && handlesOf(call).some((handle) => couldBeSame(key, handle))) &&
      (touchesGate(other) || touchesPath(other)),
  );
  if (extension)
    return new Obstacle(
      extension,
      "extended",
      "this `extend` changes its path, its CA or its `onlyif`. Move those arguments into the state",
    );

  const donor = others
    .flatMap((other) => other.args("use_in"))
    .find((useIn) => pointsAt(useIn, call) && touchesGate(useIn.call));
  const risky = call.args("use").find((use) => {
    const sources = callsMentioning(X509, tree).filter((other) => pointsAt(use, other));
    return sources.length === 0 || sources.some(touchesGate);
  });
  const inherited = donor ?? risky;
  return (
    inherited &&
    new Obstacle(
      inherited,
      "used",
      `through this \`${inherited.name}\` it may inherit an \`onlyif\`, or arguments that reach the probe. Copy the arguments instead`,
    )
  );
}

/** A key that rotates on every run would no longer match a certificate that is skipped. */
function keyHazard(call: StateCall, tree: SaltTree): Obstacle | undefined {
  if (call.has("prereq_in")) return undefined;
  const wanted = [...call.args("private_key"), ...call.args("public_key")].flatMap(
    ({ node }) => node.scalars,
  );
  const keys = relativesIn(tree).filter((other) => other.function === "x509.private_key_managed");
  const pathsOf = (key: StateCall): Scalar[] =>
    handlesOf(key).slice(key.alwaysHas("name") ? key.idNodes.length : 0);
  const possible = keys.filter((key) =>
    pathsOf(key).some((path) => wanted.some((each) => couldBeSame(path, each))),
  );
  const exact = possible.filter((key) =>
    pathsOf(key).some((path) => wanted.some(({ text }) => text === path.text)),
  );
  const rotation = (exact.length > 0 ? exact : possible)
    .filter((key) => !key.has("prereq"))
    .flatMap((key) => key.args("new"))
    .find(({ literal }) => literal === undefined || isTrue(literal));
  return (
    rotation &&
    new Obstacle(
      rotation,
      "key-rotates",
      "its key has `new: True` and no `prereq`, so the key would be replaced while the certificate is skipped. Add a `prereq` on the certificate",
    )
  );
}

import { type Argument, covers, isTrue, type SaltTree, type StateCall } from "salt-codemod/internal";
import { Obstacle } from "./obstacle.ts";
import { extensionsOf, keysOf, requisitesNaming, statesNamedBy } from "./relatives.ts";

/** Arguments, other than `timeout`, that Salt also applies to the `onlyif` command. */
const LEAKING = ["cwd", "root", "runas", "env", "prepend_path", "umask", "success_retcodes", "shell"];
const BOOLEAN = /^(?:true|false|yes|no|on|off)$/i;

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
  // Salt takes a scalar for a list of one.
  const isExcluded = ({ name, node }: Argument): boolean =>
    covers(
      call
        .args("cmd_opts_exclude")
        .flatMap((list) => (list.is(name) ? [list.node] : list.itemsEqualTo(name))),
      call.name.context,
      ...(from === call ? [node.context] : []),
    );
  return LEAKING.flatMap((name) => from.args(name)).find((argument) => !isExcluded(argument));
}

function inheritanceHazard(call: StateCall, tree: SaltTree): Obstacle | undefined {
  const heir = call.args("use_in")[0] ?? requisitesNaming(call, "use", tree)[0];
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
  const extension = extensionsOf(call, tree).find((other) => touchesGate(other) || touchesPath(other));
  if (extension)
    return new Obstacle(
      extension,
      "extended",
      "this `extend` changes its path, its CA or its `onlyif`. Move those arguments into the state",
    );

  const isRisky = (sources: readonly StateCall[]): boolean =>
    sources.length === 0 || sources.some(touchesGate);
  const inherited =
    requisitesNaming(call, "use_in", tree).find((useIn) => touchesGate(useIn.call)) ??
    call.args("use").find((use) => isRisky(statesNamedBy(use, tree)));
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
  const rotation = (call.has("prereq_in") ? [] : keysOf(call, tree))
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

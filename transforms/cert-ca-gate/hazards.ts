import {
  type Argument,
  covers,
  describePlace,
  type Place,
  plainScalarType,
  type SaltTree,
  type StateCall,
  unseenIn,
} from "salt-codemod/internal";
import { Obstacle } from "./obstacle.ts";
import { hazardFromOthers, LEAKING } from "./other-states.ts";
import { isFollowed } from "./printed.ts";

/** The arguments that decide what the gate is, or how it runs. */
const DECISIVE = [
  "name",
  "names",
  "ca_server",
  "onlyif",
  "unless",
  "use",
  "use_in",
  "private_key",
  "public_key",
  "encoding",
  "append_certs",
  "cmd_opts_exclude",
  ...LEAKING,
];

/** Why the gate would misfire on this state, if it would. */
export function hazardOf(call: StateCall, tree: SaltTree): Obstacle | undefined {
  return ownHazard(call) ?? printedHazard(call, tree) ?? hazardFromOthers(call, tree);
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
  const [unreadable] = unreadableLinesOf(call);
  if (unreadable)
    return new Obstacle(
      unreadable,
      "invalid-yaml",
      "these lines are not valid YAML, and could replace or break the gate. Mend them",
    );
  const [hidden] = DECISIVE.some((name) => call.mayHide(name)) ? call.hiddenArguments : [];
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
  const boolean = conditions.find(
    ({ style, text }) => style === "plain" && plainScalarType(text) === "boolean",
  );
  if (boolean)
    return new Obstacle(
      boolean,
      "boolean-onlyif",
      "a boolean in `onlyif` makes Salt ignore the other entries. Quote it or remove it",
    );

  const leaking = leakingInto(call);
  return (
    leaking &&
    new Obstacle(
      leaking,
      "leaks-into-probe",
      `Salt would run the probe with its \`${leaking.name}\`. Remove that, or list it in \`cmd_opts_exclude\``,
    )
  );
}

function leakingInto(call: StateCall): Argument | undefined {
  // Salt takes a scalar for a list of one.
  const isExcluded = ({ name, node }: Argument): boolean =>
    covers(
      call
        .args("cmd_opts_exclude")
        .filter((list) => !list.isPrinted || call.alwaysHas(list.name))
        .flatMap((list) => (list.is(name) ? [list.node] : list.itemsEqualTo(name))),
      call.name.context,
      node.context,
    );
  return LEAKING.flatMap((name) => call.args(name)).find((argument) => !isExcluded(argument));
}

/** The gate goes in the state's own lines, where the branches of a macro, a fragment or a caller cannot be followed. */
function printedHazard(call: StateCall, tree: SaltTree): Obstacle | undefined {
  const obstacle = (argument: Argument, problem: string): Obstacle =>
    new Obstacle(
      call,
      "printed-arguments",
      `it gets \`${argument.name}\` from ${describePlace(tree, argument)}, outside its own lines, ${problem}. Write that in the state${call.node.body.scope?.tag.name === "macro" ? ", from a parameter of its macro" : ""}`,
    );
  const onlyif = call.args("onlyif").find(({ isPrinted }) => isPrinted);
  if (onlyif) return obstacle(onlyif, "and Salt keeps only one");
  const varying = [...call.args("ca_server"), ...call.args("name")].find((each) => !isFollowed(each));
  return varying && obstacle(varying, "in some branches only");
}

/** Where lines of a state are not valid YAML, so that its arguments are not all known. */
export function unreadableLinesOf({ document, path, start }: StateCall): Place[] {
  const section = document.sectionAt(start);
  return section ? unseenIn(document, section).map((span) => ({ path, start: span.start })) : [];
}

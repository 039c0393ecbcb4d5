import {
  type Argument,
  covers,
  defineTransform,
  type GivenArgument,
  labelOf,
  prefilter,
  type Scalar,
  type StateCall,
  saysSomething,
  type TreeIndex,
} from "salt-codemod/internal";
import { behaviourNote } from "../behaviour.ts";
import { booleanOf } from "../booleans.ts";
import { usesOfCall } from "../in-model.ts";
import { overriddenBy } from "../overrides.ts";

export default defineTransform({
  name: "gid-from-name",
  summary: "Replace gid_from_name in user.present",
  description:
    '`gid_from_name` went in 3004, and `user.present` now fails on it. It meant "use the existing group ' +
    "of this name\", so this rule writes `gid:` with the user's name, in the place of any other `gid`. " +
    "`usergroup: True` is not the same: `useradd` then refuses if the group exists. `gid_from_name: False` is removed.",
  example: {
    command: "salt-codemod apply gid-from-name",
    before: "deploy:\n  user.present:\n    - gid_from_name: True\n",
    after: "deploy:\n  user.present:\n    - gid: deploy\n",
  },
  limits: [
    "It refuses a `gid_from_name` that several `names` share, and one where Jinja prints the value or picks between names.",
    "It refuses one where `extend` or `use` has a say in the user's name or group, or copies it to another user.",
  ],
  since: "3004",
  select: { function: "user.present", arg: "gid_from_name", whole: true },
  prefilter: prefilter.key("gid_from_name"),
  file(document, { tree, index, change, refuse }) {
    for (const call of document.selected) {
      const label = labelOf(call);
      for (const old of call.args("gid_from_name")) {
        const isOn = booleanOf(old.node);
        const usergroups = (call.has("usergroup") ? call : (call.parent ?? call))
          .args("usergroup")
          .filter((other) => other.coexistsWith(old));
        const hasNoEffect =
          isOn === false || usergroups.some((other) => other.accompanies(old) && booleanOf(other.node));
        // Where it overrides another value, it is all that tells a person what was meant.
        const overrides = overriddenBy(call, old.name, tree).length > 0;
        if (hasNoEffect && !overrides) {
          change(`remove gid_from_name from ${label}`, old.remove());
          continue;
        }
        const user = isShared(call, index) ? undefined : userName(old);
        const gids = call.args("gid").filter((gid) => gid.coexistsWith(old));
        const mayMakeGroup = usergroups.some(({ node }) => booleanOf(node) !== false);
        if (!isOn || !user || mayMakeGroup || !gids.every((gid) => old.accompanies(gid))) {
          const message = `${label} fails on \`gid_from_name\`. Remove it and, wherever it was true, set \`gid\` to the user's name`;
          refuse(old, "removed-argument", message);
          continue;
        }
        const note = behaviourNote(
          old,
          `${label} needs the group ${user.text} to exist. If nothing creates it, use \`usergroup: True\` in the place of \`gid\``,
        );
        const edits = [old.replace("gid", user.source), ...gids.map((gid) => gid.remove())];
        change(`turn gid_from_name into gid in ${label}`, edits, { notes: [note] });
      }
    }
  },
});

/** Whether another state has a say in a call's user or group, or would copy its `gid`. */
function isShared(call: StateCall, index: TreeIndex): boolean {
  const decides = ({ name, via }: GivenArgument): boolean =>
    ["gid_from_name", "usergroup"].includes(name) ||
    (via === "extend" && ["name", "names", "gid"].includes(name));
  return (
    index.arguments.inheritedBy(call).some(decides) ||
    (call.parent ?? call).has("use_in") ||
    usesOfCall(call, index, ["use"]).some(({ name }) => saysSomething(name))
  );
}

/** The one text that names the user wherever `beside` is printed. */
function userName(beside: Argument): Scalar | undefined {
  const { call } = beside;
  if (call.has("names") || call.hiddenArguments.length > 0) return undefined;
  if (call.parent) return call.name.parts && !call.has("name") ? call.name : undefined;
  const [name, ...others] = call.args("name").filter((each) => each.coexistsWith(beside));
  const [id, ...otherIds] = call.inExtend ? [] : call.idNodes;
  const scalar = name ? name.node.scalar : id?.key;
  const isOnly = (name ? others : otherIds).length === 0;
  const isPlain = scalar?.parts && scalar.style !== "block";
  return isOnly && isPlain && covers([scalar.context], beside.node.context) ? scalar : undefined;
}

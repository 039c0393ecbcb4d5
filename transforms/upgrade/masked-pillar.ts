import { defineTransform, edit, labelOf, prefilter, pythonUses } from "salt-codemod/internal";
import { behaviourNote } from "./behaviour.ts";

const READERS = String.raw`pillar\.(?:get|fetch|item|items|data|ext)`;
const SLOT = new RegExp(String.raw`^__slot__:salt:${READERS}\((.*?)\)(?=$|\.|\s*~)`);
const MENTION = prefilter.text("__slot__:salt:pillar.");

export default defineTransform({
  name: "masked-pillar",
  summary: "Keep pillar values from turning into asterisks in slots and Python",
  description:
    "From 3008, `pillar.get` gives `**********` outside templates, and a state writes that to disk and succeeds. " +
    "This rule adds `unmask=True` to slots, and warns of calls in `#!py` files and in the tree's own modules. " +
    "Jinja and `contents_pillar` still get the real value.",
  example: {
    command: "salt-codemod apply masked-pillar",
    before: "/etc/token:\n  file.managed:\n    - contents: __slot__:salt:pillar.get(token)\n",
    after: "/etc/token:\n  file.managed:\n    - contents: __slot__:salt:pillar.get(token, unmask=True)\n",
  },
  limits: ["Older minions do not take `unmask`. Skip this rule while any remain."],
  since: "3008",
  prefilter: MENTION,
  file(document, { change, warn }) {
    for (const call of document.callsMentioning(MENTION)) {
      for (const argument of call.args()) {
        for (const node of argument.node.descendants()) {
          for (const scalar of node.scalars) {
            const [slot, args = ""] = SLOT.exec(scalar.text) ?? [];
            if (!slot || /\bunmask\s*=/.test(args)) continue;
            if (scalar.literal === undefined) {
              warn(
                scalar,
                "masked-pillar",
                `this slot gives ${labelOf(call)} asterisks on 3008. Add \`unmask=True\` to its call`,
              );
              continue;
            }
            const unmasked = `${slot.slice(0, -1)}${args.trim() && ", "}unmask=True)`;
            change(
              `unmask the pillar slot of ${labelOf(call)}`,
              argument.own(edit.replaceText(node, scalar, slot, unmasked)),
              {
                notes: [
                  behaviourNote(
                    scalar,
                    "`unmask` needs Salt 3008. Upgrade every minion before you deploy this",
                  ),
                ],
              },
            );
          }
        }
      }
    }
  },
  plan(_, { tree, isTarget, warn }) {
    const isReader = new RegExp(`^${READERS}$`);
    for (const use of pythonUses(tree)) {
      if (
        !isTarget(use.path) ||
        use.loader !== "modules" ||
        !isReader.test(use.name) ||
        use.args?.includes("unmask")
      )
        continue;
      const message = `on 3008 \`${use.name}\` gives asterisks for text here, unless a template is the caller. Pass \`unmask=True\`, or read \`__pillar__\``;
      warn(use, "masked-pillar", message);
    }
  },
});

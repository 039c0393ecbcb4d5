import {
  computedArguments,
  defineTransform,
  prefilter,
  pythonUses,
  type ScalarQuery,
} from "salt-codemod/internal";
import { eachScalar, ownerOf } from "../argument-rule.ts";
import { behaviourNote } from "../behaviour.ts";

const READERS = String.raw`pillar\.(?:get|fetch|item|items|data|ext)`;
const SLOT = new RegExp(String.raw`^__slot__:salt:${READERS}\((.*?)\)(?=$|\.|\s*~)`);
const isMasked = (text: string): boolean => SLOT.test(text) && !/\bunmask\s*=/.test(text);
const MASKED: ScalarQuery = {
  prefilter: prefilter.text("__slot__:salt:pillar."),
  isCandidate: (scalar, { key }) => scalar !== key && isMasked(scalar.text),
  accepts: () => true,
};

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
  ...eachScalar(MASKED, (found, { change, warn }) => {
    const { scalar } = found;
    const [slot = "", args = ""] = SLOT.exec(scalar.text) ?? [];
    if (scalar.literal === undefined) {
      const message = `this slot gives ${ownerOf(found)} asterisks on 3008. Add \`unmask=True\` to its call`;
      warn(scalar, "masked-pillar", message);
      return;
    }
    const unmasked = `${slot.slice(0, -1)}${args.trim() && ", "}unmask=True)`;
    const note = behaviourNote(
      scalar,
      "`unmask` needs Salt 3008. Upgrade every minion before you deploy this",
    );
    change(`unmask the pillar slot of ${ownerOf(found)}`, found.replaceText(slot, unmasked), {
      notes: [note],
    });
  }),
  plan(_, { tree, isTarget, warn }) {
    for (const at of computedArguments(tree, MASKED.prefilter, isMasked).filter(({ path }) => isTarget(path)))
      warn(
        at,
        "masked-pillar",
        "Jinja prints a slot here that gives asterisks on 3008. Add `unmask=True` to its call",
      );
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

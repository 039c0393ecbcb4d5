import { defineTransform, pythonUses } from "salt-codemod/internal";
import { isLoader, warnIfGone } from "../left-salt.ts";
import { releaseOption } from "../release.ts";

export default defineTransform({
  name: "removed-modules-in-python",
  summary: "Report the tree's own Python that needs modules which left Salt",
  description:
    "It reads `_modules`, `_states` and their kin, and `#!py` files, for calls such as " +
    '`__salt__["vault.read_secret"]` and imports such as `salt.utils.vault`.',
  limits: ["It goes by the text, and does not see a name that Python builds."],
  since: "3007",
  options: { to: releaseOption },
  plan(_, context) {
    for (const use of pythonUses(context.tree))
      if (context.isTarget(use.path) && isLoader(use.loader)) warnIfGone(use, use.loader, use.name, context);
  },
});

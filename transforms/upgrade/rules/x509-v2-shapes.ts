import {
  type Argument,
  defineTransform,
  identityOf,
  labelOf,
  prefilter,
  type TreeIndex,
} from "salt-codemod/internal";
import { printingsOf } from "../in-model.ts";
import { releaseOption } from "../release.ts";
import { ONLY_UNDER_V2, usesX509v2 } from "../x509-v2.ts";

export default defineTransform({
  name: "x509-v2-shapes",
  summary: "Report x509 arguments that x509_v2 wants in another shape",
  description:
    "It warns of a `public_key` that holds a private key, and of `revoked` entries that are nested lists or have a `reason`.",
  limits: [
    ONLY_UNDER_V2,
    "It takes a file for a private key if its name ends in `.key`, or a state in the tree makes it as one.",
  ],
  since: "3006",
  options: { to: releaseOption },
  select: { function: "x509.{certificate,crl}_managed", whole: true },
  prefilter: prefilter.key("public_key", "revoked"),
  file(document, { tree, options, warn }) {
    if (!usesX509v2(tree, options.to)) return;
    for (const call of document.selected) {
      for (const key of call.args("public_key")) {
        if (key.value.endsWith(".key") || isMadePrivate(key, tree.index))
          warn(
            key,
            "x509-shape",
            `\`public_key\` in ${labelOf(call)} looks like a private key. If it is one, x509_v2 wants it as \`private_key\``,
          );
      }
      for (const revoked of call.args("revoked")) {
        const entries = revoked.node.items.flatMap((item) => item.entries);
        if (entries.some(({ name, items }) => name === "reason" || items.length > 0))
          warn(
            revoked,
            "x509-shape",
            `\`revoked\` in ${labelOf(call)} has the old shape. Make each item a plain mapping, with any \`reason\` as \`extensions: {CRLReason: ...}\``,
          );
      }
    }
  },
});

/** Whether an `x509.private_key_managed` writes the file that an argument names. */
function isMadePrivate(argument: Argument, index: TreeIndex): boolean {
  return printingsOf(argument, index)
    .flatMap(({ scalars }) => scalars.flatMap(({ texts }) => texts.map(identityOf)))
    .flatMap((path) => [
      ...index.states.withName(path),
      ...index.states.withId(path).filter(({ isNamedById }) => isNamedById),
    ])
    .some((state) => state.function === "x509.private_key_managed");
}

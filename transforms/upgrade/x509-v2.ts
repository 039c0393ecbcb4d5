import { daemonSettings, perTree, type SaltTree } from "salt-codemod/internal";
import { booleanOf } from "./booleans.ts";

const switches = perTree((tree) =>
  daemonSettings(tree, "features").flatMap((features) => features.get("x509_v2").map(booleanOf)),
);

/** Whether the `x509` states are x509_v2 on a release: it is the default from 3008, and a feature before. */
export function usesX509v2(tree: SaltTree, release: string): boolean {
  const settings = switches(tree);
  return settings.every(Boolean) && (settings.length > 0 || Number(release) >= 3008);
}

export const ONLY_UNDER_V2 =
  "It acts only where x509_v2 is known to be on: from 3008, or where a config in the tree sets `features: {x509_v2: true}`, and none turns it off. The CA must have it on too.";

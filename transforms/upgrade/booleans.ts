import { isTrue, type YamlNode } from "salt-codemod/internal";

/** The value of a node, where it is written as a YAML boolean. */
export function booleanOf({ scalar }: YamlNode): boolean | undefined {
  if (scalar?.style !== "plain") return undefined;
  if (isTrue(scalar.literal)) return true;
  return /^(?:false|no|off)$/i.test(scalar.literal ?? "") ? false : undefined;
}

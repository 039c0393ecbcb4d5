import { isTrue, plainScalarType, type YamlNode } from "salt-codemod/internal";

/** The value of a node, where it is written as a YAML boolean. */
export function booleanOf({ scalar }: YamlNode): boolean | undefined {
  return scalar?.style === "plain" ? booleanIn(scalar.literal) : undefined;
}

export function booleanIn(text: string | undefined): boolean | undefined {
  return plainScalarType(text ?? "") === "boolean" ? isTrue(text) : undefined;
}

import { RELEASES } from "salt-codemod/internal";

export const releaseOption = {
  type: "string",
  choices: RELEASES,
  default: "3008",
  placeholder: "RELEASE",
  description: "The Salt release that the tree is moving to",
} as const;

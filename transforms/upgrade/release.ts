export const releaseOption = {
  type: "string",
  choices: ["3006", "3007", "3008"],
  default: "3008",
  placeholder: "RELEASE",
  description: "The Salt release that the tree is moving to",
} as const;

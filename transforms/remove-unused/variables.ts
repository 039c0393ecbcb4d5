import type { TransformContext, Unused } from "salt-codemod/internal";

export function removeVariables(_unused: readonly Unused[], _context: TransformContext): void {}

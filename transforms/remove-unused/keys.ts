import type { TransformContext, Unused } from "salt-codemod/internal";

export function removeKeys(_unused: readonly Unused[], _context: TransformContext): void {}

export const lintFixes = { "lint-fix": () => import("./index.ts") };

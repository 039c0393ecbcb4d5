export const lintFixes = {};

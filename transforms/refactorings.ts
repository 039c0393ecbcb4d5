export const refactorings = {};

export const RENAME_VAR = [];

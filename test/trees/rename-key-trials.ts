export const RENAME_KEY = [];

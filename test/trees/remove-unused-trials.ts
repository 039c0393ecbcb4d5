export const REMOVE_UNUSED = [];

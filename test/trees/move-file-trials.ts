export const MOVE_FILE = [];

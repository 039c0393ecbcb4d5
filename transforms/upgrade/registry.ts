export const upgrades = {};

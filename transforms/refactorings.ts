export const refactorings = {
  "rename-id": () => import("./rename-id/index.ts"),
  "move-sls": () => import("./move-sls/index.ts"),
};

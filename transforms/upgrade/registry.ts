export const upgrades = {
  "cmd-user-to-runas": () => import("./cmd-user-to-runas.ts"),
  "show-diff-to-show-changes": () => import("./show-diff-to-show-changes.ts"),
  "cmd-wait-to-onchanges": () => import("./cmd-wait-to-onchanges.ts"),
  "old-docker-states": () => import("./old-docker-states.ts"),
  "quote-file-modes": () => import("./quote-file-modes.ts"),
  "cmd-quiet-to-loglevel": () => import("./cmd-quiet-to-loglevel.ts"),
};

export const migrations = {
  "guard-missing-binary": () => import("./guard-missing-binary/index.ts"),
  "pillar-list-to-dict": () => import("./pillar-list-to-dict/index.ts"),
  "ssh-isolate-pillar": () => import("./ssh-isolate-pillar/index.ts"),
};

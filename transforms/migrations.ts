export const migrations = {
  "guard-missing-binary": () => import("./guard-missing-binary/index.ts"),
  "ssh-isolate-pillar": () => import("./ssh-isolate-pillar/index.ts"),
};

import type { Transform } from "salt-codemod/internal";
import { lintFixes } from "./lint-fix/registry.ts";
import { upgrades } from "./upgrade/registry.ts";

const loaders: Record<string, () => Promise<{ default: Transform }>> = {
  "cert-ca-gate": () => import("./cert-ca-gate/index.ts"),
  "guard-missing-binary": () => import("./guard-missing-binary/index.ts"),
  "pillar-list-to-dict": () => import("./pillar-list-to-dict/index.ts"),
  "ssh-isolate-pillar": () => import("./ssh-isolate-pillar/index.ts"),
  "add-arg": () => import("./generic/add-arg.ts"),
  "set-arg": () => import("./generic/set-arg.ts"),
  "remove-arg": () => import("./generic/remove-arg.ts"),
  "rename-arg": () => import("./generic/rename-arg.ts"),
  "add-item": () => import("./generic/add-item.ts"),
  "remove-item": () => import("./generic/remove-item.ts"),
  "rename-function": () => import("./generic/rename-function.ts"),
  "rename-id": () => import("./rename-id/index.ts"),
  "move-sls": () => import("./moves/move-sls.ts"),
  "rename-key": () => import("./rename-key/index.ts"),
  "rename-var": () => import("./rename-var/index.ts"),
  "move-file": () => import("./moves/move-file.ts"),
  "remove-unused": () => import("./remove-unused/index.ts"),
  rewrite: () => import("./rewrite.ts"),
  replace: () => import("./replace/index.ts"),
  "set-key": () => import("./keys/set-key.ts"),
  "remove-key": () => import("./keys/remove-key.ts"),
  "add-include": () => import("./includes/add-include.ts"),
  "remove-include": () => import("./includes/remove-include.ts"),
  "replace-include": () => import("./includes/replace-include.ts"),
  format: () => import("./format/index.ts"),
  "add-header": () => import("./add-header.ts"),
  "remove-state": () => import("./states/remove-state.ts"),
  "move-state": () => import("./states/move-state.ts"),
  guard: () => import("./states/guard.ts"),
  "check-fix": () => import("./check-fix.ts"),
  ...upgrades,
  ...lintFixes,
};

/** Every built-in by name. Each is loaded when asked for, so that start-up stays quick. */
export const builtIns: Record<string, () => Promise<Transform>> = Object.fromEntries(
  Object.entries(loaders).map(([name, load]) => [name, async () => (await load()).default]),
);

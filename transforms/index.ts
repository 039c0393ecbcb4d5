import type { Transform } from "salt-codemod/internal";
import { lintFixes } from "./lint-fix/registry.ts";
import { upgrades } from "./upgrade/registry.ts";

/** By what a person wants to do. */
const GROUPS: Record<string, Record<string, () => Promise<{ default: Transform }>>> = {
  "Harden a fleet": {
    "cert-ca-gate": () => import("./cert-ca-gate/index.ts"),
    "guard-missing-binary": () => import("./guard-missing-binary/index.ts"),
    "pillar-list-to-dict": () => import("./pillar-list-to-dict/index.ts"),
    "ssh-isolate-pillar": () => import("./ssh-isolate-pillar/index.ts"),
  },
  "Change state calls": {
    "add-arg": () => import("./arguments/add-arg.ts"),
    "set-arg": () => import("./arguments/set-arg.ts"),
    "remove-arg": () => import("./arguments/remove-arg.ts"),
    "rename-arg": () => import("./arguments/rename-arg.ts"),
    "add-item": () => import("./arguments/add-item.ts"),
    "remove-item": () => import("./arguments/remove-item.ts"),
    "rename-function": () => import("./arguments/rename-function.ts"),
  },
  "Rename and move": {
    "rename-id": () => import("./rename-id/index.ts"),
    "rename-key": () => import("./rename-key/index.ts"),
    "rename-var": () => import("./rename-var/index.ts"),
    "move-sls": () => import("./moves/move-sls.ts"),
    "move-file": () => import("./moves/move-file.ts"),
    "move-state": () => import("./states/move-state.ts"),
  },
  "Reshape a tree": {
    "add-include": () => import("./includes/add-include.ts"),
    "remove-include": () => import("./includes/remove-include.ts"),
    "replace-include": () => import("./includes/replace-include.ts"),
    "set-key": () => import("./keys/set-key.ts"),
    "remove-key": () => import("./keys/remove-key.ts"),
    guard: () => import("./states/guard.ts"),
    "remove-state": () => import("./states/remove-state.ts"),
    "remove-unused": () => import("./remove-unused/index.ts"),
  },
  "Rewrite by pattern": {
    rewrite: () => import("./rewrite.ts"),
    replace: () => import("./replace/index.ts"),
  },
  "Tidy and upgrade": {
    format: () => import("./format/index.ts"),
    "add-header": () => import("./add-header.ts"),
    "check-fix": () => import("./check-fix.ts"),
    ...lintFixes,
    ...upgrades,
  },
};

/** Every built-in by name. Each is loaded when asked for, so that start-up stays quick. */
export const builtIns: Record<string, () => Promise<Transform>> = Object.fromEntries(
  Object.values(GROUPS)
    .flatMap(Object.entries<() => Promise<{ default: Transform }>>)
    .map(([name, load]) => [name, async () => (await load()).default]),
);

/** The built-ins under their headings. One that is a rule of another stands only in that one's `rules`. */
export async function groupedBuiltIns(): Promise<{ title: string; transforms: Transform[] }[]> {
  const groups = await Promise.all(
    Object.entries(GROUPS).map(async ([title, loaders]) => ({
      title,
      transforms: await Promise.all(Object.values(loaders).map(async (load) => (await load()).default)),
    })),
  );
  const rules = new Set(
    groups.flatMap(({ transforms }) => transforms.flatMap(({ rules = [] }) => rules.map(({ name }) => name))),
  );
  return groups.map(({ title, transforms }) => ({
    title,
    transforms: transforms.filter(({ name }) => !rules.has(name)),
  }));
}

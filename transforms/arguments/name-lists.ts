import { couldPrint, type StateCall } from "salt-codemod/internal";

/** The list arguments that a function works on instead of its `name`. `names` does so for every function. */
const NAME_LISTS: Readonly<Record<string, readonly string[]>> = {
  pkgs: [
    ...["installed", "latest", "downloaded", "removed", "purged", "held", "unheld"].map(
      (each) => `pkg.${each}`,
    ),
    ...["pip", "npm", "bower", "cabal"].map((each) => `${each}.installed`),
  ],
  sources: ["pkg.installed"],
  mods: ["kmod.present", "kmod.absent"],
  features: ["win_servermanager.installed", "win_servermanager.removed"],
  keys: ["gpg.present", "gpg.absent", "redis.absent"],
  containers: ["docker_container.stopped"],
  images: ["docker_image.absent"],
};

/** Whether a list argument takes the place of a call's `name`. An `extend` that names no function may have any of its module's. */
export function replacesName(call: StateCall, arg: string): boolean {
  const pattern = (call.parent ?? call).form === "module" ? [`${call.module}.`, ""] : call.functionPattern;
  const functions = Object.hasOwn(NAME_LISTS, arg) ? NAME_LISTS[arg] : undefined;
  return arg === "names" || (functions ?? []).some((name) => couldPrint(pattern, name));
}

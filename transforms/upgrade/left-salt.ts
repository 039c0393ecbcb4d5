import type { Place, TransformContext } from "salt-codemod/transform";
import removed from "./data/removed-modules.json" with { type: "json" };
import { supplies } from "./supplied.ts";

export type Loader = keyof typeof removed;

const NOUNS: Record<Loader, string> = {
  auth: "authentication module",
  beacons: "beacon",
  engines: "engine",
  fileserver: "file server",
  modules: "execution module",
  pillar: "external pillar",
  renderers: "renderer",
  returners: "returner",
  runners: "runner",
  states: "state module",
  tops: "master tops module",
};

/** The modules of one kind that 3006 has and 3008 does not. */
export function leftSalt(loader: Loader): string[] {
  return removed[loader].split(" ").filter(Boolean);
}

/** Warns if `name`, a module or one of its functions, has left Salt and the tree does not supply it. */
export function warnIfGone(
  at: Place,
  loader: Loader,
  name: string | undefined,
  { tree, warn }: Pick<TransformContext, "tree" | "warn">,
): void {
  const [module] = name?.split(".") ?? [];
  if (!module || !` ${removed[loader]} `.includes(` ${module} `) || supplies(tree, loader, module)) return;
  const message = `the ${NOUNS[loader]} \`${module}\` is not part of Salt 3008. Install the Salt extension that has it, or copy it into \`_${loader}\``;
  warn(at, "removed-module", message);
}

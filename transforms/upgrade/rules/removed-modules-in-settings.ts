import {
  allDaemonSettings,
  daemonSettings,
  defineTransform,
  prefilter,
  type YamlNode,
} from "salt-codemod/internal";
import { type Loader, warnIfGone } from "../left-salt.ts";
import { releaseOption } from "../release.ts";

const LOADER_OF: Record<string, Loader> = {
  beacons: "beacons",
  cache: "cache",
  output: "output",
  roster: "roster",
  engines: "engines",
  event_return: "returners",
  ext_job_cache: "returners",
  ext_pillar: "pillar",
  external_auth: "auth",
  fileserver_backend: "fileserver",
  master_job_cache: "returners",
  master_tops: "tops",
  return: "returners",
};
const RENDERER_LINE = /^\ufeff?#!(?!\/)(.*)/;

const NESTED = prefilter.key("proxytype", "roster");

function nestedLoaderOf({ name }: YamlNode): Loader | undefined {
  return name === "proxytype" ? "proxy" : name === "roster" ? "roster" : undefined;
}

export default defineTransform({
  name: "removed-modules-in-settings",
  summary: "Report settings and renderer lines that name modules which left Salt",
  description:
    "It checks external pillars, file servers, returners, engines, beacons, rosters, sdb drivers and the like in " +
    "master and minion configs, the `proxytype` in pillar, the `roster` of orchestrations and Saltfiles, and the " +
    "renderer line of each SLS file.",
  limits: ["It cannot see which extensions are installed, or other settings that are kept in pillar."],
  since: "3007",
  options: { to: releaseOption },
  plan(_, context) {
    const { tree, isTarget } = context;
    for (const setting of daemonSettings(tree, ...Object.keys(LOADER_OF)).filter(({ path }) =>
      isTarget(path),
    )) {
      const loader = LOADER_OF[setting.name ?? ""] as Loader;
      for (const holder of [setting, ...setting.items]) {
        for (const name of [...holder.scalars, ...holder.entries.flatMap(({ key }) => key ?? [])])
          warnIfGone(name, loader, name.literal, context);
      }
    }
    // An sdb profile may have any name.
    for (const profile of allDaemonSettings(tree, prefilter.key("driver")).filter(({ path }) =>
      isTarget(path),
    ))
      for (const driver of profile.get("driver")) warnIfGone(driver, "sdb", driver.scalar?.literal, context);
    const mayName = (path: string): boolean =>
      isTarget(path) && /\.sls$|(?:^|\/)(?:Saltfile|proxy(?:\.d\/[^/]+)?)$/.test(path);
    for (const path of tree.search(NESTED, mayName)) {
      const nodes = tree.tryDocument(path, (file) =>
        file.roots(file.main, NESTED).flatMap((root) => root.descendants()),
      );
      for (const node of nodes ?? []) {
        const loader = nestedLoaderOf(node);
        if (loader) warnIfGone(node, loader, node.scalar?.literal, context);
      }
    }
    for (const path of tree.search(RENDERER_LINE, (each) => each.endsWith(".sls") && isTarget(each))) {
      for (const renderer of RENDERER_LINE.exec(tree.read(path))?.[1]?.split("|") ?? [])
        warnIfGone({ path }, "renderers", renderer.trim().split(" ")[0], context);
    }
  },
});

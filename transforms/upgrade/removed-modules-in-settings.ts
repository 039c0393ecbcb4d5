import { daemonSettings, defineTransform } from "salt-codemod/transform";
import { type Loader, warnIfGone } from "./left-salt.ts";

const LOADER_OF: Record<string, Loader> = {
  beacons: "beacons",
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

export default defineTransform({
  name: "removed-modules-in-settings",
  summary: "Report settings and renderer lines that name modules which left Salt in 3008",
  description:
    "It checks external pillars, file servers, returners, engines, beacons, master tops and external " +
    "authentication in master and minion configs, and the renderer line of each SLS file.",
  limits: ["It cannot see which extensions are installed, or settings that are kept in pillar."],
  since: "3008",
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
    for (const path of tree.search(RENDERER_LINE, (each) => each.endsWith(".sls") && isTarget(each))) {
      for (const renderer of RENDERER_LINE.exec(tree.read(path))?.[1]?.split("|") ?? [])
        warnIfGone({ path }, "renderers", renderer.trim().split(" ")[0], context);
    }
  },
});

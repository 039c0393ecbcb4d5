import { defineTransform } from "salt-codemod/internal";
import { leftSalt, releaseWithout } from "../left-salt.ts";
import { releaseOption } from "../release.ts";

const GRAINS = `(${leftSalt("grains").join("|")})\\b`;
/** `grains.x`, `grains['x']`, `grains.get('x')`, `grain='x'`, `G@x:` and a top file's `'x:value':`. */
const READ = new RegExp(
  String.raw`(?:\bgrains?\b(?:\.\w+\W+|\W+)|[GP]@)${GRAINS}|^\s+["']?${GRAINS}:.+:\s+- match: grain`,
  "gm",
);

export default defineTransform({
  name: "removed-grains",
  summary: "Report grains that Salt no longer sets",
  description:
    "The modules behind grains such as `zfs_support`, `iscsi_iqn` and `fc_wwn` left in 3008. A test of one then " +
    "takes its default silently, and a target on one matches no minion.",
  limits: ["It does not see whether the grain is set in another way, as in `/etc/salt/grains`."],
  since: "3008",
  options: { to: releaseOption },
  files: (path, tree) => tree.index.isRendered(path),
  prefilter: new RegExp(GRAINS),
  file({ path, source }, { options, warn }) {
    for (const { index: start, 1: read, 2: targeted } of source.matchAll(READ)) {
      const grain = read ?? targeted ?? "";
      const release = releaseWithout("grains", grain, options.to);
      const message = `Salt ${release} no longer sets the grain \`${grain}\`. Install the extension that does, or copy its module into \`_grains\``;
      if (release) warn({ path, start }, "removed-grain", message);
    }
  },
});

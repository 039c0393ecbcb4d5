import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";
import { argumentSharing } from "../argument-sharing.ts";
import { releaseOption } from "../release.ts";
import { ONLY_UNDER_V2, usesX509v2 } from "../x509-v2.ts";

const DEFAULTS: Record<string, Record<string, string>> = {
  "x509.certificate_managed": { days_valid: "365", days_remaining: "90" },
  "x509.crl_managed": { days_valid: "100", days_remaining: "30" },
};

export default defineTransform({
  name: "x509-v2-validity",
  summary: "Write out how long certificates last, before the defaults shrink",
  description:
    "In 3009, certificates are set to last 30 days by default and not 365, and to be renewed with 7 days " +
    "left and not 90. This rule writes today's `days_valid` and `days_remaining` where a state has none. " +
    "For a revocation list they are 100 and 30. The change is unsafe, since the shorter times may be wanted.",
  example: {
    command: "salt-codemod apply x509-v2-validity --to 3008 --unsafe",
    before: "/etc/pki/web.crt:\n  x509.certificate_managed:\n    - CN: web\n",
    after:
      "/etc/pki/web.crt:\n  x509.certificate_managed:\n    - CN: web\n    - days_valid: 365\n    - days_remaining: 90\n",
  },
  limits: [ONLY_UNDER_V2, "It writes no `days_valid` beside `not_after`."],
  since: "3006",
  options: { to: releaseOption },
  select: { function: "x509.{certificate,crl}_managed" },
  prefilter: prefilter.call("x509"),
  file(document, { tree, options, change, info }) {
    if (!usesX509v2(tree, options.to)) return;
    for (const call of document.selected) {
      const missing = Object.entries(DEFAULTS[call.function] ?? {}).filter(
        ([name]) => !call.has(name) && !(name === "days_valid" && call.has("not_after")),
      );
      if (missing.length === 0) continue;
      const names = missing.map(([name]) => name).join(" and ");
      const sharing = argumentSharing(call, tree);
      if (sharing) {
        info(
          call,
          "not-converted",
          `${labelOf(call)} was not given ${names}, whose defaults shrink in 3009: ${sharing}`,
        );
        continue;
      }
      const edits = missing.map(([name, days]) => call.addArg(name, days));
      change(`write today's default ${names} in ${labelOf(call)}`, edits, {
        unsafe: "the state would no longer follow Salt's defaults, which shrink in 3009",
      });
    }
  },
});

import {
  type ChangeSettings,
  defineTransform,
  describePlace,
  type Edit,
  type Note,
  type StateCall,
  type TransformContext,
  UsageError,
  unaliased,
} from "salt-codemod/internal";
import { type GateOptions, gateEdits, isGated, isSet, needsStricterGate, sitesOf } from "./gate.ts";
import { hazardOf, unreadableLinesOf } from "./hazards.ts";
import { mendMacros } from "./macro.ts";
import { Obstacle } from "./obstacle.ts";
import { gatedFunctions, reportOtherFunctions, reportOtherRenderers, X509 } from "./other-functions.ts";
import { allowPing } from "./peer.ts";
import { type Server, warnOfUnreached } from "./ping-target.ts";
import { probeFor } from "./probe.ts";
import { serverNames, serverTexts } from "./servers.ts";

/** A state that has the gate or is to get it. */
interface Gated {
  readonly servers: readonly Server[];
  readonly change?: { readonly description: string; readonly edits: Edit[]; readonly needs: string[] };
}

const EXPIRY_WARNING: Note = {
  at: { path: "." },
  severity: "warning",
  code: "skips-expired",
  message:
    "while the CA is down, this gate also skips a certificate that has expired. --require-valid-cert writes one that fails instead",
};

/** Says why a state in which no `ca_server` is seen gets no gate. */
function explainNoServer(
  call: StateCall,
  label: string,
  { tree, warn, info }: Pick<TransformContext, "tree" | "warn" | "info">,
): void {
  if (call.function !== X509 || call.namesEntries.some((entry) => entry.has("ca_server"))) return;
  const [inherited] =
    call.inExtend || call.has("ca_server") ? [] : tree.index.arguments.inheritedBy(call, "ca_server");
  if (call.mayHide("ca_server"))
    warn(
      call,
      "hidden-arguments",
      `Jinja prints arguments for ${label}. If one is ca_server, gate it by hand`,
    );
  else if (inherited)
    warn(
      call,
      "inherited-server",
      `${label} gets its ca_server through \`${inherited.via}\`, from ${describePlace(tree, inherited)}, and was not gated. Write it in the state`,
    );
  else if (!call.inExtend && unreadableLinesOf(call).length === 0)
    info(call, "signed-locally", `${label} has no ca_server, so it needs no gate`);
}

export default defineTransform({
  name: "cert-ca-gate",
  summary: "Skip certificate states cleanly while the CA is down",
  description: `An \`x509.certificate_managed\` with a \`ca_server\` fails the whole run whenever the CA minion does not answer, even if the certificate is good for years. This gives each one an \`onlyif\` that skips it when the certificate exists and the CA does not answer a ping. A missing certificate is still tried.

It makes three edits, which stand or fall together:

1. **The gate** takes the place of \`timeout\`, which does nothing on a state that has no \`onlyif\` or \`unless\`. Otherwise it follows the last argument, or goes first in an existing \`onlyif\`. It is written in the Jinja branch that has \`ca_server\`.
2. **The probe** is defined once. For \`ca_server: {{ CA.server }}\` it is \`CA.reachable_cmd\`, in the map file that \`CA\` is imported from. For any other \`ca_server\`, and for a map that cannot safely take the key, it is the macro
   \`ca_reachable\`, in a new file. Where the server renders to null or to nothing, Salt signs locally, and the probe is \`true\`.
3. **The permission** \`test.ping\` joins each list that permits signing in the master's effective \`peer\` block. Without it the probe always fails, and renewals stop while every run succeeds. It lets those minions ping every
   minion; \`--ping-target ca1\` writes \`- ca1: [test.ping]\`, which lets them ping the CA alone.

**Deploy the master's config and restart the master before the states.** It reads \`peer\` only at start-up.

| CA | Certificate | Before | With the gate | With \`--require-valid-cert\` |
| --- | --- | --- | --- | --- |
| up | any | renewed if due | the same | the same |
| down | valid | fails | skipped | skipped |
| down | missing | fails | fails | fails |
| down | expired, or older than its key | fails | **skipped** | fails |`,
  example: {
    command: "salt-codemod apply cert-ca-gate",
    before: `{% from 'ca/map.jinja' import CA %}
web_crt:
  x509.certificate_managed:
    - name: /etc/pki/web.crt
    - ca_server: {{ CA.server }}
    - timeout: 30
`,
    after: `{% from 'ca/map.jinja' import CA %}
web_crt:
  x509.certificate_managed:
    - name: /etc/pki/web.crt
    - ca_server: {{ CA.server }}
    - onlyif:
      - test ! -f /etc/pki/web.crt || {{ CA.reachable_cmd }}
`,
  },
  limits: [
    "A state without `ca_server` signs locally and is left alone. Any other function with a `ca_server` is reported, unless `--function` gates it.",
    "A map takes `reachable_cmd` only if its file makes it and the rest of the tree only looks up single keys. The macro serves where the map is changed later, looped over, printed or handed on, or may be part of another mapping, or of pillar that something else reads.",
    "A map's server that is a plain look-up, such as `pillar.ca.server`, is taken to be set, unless the tree's own pillar leaves it empty.",
    "A `ca_server` or `name` that a macro, a fragment or an alias gives is followed if every branch has it, and it is literal or reads only variables that the state shares. A server may also be a string that the state passes to the macro. Otherwise the state is refused.",
    "So is one whose `name`, `onlyif` or the like comes from data, such as a loop over pillar.",
    "The gate repeats the Jinja of the path, the server and the key. A state is refused where that may give another result or have an effect, as with `| random`, `.pop()`, a Salt function that is no known look-up, or a macro that has one of these. Put the value in a `set` above the state. A custom filter is taken to give the same again.",
    "A state that inherits its `ca_server` through `use` or `extend`, or is written for another renderer such as `#!py`, is reported and not gated.",
    "`--ping-target` is checked against the servers that the tree shows, with a warning for each that it does not.",
    "It refuses a state where the gate would misfire: `names`; a path for Windows; an `onlyif` that is repeated, boolean or in only some branches; a `use` or `extend` that touches the gate or the path; arguments such as `cwd` and `runas` that reach the probe; a key with `new: True` and no `prereq`.",
    "With no `peer` block that permits signing it changes nothing. It never creates a drop-in, whose `peer` would replace the main file's.",
    "The probe needs a POSIX shell and `salt-call` on `PATH`, and is false in an unprivileged run or under `salt-call -c DIR`. Under `prereq` it runs twice for each certificate.",
    "Each probe is a peer call, which holds one of the master's workers while it waits for another. On Salt 3008, fifteen certificate runs at once stalled a master with three workers; a `worker_pools` entry of its own for `publish` avoids that.",
    "`--require-valid-cert` needs `openssl` on the minion, and a path as `private_key` or `public_key`. It refuses a value that could be the key itself, such as `{{ key | json }}`, and a file that is PKCS #12, or PKCS #7 with `append_certs`.",
  ],
  options: {
    function: {
      type: "list",
      placeholder: "GLOB",
      description:
        "Also gate these state functions, which take `ca_server` and keep the file that `name` gives",
    },
    pingTarget: {
      type: "string",
      placeholder: "TARGET",
      description:
        "Permit `test.ping` only to these minions, such as the CA's ID (default: to all that the list allows)",
    },
    masterConfig: {
      type: "path",
      placeholder: "FILE",
      description: "The master config that holds the effective `peer` block",
    },
    peerConfigured: {
      type: "boolean",
      description: "The master permits `test.ping` already, so edit no config",
    },
    macroFile: {
      type: "path",
      placeholder: "FILE",
      description: "Where to define the macro (default: `ca_reachable.jinja` in the state root)",
    },
    pingTimeout: {
      type: "number",
      default: 3,
      placeholder: "SECONDS",
      description: "How long the probe waits for the CA",
    },
    keepTimeout: {
      type: "boolean",
      description: "Keep each state's `timeout`, which then also bounds the probe",
    },
    requireValidCert: {
      type: "boolean",
      description: "Skip only a certificate that is unexpired and newer than its key",
    },
  },
  check({ pingTimeout, masterConfig, peerConfigured, pingTarget, function: more }) {
    if (pingTarget?.trim() === "" || (pingTarget && peerConfigured))
      throw new UsageError("--ping-target takes a target such as ca1, and cannot go with --peer-configured");
    if (more.some((glob) => !/[.*]/.test(glob)))
      throw new UsageError('--function takes module.function, or a glob such as "site_bundle.*"');
    if (!Number.isInteger(pingTimeout) || pingTimeout < 1)
      throw new UsageError("--ping-timeout takes a whole number of seconds, 1 or more");
    if (masterConfig && peerConfigured)
      throw new UsageError("give --master-config or --peer-configured, not both");
  },
  select: (options) => ({ function: gatedFunctions(options.function), whole: true }),

  scan(document, context): Gated[] {
    const options: GateOptions = context.options;
    return (context.isTarget(document.path) ? document.selected : []).flatMap((call) => {
      // An entry of `names` is refused with its state, or reported as another function.
      if (call.parent) return [];
      const label = call.id || "this state";
      const servers = call.args("ca_server").filter(isSet);
      if (servers.length === 0) {
        explainNoServer(call, label, context);
        return [];
      }
      const gated = {
        servers: servers.map((server) => ({
          at: { path: server.path, start: server.start },
          literal: unaliased(server.node).scalar?.literal,
          names: serverNames(serverTexts(server, context.tree)),
        })),
      };
      const isUpgrade = options.requireValidCert && needsStricterGate(call);
      const ungated = servers.filter((server) => !isGated(server));
      if (ungated.length === 0 && !isUpgrade) return [gated];
      try {
        const hazard = ungated.length === 0 ? undefined : hazardOf(call, context.tree);
        if (hazard) throw hazard;
        const sites = sitesOf(call, isUpgrade ? servers : ungated).map((site) => ({
          ...site,
          probe: probeFor(site.server, document, context),
        }));
        const keepTimeout =
          options.keepTimeout || context.tree.index.arguments.inheritedBy(call, "unless").length > 0;
        const edits = [
          ...gateEdits(call, sites, { ...options, keepTimeout }, context.tree),
          ...sites.flatMap(({ probe }) => probe.edits),
        ];
        const description = isUpgrade
          ? `make the gate of ${label} require a valid certificate`
          : `gate ${label} on the CA`;
        return [
          { ...gated, change: { description, edits, needs: sites.flatMap(({ probe }) => probe.needs) } },
        ];
      } catch (error) {
        if (!(error instanceof Obstacle)) throw error;
        context.refuse(error.at, error.code, `cannot gate ${label}: ${error.message}`);
        return [];
      }
    });
  },

  plan(states, context) {
    reportOtherFunctions(context);
    reportOtherRenderers(context);
    if (states.length === 0) return;
    const servers = states.flatMap((state) => state.servers);
    const literals = servers.map(({ literal }) => literal);
    if (literals.includes(undefined)) mendMacros(context);
    const changes = states.flatMap(({ change }) => change ?? []);
    const permissions = context.options.peerConfigured
      ? []
      : allowPing(literals, changes.length < states.length, context);
    if (permissions instanceof Obstacle) {
      if (changes.length > 0)
        context.refuse(permissions.at, permissions.code, `no state was gated: ${permissions.message}`);
      return;
    }
    warnOfUnreached(servers, context);
    const notes: ChangeSettings["notes"] = context.options.requireValidCert ? [] : [EXPIRY_WARNING];
    for (const { description, edits, needs } of changes)
      context.change(description, edits, { needs: [...needs, ...permissions], notes });
  },
});

import {
  canCoexist,
  covers,
  edit,
  intendingFile,
  prefilter,
  type TransformContext,
  type YamlNode,
  yamlString,
} from "salt-codemod/internal";
import { effectivePeerFiles, mainConfigOf, PEER } from "./master-config.ts";
import { Obstacle } from "./obstacle.ts";
import { COMPOUND, isPlainTarget, reaches } from "./ping-target.ts";

/** One function pattern that callers may publish, to any minion or only to `target`. */
interface Grant {
  readonly caller: string;
  readonly target: string | undefined;
  readonly list: YamlNode;
  readonly item: YamlNode;
}

const SIGN = "x509.sign_remote_certificate";
const WAYS_OUT =
  "Name the config with --master-config, or permit test.ping yourself and pass --peer-configured";

const EVERY_CALLER = /^\^?\.[*+]\$?$/;

function grantsIn(peer: YamlNode): Grant[] {
  return peer.entries.flatMap((list) => {
    const caller = list.key?.text ?? "";
    return (COMPOUND.test(caller) ? [] : list.items).flatMap((item): Grant[] => [
      { caller, target: undefined, list, item },
      ...item.entries.flatMap((entry) =>
        entry.items.map((inner) => ({ caller, target: entry.key?.text, list: entry, item: inner })),
      ),
    ]);
  });
}

function permits({ item }: Grant, name: string): boolean {
  const pattern = item.scalar?.literal;
  try {
    return pattern !== undefined && new RegExp(`^(?:${pattern})`).test(name);
  } catch {
    // Salt passes over a pattern that does not compile, too.
    return false;
  }
}

/** Whether every render that lets a caller sign also lets it ping. `servers` has the CAs' literal names. */
function mayPing(
  signing: Grant,
  grants: readonly Grant[],
  servers: readonly (string | undefined)[],
  pingTarget: string | undefined,
): boolean {
  const pings = grants.filter((grant) => {
    const { caller, target } = grant;
    const coversCaller = EVERY_CALLER.test(caller) || caller === signing.caller;
    const coversTarget =
      target === undefined ||
      target === signing.target ||
      target === pingTarget ||
      servers.every((server) => reaches(target, server));
    return coversCaller && coversTarget && permits(grant, "test.ping");
  });
  const contexts = pings.map(({ item }) => item.context);
  return covers(contexts, signing.item.context);
}

/** What new grants of `test.ping` allow, and how to allow less. */
function whoMayPing(
  granted: readonly Grant[],
  servers: readonly (string | undefined)[],
  pingTarget: string | undefined,
): string {
  const clauses = granted.map(({ caller, target = pingTarget }) => {
    const callers = EVERY_CALLER.test(caller)
      ? "every minion"
      : `each minion whose ID starts like the regex \`${caller}\``;
    return `${callers} ping ${target === undefined || target === "*" ? "every minion" : `\`${target}\``}`;
  });
  const names = [...new Set(servers)];
  const ca = names.includes(undefined) ? "TARGET" : names.length > 1 ? `L@${names.join()}` : names[0];
  const isOpen = pingTarget === undefined && granted.some(({ target }) => target === undefined);
  const offer = isOpen ? `, and so learn which are up (--ping-target ${ca} limits that to the CA)` : "";
  return `this lets ${[...new Set(clauses)].join(", and ")}${offer}`;
}

/** Whether Jinja prints permissions here, for a caller that is not seen to sign or ping. */
function couldHideSigning(node: YamlNode, grants: readonly Grant[]): boolean {
  const isPrinted = node.kind === "hole" || node.scalars.some(({ expression }) => expression);
  const isSettled = (grant: Grant): boolean =>
    node.parents.includes(grant.list) && (permits(grant, SIGN) || permits(grant, "test.ping"));
  return isPrinted && !grants.some(isSettled);
}

/**
 * Lets each caller that may sign ping the CA too. Returns the keys of the changes that gates need.
 * `gatesExist` says that some are in place already, and need the permission whatever else is changed.
 */
export function allowPing(
  servers: readonly (string | undefined)[],
  gatesExist: boolean,
  {
    tree,
    options: { masterConfig, pingTarget },
    change,
    warn,
  }: TransformContext<{ readonly masterConfig: string | undefined; readonly pingTarget: string | undefined }>,
): string[] | Obstacle {
  const isPlain = pingTarget !== undefined && isPlainTarget(pingTarget);
  const unreached = isPlain && servers.find((server) => server !== undefined && !reaches(pingTarget, server));
  if (unreached)
    return new Obstacle(
      { path: "." },
      "no-peer",
      `--ping-target ${pingTarget} does not match the CA ${unreached}, whose certificates would never be renewed. Widen it`,
    );
  if (masterConfig && !tree.has(masterConfig))
    return new Obstacle({ path: "." }, "no-peer", `--master-config ${masterConfig} does not exist`);
  const grantsByFile = new Map<string, Grant[]>();
  for (const path of masterConfig ? [tree.find(masterConfig) ?? masterConfig] : effectivePeerFiles(tree)) {
    const blocks = tree.tryDocument(path, (config) => {
      const peers = config.roots(config.main, prefilter.key("peer")).filter(({ name }) => name === "peer");
      const isUnreadable = config.unseen(config.main, PEER).length > 0;
      const isRepeated = peers.some((peer) =>
        peers.some((other) => other !== peer && canCoexist(peer.context, other.context)),
      );
      return isUnreadable || isRepeated ? undefined : peers;
    });
    if (
      !blocks &&
      (masterConfig || tree.search(prefilter.text("x509"), (each) => each === path).length > 0)
    ) {
      return new Obstacle(
        { path },
        "no-peer",
        `this file's \`peer\` block is repeated, or is not valid Jinja and YAML. Mend it. Or else: ${WAYS_OUT}`,
      );
    }
    const grants = blocks?.flatMap(grantsIn) ?? [];
    grantsByFile.set(path, grants);
    const printed = blocks
      ?.flatMap((peer) => peer.descendants())
      .find((node) => couldHideSigning(node, grants));
    if (printed) {
      const message =
        "Jinja prints part of this `peer` block. If that permits signing, permit test.ping there too, or gated certificates are not renewed";
      warn(printed, "hidden-peer", message);
    }
  }

  const keys: string[] = [];
  let maySign = false;
  for (const [path, grants] of grantsByFile) {
    const signings = grants.filter((grant) => permits(grant, SIGN));
    maySign ||= signings.length > 0;
    // Drop-ins merge with each other.
    const merged = [...grantsByFile].flatMap(([other, more]) =>
      mainConfigOf(other) === mainConfigOf(path) ? more : [],
    );
    const lacking = signings.filter((signing) => !mayPing(signing, merged, servers, pingTarget));
    const granted = lacking.filter(
      ({ list, item }, index) =>
        !lacking
          .slice(0, index)
          .some((earlier) => earlier.list === list && covers([earlier.item.context], item.context)),
    );
    const edits = granted.map(({ list, item, target }) => {
      const isLimited = pingTarget !== undefined && target === undefined;
      return edit.addItem(
        list,
        isLimited ? `${yamlString(pingTarget, "plain", true)}: [test.ping]` : "test.ping",
        { beside: item },
      );
    });
    const [first] = edits;
    if (!first) continue;
    const message = `${whoMayPing(granted, servers, pingTarget)}. Get this config onto the master and restart the master before you deploy the states. Until then, gated certificates are not renewed, and no run fails`;
    const key = `peer in ${path}`;
    change("permit test.ping to the minions that may sign", edits.map(intendingFile), {
      key,
      supporting: !gatesExist,
      notes: [{ at: first, severity: "warning", code: "restart-master", message }],
    });
    keys.push(key);
  }
  if (maySign) return keys;
  const [path = "."] = grantsByFile.keys();
  return new Obstacle(
    { path },
    "no-peer",
    `found no effective \`peer\` block that permits x509.sign_remote_certificate, and without test.ping there the gate would stop renewals silently. ${WAYS_OUT}`,
  );
}

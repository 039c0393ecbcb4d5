import {
  type Argument,
  canCoexist,
  covers,
  type Edit,
  edit,
  type SaltTree,
  type Scalar,
  type StateCall,
  unaliased,
  ungrouped,
  type YamlNode,
} from "salt-codemod/internal";
import { commandYaml, type Piece, shellWord } from "./command.ts";
import { Obstacle } from "./obstacle.ts";
import { isFollowed } from "./printed.ts";
import type { Probe } from "./probe.ts";

export interface GateOptions {
  readonly keepTimeout: boolean;
  readonly requireValidCert: boolean;
}

/** One CA and one certificate path that are printed together, exactly where `anchor` is. */
interface Site {
  readonly server: Argument;
  readonly certificate: Scalar;
  readonly anchor: Argument;
}

type ProbedSite = Site & { readonly probe: Probe };

/** The `onlyif` entries that probe the CA. */
export function gatesOf(call: StateCall): { onlyif: Argument; node: YamlNode; text: string }[] {
  return call
    .args("onlyif")
    .flatMap((onlyif) =>
      [onlyif.node, ...onlyif.node.items].map((node) => ({ onlyif, node, text: node.scalar?.text ?? "" })),
    )
    .filter(({ text }) => /reachable_cmd|ca_reachable\(|publish\.publish .*test\.ping/.test(text));
}

const isPlainGate = ({ text }: { text: string }): boolean =>
  /^(?:\{\{ \(')?test ! -f /.test(text) && text.split("||").length === 2;

/** Whether a branch that has this `ca_server` has a gate. */
export function isGated(server: Argument): boolean {
  return gatesOf(server.call).some(({ node }) => canCoexist(node.context, server.node.context));
}

/** Salt takes an empty, null or false value as no value. */
export function isSet(argument: Argument): boolean {
  const { scalar } = unaliased(argument.node);
  const isFalse = scalar?.style === "plain" && /^(?:false|no|off|null|~)$/i.test(scalar.text);
  return (scalar?.text ?? argument.value) !== "" && !isFalse;
}

export function needsStricterGate(call: StateCall): boolean {
  return gatesOf(call).some(isPlainGate);
}

export function scalarOf(argument: Argument): Scalar {
  const { scalar, context } = argument.node;
  const anchored = unaliased(argument.node).scalar;
  if (scalar?.style === "alias" && anchored?.literal !== undefined) return anchored;
  // In `{% if a %}x{% endif %}` the one scalar is not always printed.
  if (scalar && covers([scalar.context], context, argument.call.name.context)) return scalar;
  throw new Obstacle(
    argument,
    "templated-path",
    `its \`${argument.name}\` is not one value. Put it in a \`set\` above the state`,
  );
}

export function sitesOf(call: StateCall, servers: readonly Argument[]): Site[] {
  return servers.flatMap((server) => {
    const names = call.args("name").filter((name) => name.coexistsWith(server));
    const [id, otherId] = call.idNodes;
    if (names.length === 0 && id?.key && !otherId) return [{ server, certificate: id.key, anchor: server }];
    const [name] = names;
    if (name?.accompanies(server) && names.length === 1)
      return [{ server, certificate: scalarOf(name), anchor: server }];
    const areAlternatives = names.every(
      (each) =>
        server.accompanies(each) && names.every((other) => other === each || !other.coexistsWith(each)),
    );
    if (
      !areAlternatives ||
      !covers(
        names.map(({ node }) => node),
        server.node.context,
      )
    ) {
      throw new Obstacle(
        name ?? call,
        "templated-path",
        "its path is not written in one place. Give it one `name` in every Jinja branch",
      );
    }
    return names.map((each) => ({ server, certificate: scalarOf(each), anchor: each }));
  });
}

/** The text of a key must not end up on a command line. Jinja can print one only in a block, or through a filter. */
function isPath(key: Argument): boolean {
  const { scalar } = unaliased(key.node);
  const value = scalar?.text ?? key.value;
  const printed = scalar?.expression && ungrouped(scalar.expression);
  const couldPrintLines =
    printed && (scalar.style === "block" || (printed.type === "Filter" && KEEPS_LINES.test(printed.name)));
  return !couldPrintLines && !/-----BEGIN|\n|^\w+:\/\//.test(value);
}

const KEEPS_LINES = /^(?:json|tojson|yaml\w*|indent)$/;

/** A command that is true unless the file holds a certificate that has not expired. */
function expiryTest(call: StateCall, anchor: Argument, path: Piece): Piece[] {
  const check = "openssl x509 -checkend 0 -noout";
  const [given, other] = call.args("encoding").filter((each) => each.coexistsWith(anchor));
  const encoding = !given
    ? "pem"
    : !other && isFollowed(given) && given.accompanies(anchor)
      ? unaliased(given.node).scalar?.literal
      : undefined;
  if (encoding === "pem") return [`! ${check} -in `, path];
  if (encoding === "der") return [`! ${check} -inform DER -in `, path];
  // A PKCS #7 file does not keep its certificates in order, so the first is the state's own only if it is alone.
  if (/^pkcs7_(?:pem|der)$/.test(encoding ?? "") && !call.has("append_certs"))
    return [
      `! openssl pkcs7 -print_certs ${encoding === "pkcs7_der" ? "-inform DER " : ""}-in `,
      path,
      ` | ${check}`,
    ];
  throw new Obstacle(
    given ?? call,
    "unreadable-encoding",
    "--require-valid-cert can check `pem`, `der`, and PKCS #7 without `append_certs`, where every branch has the same `encoding`. Gate it without that flag",
  );
}

function commandFor(
  { certificate, anchor, probe }: ProbedSite,
  call: StateCall,
  { requireValidCert }: GateOptions,
  tree: SaltTree,
): Piece[] {
  if (/^[A-Za-z]:[\\/]/.test(certificate.text))
    throw new Obstacle(
      anchor,
      "windows-path",
      "its path is for Windows, and the gate needs a POSIX shell. Gate it by hand",
    );
  const path = shellWord(certificate, call, tree);
  if (!requireValidCert) return ["test ! -f ", path, " || ", probe.piece];
  const key = [...call.args("private_key"), ...call.args("public_key")].find(
    (each) => isSet(each) && isFollowed(each) && each.accompanies(anchor),
  );
  if (!key || !isPath(key)) {
    throw new Obstacle(
      call,
      "no-key",
      "--require-valid-cert needs the path of its key, as `private_key` or `public_key`, in every branch",
    );
  }
  return [
    ...expiryTest(call, anchor, path),
    " || test ",
    shellWord(scalarOf(key), call, tree),
    " -nt ",
    path,
    " || ",
    probe.piece,
  ];
}

export function gateEdits(
  call: StateCall,
  sites: readonly ProbedSite[],
  options: GateOptions,
  tree: SaltTree,
): Edit[] {
  return sites.flatMap((site) => {
    const { anchor } = site;
    const gate = (inFlow: boolean): string => commandYaml(commandFor(site, call, options, tree), inFlow);
    const plainGates = gatesOf(call).filter((each) => isPlainGate(each) && each.onlyif.coexistsWith(anchor));
    if (plainGates.length > 0)
      return plainGates.map(({ onlyif, node }) => onlyif.own(edit.setValue(node, gate(node.inFlow))));

    const onlyifs = call.args("onlyif").filter((onlyif) => onlyif.coexistsWith(anchor));
    if (onlyifs.length > 0) {
      if (
        !onlyifs.every((onlyif) => anchor.accompanies(onlyif)) ||
        !covers(
          onlyifs.map(({ node }) => node),
          anchor.node.context,
        )
      ) {
        throw new Obstacle(
          onlyifs[0] ?? call,
          "conditional-onlyif",
          "its `onlyif` and `ca_server` are in different Jinja branches. Put them in the same one",
        );
      }
      // Under `prereq`, a `fun:` entry before the gate would bypass it.
      return onlyifs.map((onlyif) => onlyif.addItem(gate(onlyif.node.inFlow || onlyif.isFlowList), "first"));
    }

    // `timeout` bounds `onlyif` and `unless`, and does nothing else.
    const isTimeoutIdle = !options.keepTimeout && !call.has("unless");
    const timeouts = isTimeoutIdle
      ? call.args("timeout").filter((timeout) => !timeout.isPrinted && anchor.accompanies(timeout))
      : [];
    const [timeout] = timeouts;
    if (timeout?.accompanies(anchor) && timeouts.length === 1)
      return [timeout.replaceWithList("onlyif", gate(timeout.node.inFlow))];
    return [
      anchor.isPrinted
        ? call.addList("onlyif", gate(call.args().some(({ isPrinted, item }) => !isPrinted && item.inFlow)))
        : call.addList("onlyif", gate(anchor.item.inFlow), anchor),
      ...timeouts.map((each) => each.remove()),
    ];
  });
}

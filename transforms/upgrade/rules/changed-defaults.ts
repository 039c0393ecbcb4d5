import {
  daemonSettings,
  defineTransform,
  type Place,
  type SaltTree,
  type YamlNode,
} from "salt-codemod/internal";
import { releaseOption } from "../release.ts";

export default defineTransform({
  name: "changed-defaults",
  summary: "Report master settings that newer releases need",
  description:
    "From 3006, salt-api serves no client that `netapi_enable_clients` does not list. From 3007, a GPG " +
    "block that cannot be decrypted is an error, and x509_v2 checks a signing policy's compound target " +
    "through `peer_run`. This rule warns where the tree relies on the old ways.",
  limits: ["It sees only the configs that are in the tree."],
  since: "3006",
  options: { to: releaseOption },
  plan(_, { tree, options, isTarget, warn }) {
    const report = (places: readonly Place[], message: string): void => {
      const first = places.find(({ path }) => isTarget(path));
      if (first) warn(first, "changed-default", message);
    };
    const isSet = (name: string): boolean => daemonSettings(tree, name).length > 0;
    if (!isSet("netapi_enable_clients")) {
      const apis = daemonSettings(tree, "rest_cherrypy", "rest_tornado", "rest_wsgi");
      report(
        apis,
        "salt-api refuses every request from 3006 on, until `netapi_enable_clients` lists the clients that you use",
      );
    }
    if (Number(options.to) < 3007) return;
    if (!isSet("gpg_decrypt_must_succeed")) {
      const encrypted = tree.search(/^\ufeff?#!(?!\/).*\bgpg\b/).map((path) => ({ path }));
      report(
        encrypted,
        "from 3007, a GPG block that cannot be decrypted is a render error, here and in every file like this. Check that the master has all the keys, or set `gpg_decrypt_must_succeed: False`",
      );
    }
    if (
      permissions(tree, "peer_run", "match.compound_matches").length === 0 &&
      permissions(tree, "peer", "x509.").length > 0
    ) {
      report(
        permissions(tree, "peer", "match.compound"),
        "from 3007, x509_v2 checks a signing policy's compound target with a runner. Allow the CA `match.compound_matches` under `peer_run`",
      );
    }
  },
});

function permissions(tree: SaltTree, setting: string, prefix: string): YamlNode[] {
  return daemonSettings(tree, setting)
    .flatMap((node) => node.descendants())
    .filter(({ scalar }) => scalar?.text.startsWith(prefix));
}

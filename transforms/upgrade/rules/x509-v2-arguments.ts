import { defineTransform, labelOf, matchesGlob, prefilter } from "salt-codemod/internal";
import { functionOf } from "../overrides.ts";
import { releaseOption } from "../release.ts";
import { renameArgument } from "../renaming.ts";
import { ONLY_UNDER_V2, usesX509v2 } from "../x509-v2.ts";

const FUNCTIONS = "x509.{private_key,certificate,csr}_managed";
const KEY_NAMES = { bits: "keysize" };
const KEY_LEFTOVERS = ["verbose", "cipher", "text"];
const CERTIFICATE_NAMES = {
  algorithm: "digest",
  commonName: "CN",
  localityName: "L",
  stateOrProvinceName: "ST",
  organizationName: "O",
  organizationUnitName: "OU",
  givenName: "GN",
  surname: "SN",
  Email: "MAIL",
  emailAddress: "MAIL",
  serialNumber: "SERIALNUMBER",
  "X509v3 Basic Constraints": "basicConstraints",
  "X509v3 Key Usage": "keyUsage",
  "X509v3 Extended Key Usage": "extendedKeyUsage",
  "X509v3 Subject Key Identifier": "subjectKeyIdentifier",
  "X509v3 Authority Key Identifier": "authorityKeyIdentifier",
  "X509v3 Issuer Alternative Name": "issuerAltName",
  issuserAltName: "issuerAltName",
  "Authority Information Access": "authorityInfoAccess",
  "X509v3 Subject Alternative Name": "subjectAltName",
  "X509v3 CRL Distribution Points": "crlDistributionPoints",
  "X509v3 Issuing Distribution Point": "issuingDistributionPoint",
  "X509v3 Certificate Policies": "certificatePolicies",
  "X509v3 Policy Constraints": "policyConstraints",
  "X509v3 Inhibit Any Policy": "inhibitAnyPolicy",
  "X509v3 Name Constraints": "nameConstraints",
  "OCSP No Check": "noCheck",
  "TLS Feature": "tlsfeature",
  "Netscape Comment": "nsComment",
  "Netscape Certificate Type": "nsCertType",
};

export default defineTransform({
  name: "x509-v2-arguments",
  summary: "Give the x509 states their arguments by the names of x509_v2",
  description:
    "x509_v2 takes the old names with a warning, until 3009. This rule turns `bits` into `keysize`, " +
    "`algorithm` into `digest`, and long subject and extension names into short ones, such as `commonName` " +
    "into `CN`. It removes `verbose`, `cipher` and `text` from private keys.",
  example: {
    command: "salt-codemod apply x509-v2-arguments --to 3008",
    before: "/etc/pki/web.key:\n  x509.private_key_managed:\n    - bits: 4096\n    - verbose: False\n",
    after: "/etc/pki/web.key:\n  x509.private_key_managed:\n    - keysize: 4096\n",
  },
  limits: [ONLY_UNDER_V2, "It does not edit signing policies, which may hold the long names too."],
  since: "3006",
  options: { to: releaseOption },
  select: { function: `{x509,${FUNCTIONS}}`, whole: true },
  prefilter: prefilter.all(
    prefilter.call("x509"),
    prefilter.key(...Object.keys({ ...KEY_NAMES, ...CERTIFICATE_NAMES }), ...KEY_LEFTOVERS),
  ),
  file(document, context) {
    for (const call of document.selected) {
      const label = labelOf(call);
      const called = functionOf(call, context) ?? "";
      if (!matchesGlob(FUNCTIONS)(called)) continue;
      const isKey = called === "x509.private_key_managed";
      const names = Object.entries(isKey ? KEY_NAMES : CERTIFICATE_NAMES).filter(([from]) => call.has(from));
      const leftovers = isKey ? KEY_LEFTOVERS.flatMap((name) => call.args(name)) : [];
      if (names.length + leftovers.length === 0) continue;
      if (!usesX509v2(context.tree, context.options.to)) {
        const message = `${label} keeps its old argument names, since x509_v2 is not known to be on, and the old module ignores the new ones`;
        context.info(call, "not-x509-v2", message);
        continue;
      }
      for (const leftover of leftovers)
        context.change(`remove ${leftover.name} from ${label}`, leftover.remove());
      for (const [from, to] of names) {
        const [synonym] = names.find(([other, same]) => other !== from && same === to) ?? [];
        if (synonym)
          context.refuse(
            call,
            "name-taken",
            `${label} has two old names for \`${to}\`. Keep one value, as \`${to}\``,
          );
        else renameArgument(call, { from, to, conflicts: true }, context);
      }
    }
  },
});

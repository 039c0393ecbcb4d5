import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";

const CREATEUSER = {
  createuser: "went in 2019.2. It made a superuser: use `superuser` or `createroles`, whichever is meant",
};
const ADVICE: Record<string, Record<string, string>> = {
  "pip.installed": {
    mirrors: "fails with pip 7 or later. Use `index_url` or `extra_index_url`",
    use_wheel: "only suits pip before 10, and wheels are now the default. Remove it",
    no_use_wheel: "only suits pip before 10. Use `no_binary: ':all:'`",
    no_chown: "went in 2019.2. Remove it",
    env: "went in 2016.11. Use `bin_env`",
    activate: "went in 2016.11. Remove it: `bin_env` is enough",
  },
  "postgres_user.present": CREATEUSER,
  "postgres_group.present": CREATEUSER,
  "x509.certificate_managed": {
    managed_private_key:
      "went in 3003. With x509_v2 the state writes no key, and may put the signer's public key in the certificate. Add an `x509.private_key_managed` state, and name its file in `private_key`",
  },
};

export default defineTransform({
  name: "removed-arguments",
  summary: "Report removed arguments that have no exact successor",
  description:
    "It warns of `mirrors`, `use_wheel`, `no_use_wheel`, `no_chown`, `env` and `activate` in `pip.installed`, " +
    "`createuser` in `postgres_user` and `postgres_group`, and `managed_private_key` in `x509.certificate_managed`, " +
    "and says what to write instead.",
  since: "3003",
  select: { function: `{${Object.keys(ADVICE).join(",")}}`, whole: true },
  prefilter: prefilter.all(
    prefilter.call("pip", "postgres_user", "postgres_group", "x509"),
    prefilter.key(...Object.values(ADVICE).flatMap(Object.keys)),
  ),
  file(document, { warn }) {
    for (const call of document.selected) {
      for (const [name, advice] of Object.entries(ADVICE[call.function] ?? {})) {
        for (const argument of call.args(name))
          warn(argument, "removed-argument", `\`${name}\` in ${labelOf(call)} ${advice}`);
      }
    }
  },
});

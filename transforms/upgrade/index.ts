import { defineTransform, type Transform, UsageError } from "salt-codemod/internal";
import apacheEnableToEnabled from "./apache-enable-to-enabled.ts";
import archiveArguments from "./archive-arguments.ts";
import changedDefaults from "./changed-defaults.ts";
import checkFindings, { noting } from "./check-findings.ts";
import cmdQuietToLoglevel from "./cmd-quiet-to-loglevel.ts";
import cmdUserToRunas from "./cmd-user-to-runas.ts";
import cmdWaitToOnchanges from "./cmd-wait-to-onchanges.ts";
import danglingRequisites from "./dangling-requisites.ts";
import emptyRequisites from "./empty-requisites.ts";
import exprFormInReactors from "./expr-form-in-reactors.ts";
import exprFormInStates from "./expr-form-in-states.ts";
import fileEnvToSaltenv from "./file-env-to-saltenv.ts";
import formatterToSerializer from "./formatter-to-serializer.ts";
import gidFromName from "./gid-from-name.ts";
import gitConfigToConfigSet from "./git-config-to-config-set.ts";
import hashHostnameToHashKnownHosts from "./hash-hostname-to-hash-known-hosts.ts";
import { jinjaRules } from "./jinja/index.ts";
import jinjaEnvironmentSettings from "./jinja-environment-settings.ts";
import maskedPillar from "./masked-pillar.ts";
import mineSendFunc from "./mine-send-func.ts";
import moduleRunNewStyle from "./module-run-new-style.ts";
import oldArgumentsInNames from "./old-arguments-in-names.ts";
import oldDockerStates from "./old-docker-states.ts";
import pipWithoutBinEnv from "./pip-without-bin-env.ts";
import pkgrepoAptKey from "./pkgrepo-apt-key.ts";
import quoteFileModes from "./quote-file-modes.ts";
import { readiness } from "./readiness.ts";
import { sparingRejected } from "./rejections.ts";
import { releaseOption } from "./release.ts";
import removedArguments from "./removed-arguments.ts";
import removedGrains from "./removed-grains.ts";
import removedModules from "./removed-modules.ts";
import removedModulesInJinja from "./removed-modules-in-jinja.ts";
import removedModulesInPython from "./removed-modules-in-python.ts";
import removedModulesInSettings from "./removed-modules-in-settings.ts";
import requisiteTypes from "./requisite-types.ts";
import showDiffToShowChanges from "./show-diff-to-show-changes.ts";
import unreadableFiles from "./unreadable-files.ts";
import urlEnvToSaltenv from "./url-env-to-saltenv.ts";
import useSuperseded from "./use-superseded.ts";
import x509V2Arguments from "./x509-v2-arguments.ts";
import x509V2Shapes from "./x509-v2-shapes.ts";
import x509V2Validity from "./x509-v2-validity.ts";

const rules = [
  unreadableFiles,
  ...jinjaRules,
  cmdUserToRunas,
  showDiffToShowChanges,
  oldArgumentsInNames,
  removedModules,
  removedModulesInJinja,
  removedModulesInSettings,
  removedModulesInPython,
  removedGrains,
  maskedPillar,
  emptyRequisites,
  danglingRequisites,
  requisiteTypes,
  x509V2Arguments,
  x509V2Validity,
  x509V2Shapes,
  mineSendFunc,
  moduleRunNewStyle,
  pkgrepoAptKey,
  cmdWaitToOnchanges,
  pipWithoutBinEnv,
  removedArguments,
  gidFromName,
  exprFormInStates,
  exprFormInReactors,
  oldDockerStates,
  quoteFileModes,
  formatterToSerializer,
  gitConfigToConfigSet,
  urlEnvToSaltenv,
  fileEnvToSaltenv,
  cmdQuietToLoglevel,
  archiveArguments,
  apacheEnableToEnabled,
  hashHostnameToHashKnownHosts,
  useSuperseded,
  jinjaEnvironmentSettings,
  changedDefaults,
  checkFindings,
];

/** The same rule, as one among the others. */
function guarded(rule: Transform): Transform {
  const { file, plan } = rule;
  return {
    ...rule,
    ...(file && { file: (document, context) => file(document, noting(sparingRejected(context))) }),
    ...(plan && { plan: (facts, context) => plan(facts, noting(sparingRejected(context))) }),
  };
}

export default defineTransform({
  name: "upgrade",
  summary: "Move a tree to Salt 3006, 3007 or 3008",
  description:
    "It runs every rule that applies to the release, and ends with a plan: what was fixed, the extensions to " +
    "install and the states that need each, what needs a person, and what it could not look at. Rewrites of forms that still work, and that could change " +
    "what happens, wait for `--unsafe`. Each rule can also be run by its own name.",
  example: {
    command: "salt-codemod apply upgrade --to 3008",
    before: "make:\n  cmd.run:\n    - user: builder\n    - quiet: True\n",
    after: "make:\n  cmd.run:\n    - runas: builder\n    - output_loglevel: quiet\n",
  },
  limits: [
    "In Python it sees only calls to Salt and imports of it, and no states.",
    "It edits a macro, a fragment or an anchor only where that is right for every use.",
    "It does not rename an argument while one that overrides it, under `names`, `extend` or `use`, keeps the old name.",
    "It does not edit a file that Salt rejects, as for a repeated ID.",
  ],
  options: {
    to: releaseOption,
    only: { type: "list", placeholder: "NAME", description: "Run only this rule" },
    skip: { type: "list", placeholder: "NAME", description: "Leave this rule out" },
  },
  check({ to, only, skip }) {
    if (only.length > 0 && only.every((name) => skip.includes(name)))
      throw new UsageError(
        "no rule is left: --skip, or `skip` in the project file, names all that --only does",
      );
    for (const name of [...only, ...skip]) {
      const rule = rules.find((each) => each.name === name);
      if (!rule) throw new UsageError(`upgrade has no rule "${name}"; see \`salt-codemod explain upgrade\``);
      if (only.includes(name) && Number(rule.since) > Number(to))
        throw new UsageError(
          `${name} applies from Salt ${rule.since}, so it has nothing to do for --to ${to}`,
        );
    }
  },
  rules: rules.map(guarded),
  usesRule: ({ name, since = "0" }, { to, only, skip }) =>
    Number(since) <= Number(to) &&
    !skip.includes(name) && // The rules that it stands for reach the entries of `names` themselves.
    (only.length === 0 ? name !== oldArgumentsInNames.name : only.includes(name)),
  unsafeIsOptional: true,
  epilogue: (report, { to }) => readiness(report, to),
});

import { defineTransform, type Transform, UsageError } from "salt-codemod/internal";
import { jinjaRules } from "./jinja/index.ts";
import { readiness } from "./readiness.ts";
import { sparingRejected } from "./rejections.ts";
import { releaseOption } from "./release.ts";
import apacheEnableToEnabled from "./rules/apache-enable-to-enabled.ts";
import archiveArguments from "./rules/archive-arguments.ts";
import changedDefaults from "./rules/changed-defaults.ts";
import checkFindings, { noting } from "./rules/check-findings.ts";
import cmdQuietToLoglevel from "./rules/cmd-quiet-to-loglevel.ts";
import cmdUserToRunas from "./rules/cmd-user-to-runas.ts";
import cmdWaitToOnchanges from "./rules/cmd-wait-to-onchanges.ts";
import danglingRequisites from "./rules/dangling-requisites.ts";
import emptyRequisites from "./rules/empty-requisites.ts";
import exprFormInReactors from "./rules/expr-form-in-reactors.ts";
import exprFormInStates from "./rules/expr-form-in-states.ts";
import fileEnvToSaltenv from "./rules/file-env-to-saltenv.ts";
import formatterToSerializer from "./rules/formatter-to-serializer.ts";
import gidFromName from "./rules/gid-from-name.ts";
import gitConfigToConfigSet from "./rules/git-config-to-config-set.ts";
import hashHostnameToHashKnownHosts from "./rules/hash-hostname-to-hash-known-hosts.ts";
import jinjaEnvironmentSettings from "./rules/jinja-environment-settings.ts";
import maskedPillar from "./rules/masked-pillar.ts";
import mineSendFunc from "./rules/mine-send-func.ts";
import moduleRunNewStyle from "./rules/module-run-new-style.ts";
import oldArgumentsInNames from "./rules/old-arguments-in-names.ts";
import oldDockerStates from "./rules/old-docker-states.ts";
import pipWithoutBinEnv from "./rules/pip-without-bin-env.ts";
import pkgrepoAptKey from "./rules/pkgrepo-apt-key.ts";
import quoteFileModes from "./rules/quote-file-modes.ts";
import removedArguments from "./rules/removed-arguments.ts";
import removedGrains from "./rules/removed-grains.ts";
import removedModules from "./rules/removed-modules.ts";
import removedModulesInJinja from "./rules/removed-modules-in-jinja.ts";
import removedModulesInPython from "./rules/removed-modules-in-python.ts";
import removedModulesInSettings from "./rules/removed-modules-in-settings.ts";
import requisiteTypes from "./rules/requisite-types.ts";
import showDiffToShowChanges from "./rules/show-diff-to-show-changes.ts";
import unreadableFiles from "./rules/unreadable-files.ts";
import urlEnvToSaltenv from "./rules/url-env-to-saltenv.ts";
import useSuperseded from "./rules/use-superseded.ts";
import x509V2Arguments from "./rules/x509-v2-arguments.ts";
import x509V2Shapes from "./rules/x509-v2-shapes.ts";
import x509V2Validity from "./rules/x509-v2-validity.ts";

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

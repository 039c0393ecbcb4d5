import {
  defineTransform,
  editForFix,
  findMistakes,
  isChosen,
  NO_LIMITS,
  problemWithCodes,
  RELEASES,
  rewritesOf,
  siteKey,
  UsageError,
  visitMatches,
} from "salt-codemod/internal";

export default defineTransform({
  name: "check-fix",
  summary: "Mend the findings of `check` that have one answer",
  description:
    "It corrects a function or an argument that is one slip away from exactly one real name, quotes a version that " +
    "YAML would change, gives a bare `module.function:` its empty list, drops the function from a requisite's type, " +
    "and makes a relative `sls` requisite absolute. With `--unsafe` it also corrects near misses of states and files, " +
    "and arguments that Salt passes over today, quotes other numbers, indents `context`, and rewrites `pillar.get('a:b')`. It rewrites what a house rule with a `to` finds. It follows the " +
    "`check` settings of the project file, and ignore comments for `check`.",
  example: {
    command: "salt-codemod apply check-fix",
    before: "agent:\n  pkg.instaled:\n    - version: 4.20\n",
    after: "agent:\n  pkg.installed:\n    - version: '4.20'\n",
  },
  limits: [
    "It does not edit a macro or a fragment for a mistake that depends on who prints it.",
    "One mistake can hide another, as an unknown function hides its arguments. Run `check` afterwards.",
  ],
  options: {
    salt: {
      type: "string",
      choices: RELEASES,
      placeholder: "RELEASE",
      description: "The release that the tree runs on",
    },
    select: { type: "list", placeholder: "RULE", description: "Mend only the findings of this rule" },
  },
  unsafeIsOptional: true,
  plan(_, context) {
    const { tree, options, isTarget, isIgnored, change, info } = context;
    const problem = problemWithCodes(options.select, tree.checkSettings);
    if (problem) throw new UsageError(problem);
    const settings = {
      ...tree.checkSettings,
      salt: RELEASES.find((each) => each === options.salt) ?? tree.checkSettings.salt,
    };
    const chosen = options.select.length > 0 ? { ...settings, select: options.select, ignore: [] } : settings;
    let left = 0;
    const findings = findMistakes(tree, chosen, ({ at }) => isTarget(at.path));
    const mending = (chosen.rules ?? []).filter(({ name, to }) => to !== undefined && isChosen(name, chosen));
    const mended = new Set<string>();
    for (const { name, pattern, to = "" } of mending) {
      const reported = new Set(findings.flatMap(({ code, at }) => (code === name ? siteKey(at) : [])));
      visitMatches({ ...context, options: NO_LIMITS }, pattern, (document, matches) => {
        const wanted = matches.filter((match) => reported.has(siteKey(match)));
        for (const match of wanted) mended.add(`${name} ${siteKey(match)}`);
        for (const { description, edits, unsafe } of rewritesOf(tree, document, wanted, to, isIgnored))
          change(description, edits, { unsafe, isFreeform: true });
      });
    }
    for (const { at, fix } of findings.filter(({ code, at }) => !mended.has(`${code} ${siteKey(at)}`))) {
      const made = fix && tree.tryDocument(at.path, (document) => editForFix(fix, document));
      if (made) change(fix.description, made, { unsafe: fix.unsafe });
      else left++;
    }
    const message = `${left} ${left === 1 ? "finding has" : "findings have"} no one answer. \`salt-codemod check\` lists them`;
    if (left > 0) info({ path: "." }, "no-fix", message);
  },
});

import {
  defineTransform,
  labelOf,
  prefilter,
  type StateCall,
  siteKey,
  UsageError,
} from "salt-codemod/internal";
import { type Candidate, candidatesAmong } from "../states/guarding/candidates.ts";
import { decide } from "../states/guarding/decide.ts";
import { Consequences } from "../states/guarding/objections.ts";
import { warnOfHiddenRequisites } from "../states/hidden.ts";
import { isGuarded } from "./guarded.ts";
import { conditionOf, MODULES, type Needs, needsOf } from "./modules.ts";
import { objector } from "./objections.ts";

interface Found {
  readonly candidates: readonly (readonly [Candidate, Needs])[];
  /** Each call that is guarded already, with the condition. */
  readonly guards: readonly (readonly [string, string])[];
}

const TABLE = [...MODULES].map(
  ([module, { binaries }]) => `| \`${module}\` | \`${binaries.join("`, `")}\` |`,
);

export default defineTransform({
  name: "guard-missing-binary",
  summary: "Skip states on minions that lack the binary that their module needs",
  description: `Without \`git\` on the minion, \`git.latest\` fails with "State 'git.latest' was not found", and no \`onlyif\` helps,
because the module never loads. This wraps such states in a Jinja test: the whole ID, a loop that holds only such IDs, or
the one function under an ID that has others.

**A loud failure becomes a silent skip.** For firewall, SELinux and ACL states that leaves a host open with no sign of it.

It refuses, and names the place, where a state that vanishes would break something:

- a requisite or an \`extend\` names it, unless the state that has the requisite vanishes with it;
- it has a \`require_in\` or the like, on a state of another module;
- it holds a YAML anchor that another state uses;
- a macro or fragment prints it, and the caller goes on with its lines;
- its SLS is required, and could be left with no state;
- its SLS, or one that it includes, installs the binary's package. Jinja runs first, so the state would be skipped until
  the next run. A \`require\` on the package is the remedy there.

| Module | Binary |
| --- | --- |
${TABLE.join("\n")}`,
  example: {
    command: "salt-codemod apply guard-missing-binary --module git",
    before: "dotfiles:\n  git.latest:\n    - target: /srv/dotfiles\n",
    after:
      "{% if salt['cmd.has_exec']('git') %}\ndotfiles:\n  git.latest:\n    - target: /srv/dotfiles\n{% endif %}\n",
  },
  limits: [
    "A package is seen where the tree spells its name, in a state, a map file or its own pillar. One that an unrelated SLS installs is not.",
    "Where Jinja prints a requisite without a module, and it could name the state, the change needs `--unsafe`.",
    "`postgres_*`, `gem`, `composer` and `supervisord` can load without their binaries, so they are guarded only with `--binary`.",
  ],
  options: {
    module: { type: "list", default: ["git"], description: "The state module to guard", placeholder: "NAME" },
    binary: {
      type: "string",
      description: "The binary to look for, in the place of the known one",
      placeholder: "NAME",
    },
  },
  check({ module: modules, binary }) {
    if (binary?.trim() === "")
      throw new UsageError("guard-missing-binary: --binary takes a name such as git");
    for (const module of modules) {
      if (!/^\w+$/.test(module))
        throw new UsageError(`guard-missing-binary: --module takes a name such as git, not "${module}"`);
      needsOf(module, binary);
    }
  },
  select: ({ module }) => ({ function: module.length > 1 ? `{${module.join()}}.*` : `${module[0]}.*` }),
  scan(document, { options, tree, isTarget, info }): Found[] {
    const bindings = document.bindings;
    const needs = new Map(options.module.map((module) => [module, needsOf(module, options.binary)]));
    const unguarded = new Map<StateCall, string>();
    const guards: [string, string][] = [];
    const say: typeof info = (...note) => (isTarget(document.path) ? info(...note) : undefined);
    for (const call of document.selected) {
      const needed = needs.get(call.module) as Needs;
      if (isGuarded(call, needed, bindings)) {
        guards.push([siteKey(call), conditionOf(needed)]);
        say(call, "already-guarded", `${labelOf(call)} is under such a guard already`);
      } else if (call.inExtend)
        say(call, "extends", `${labelOf(call)} extends a state, so it gets no guard of its own`);
      else if (isTarget(call.path)) unguarded.set(call, conditionOf(needed));
    }
    const needsAt = new Map(
      [...unguarded.keys()].map(({ start, module }) => [start, needs.get(module) as Needs]),
    );
    const candidates = candidatesAmong(unguarded, document, tree, "loops");
    return [{ candidates: candidates.map((each) => [each, needsAt.get(each.start) as Needs]), guards }];
  },
  plan(found, context) {
    const needs = new Map(found.flatMap((each) => each.candidates));
    const candidates = [...needs.keys()];
    if (candidates.length === 0) return;
    warnOfHiddenRequisites(context, prefilter.word(...context.options.module));
    const guards = new Map(found.flatMap((each) => each.guards));
    const objectionsTo = objector(context.index);
    const { dependents } = new Consequences(context.index, candidates, {
      isGuarded: ({ owner }, condition) => owner !== undefined && guards.get(siteKey(owner)) === condition,
      objectionsTo: (candidate, states) => objectionsTo(needs.get(candidate) as Needs, states),
    });
    decide(candidates, dependents, context, (members, at) => {
      const needed = needs.get(members[0]) as Needs;
      const labels = members.map(({ label }) => label).join(", ");
      const binaries = needed.binaries.join(", ");
      const hazard = needed.protects ? ", which leaves the host unprotected with no sign of it" : "";
      const message = `a minion without ${binaries} now skips ${labels} silently, where it used to fail${hazard}`;
      return {
        description: `guard ${labels} on ${binaries}`,
        notes: [{ at, severity: "warning", code: "silent-skip", message }],
      };
    });
  },
});

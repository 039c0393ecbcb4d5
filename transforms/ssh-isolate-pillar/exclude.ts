import {
  canCoexist,
  edit,
  hiddenTargetsIn,
  type Place,
  readOrRefuse,
  readTop,
  type SaltDocument,
  type SaltTree,
  type Target,
  type TransformContext,
  targetsIn,
} from "salt-codemod/internal";
import type { Host } from "./hosts.ts";

const NOT_ENOUGH =
  "excluding hosts here does not stop the leak by itself: any other target that matches them lets it in. " +
  "If the controller uses this top file too, the hosts lose what it gave them, and so does a minion with the same ID";

/** Rewrites each target of a top file that could match one of the hosts, so that it cannot. */
export function excludeInTop(path: string, hosts: readonly Host[], context: TransformContext): void {
  const { change, warn, refuse } = context;
  const ids = new Set<string>();
  for (const host of hosts) {
    if (host.ids?.every((id) => !/[\s,]/.test(id))) for (const id of host.ids) ids.add(id);
    else
      refuse(
        host.node,
        "unlisted-host",
        `a list target cannot name ${host.node.key?.text}. Exclude it in ${path} by hand`,
      );
  }
  const top = readOrRefuse(path, context, (document) => targetsOf(document, context.tree));
  if (!top || ids.size === 0) return;
  warn({ path }, "top-is-not-enough", NOT_ENOUGH);
  for (const place of top.hidden)
    refuse(
      place,
      "hidden-targets",
      "these targets cannot be seen in full, or another file prints them too. Exclude the hosts there by hand",
    );

  const keys = new Map<string, Target[]>();
  const claim = (target: Target, text: string): boolean => {
    const key = `${target.environment.path} ${target.environment.start} ${text}`;
    const rivals = keys.get(key) ?? [];
    keys.set(key, [...rivals, target]);
    return !rivals.some(
      ({ node }) => node.body !== target.node.body || canCoexist(node.context, target.node.context),
    );
  };
  for (const target of top.targets) claim(target, target.text);

  for (const target of top.targets) {
    const { node, text, compound, matcher } = target;
    const excluded = [...new Set(target.minions ?? ids)]
      .filter((id) => ids.has(id) && target.matches(id) !== false)
      .join(",");
    if (!excluded) continue;
    const cannot = (code: string, reason: string): void =>
      refuse(node, code, `cannot exclude ${excluded} from ${text}: ${reason}. Rewrite it by hand`);
    if (!compound || !node.key) {
      cannot("untranslatable-target", whyNotCompound(target));
      continue;
    }
    const words = matcher === "compound" ? text : compound.join(" ");
    const needsBrackets = compound.some((word) => word === "or" || word.startsWith("N@"));
    const rewritten = `${needsBrackets ? `( ${words} )` : words} and not L@${excluded}`;
    if (!claim(target, rewritten)) {
      cannot("duplicate-target", `another target is ${rewritten} too`);
      continue;
    }
    const renamed = edit.replaceText(node, node.key, text, rewritten);
    change(`exclude ${excluded} from ${text}`, [
      edit.intending(renamed, { kind: "pillar", key: "" }),
      ...(matcher === "compound" ? [] : target.matchEntries.map((entry) => edit.setValue(entry, "compound"))),
    ]);
  }
}

/** A top file's targets, with those that macros and fragments print into it and nowhere else. */
function targetsOf(document: SaltDocument, tree: SaltTree): { targets: Target[]; hidden: Place[] } {
  if (hiddenTargetsIn(document).length === 0) return { targets: targetsIn(document), hidden: [] };
  const { targets, unseen } = readTop(tree, document.path);
  const isEditable = ({ target: { node }, hasPrintedMatch }: (typeof targets)[number]): boolean =>
    !hasPrintedMatch &&
    (node.path === document.path ||
      tree.index
        .rendersWith(node.path)
        .every(({ path, entry }) => path === document.path || entry.macro !== undefined));
  return {
    targets: targets.filter(isEditable).map(({ target }) => target),
    hidden: [...unseen, ...targets.filter((each) => !isEditable(each)).map(({ target }) => target.node)],
  };
}

function whyNotCompound({ node, matcher, text }: Target): string {
  if (node.name === undefined) return "Jinja prints it";
  if (matcher === undefined) return "Jinja or an alias has a say in its matcher";
  return /\s/.test(text)
    ? "a compound target cannot hold a value with a space"
    : `it has no compound form as a ${matcher}`;
}

import {
  couldName,
  defineTransform,
  isGlob,
  type Phrase,
  References,
  type Requisite,
  type SaltTree,
} from "salt-codemod/transform";
import { declaredIn, hasAnyName } from "./declared.ts";
import { escaped, keyNamed } from "./mentions.ts";

/** The `_in` forms, `listen` and `use` find their targets by looser rules, which 3008 did not change. */
const FORWARD = ["require", "watch", "onchanges", "onfail", "prereq"].flatMap((keyword) => [
  keyword,
  `${keyword}_any`,
  `${keyword}_all`,
]);
const mentions = keyNamed(...FORWARD);

export default defineTransform({
  name: "dangling-requisites",
  summary: "Report requisites whose target does not exist",
  description:
    "Before 3008, a requisite with no target failed its own state. On 3008 it is a compile error, and " +
    "nothing runs. This rule warns of a target that no state in the tree could be, whatever Jinja prints.",
  limits: [
    "It does not check that the target is part of the same run: a state anywhere in the tree counts.",
    "It is quiet about a file that includes an SLS from outside the tree.",
    "3008 also runs requisites in the order of their definitions, and not of the list. That is not reported.",
  ],
  since: "3008",
  mentions,
  file(document, { tree, warn }) {
    const references = new References(document, tree);
    for (const call of document.callsMentioning(mentions)) {
      for (const requisite of references.requisitesOf(call)) {
        const { keyword, module, target } = requisite;
        if (!FORWARD.includes(keyword) || !isDangling(requisite, references, tree)) continue;
        const written = `${module ? `${module}: ` : ""}${target.text}`;
        const message = `\`${keyword}\` names \`${written}\`, which nothing else in this tree defines. On 3008 that stops the whole run: mend it or remove it`;
        warn(target, "dangling-requisite", message);
      }
    }
  },
});

function isDangling(requisite: Requisite, references: References, tree: SaltTree): boolean {
  const { call, module, target } = requisite;
  if (target.value === undefined) return false;
  if (module === "sls") return !isGlob(target.value) && isMissingSls(target.value, target.path, tree);
  if (hasAnyName(tree, module)) return false;
  const own = references.namesOf(call);
  const isOwn = ([id]: readonly Phrase[]): boolean =>
    id?.path === call.path && id.start === own.ids[0]?.start;
  for (const names of declaredIn(tree, module).candidates([target])) {
    const naming = couldName(requisite, names);
    // A state cannot meet its own requisite, unless Jinja or `names` makes several of it.
    const isItself = isOwn(names.ids) && names.module === own.module && names.names.length <= 1;
    if (naming && !(isItself && naming.isCertain && call.idPattern.length === 1)) return false;
  }
  if (isInUnreadState(target.value, tree)) return false;
  return references.includes.every(
    ({ sls }) => sls.value === undefined || tree.resolveSls(call.path, sls.value),
  );
}

/** Whether a text is written where states cannot be seen: in Python, or in a file or branch that is broken. */
function isInUnreadState(text: string, tree: SaltTree): boolean {
  const mention = new RegExp(escaped(text));
  return tree
    .search(mention, (path) => path.endsWith(".sls"))
    .some(
      (path) =>
        tree.roleOf(path) === "other" ||
        tree.tryDocument(path, (document) => document.unseen(document.main, mention).length) !== 0,
    );
}

/** An SLS under another top-level name may come from another repository, and a build may make one from a template. */
function isMissingSls(name: string, from: string, tree: SaltTree): boolean {
  if (tree.slsNameOf(from)?.split(".")[0] !== name.split(".")[0] || tree.resolveSls(from, name)) return false;
  return !["in", "j2", "jinja"].some((suffix) =>
    tree.resolveFile(from, `${name.replaceAll(".", "/")}.sls.${suffix}`),
  );
}

import {
  couldName,
  defineTransform,
  type Phrase,
  References,
  type Requisite,
  type SaltTree,
} from "salt-codemod/transform";
import { declaredIn, modulesWithAnyName } from "./declared.ts";
import { escaped, keyNamed } from "./mentions.ts";

/** The `_in` forms, `listen` and `use` find their targets by looser rules, which 3008 did not change. */
const FORWARD = "(?:require|watch|onchanges|onfail|prereq)(?:_any|_all)?";
const IS_FORWARD = new RegExp(`^${FORWARD}$`);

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
  plan(_, { tree, isTarget, warn }) {
    const open = modulesWithAnyName(tree);
    const doubtful = requisiteOutside(open);
    for (const path of tree.search(keyNamed(FORWARD)).filter(isTarget)) {
      const source = tree.read(path);
      const slsNames = [...source.matchAll(/\bsls["']?: +["']?([\w.-]+)["']?[ \t]*(?:$|[#,\]}])/gm)];
      const hasMissingSls = slsNames.some(([, name = ""]) => isMissingSls(name, path, tree));
      const mention = hasMissingSls ? keyNamed(FORWARD) : doubtful;
      if (!mention.test(source) || !tree.holdsStates(path)) continue;
      tree.tryDocument(path, (document) => {
        const references = References.of(document, tree);
        for (const requisite of document
          .callsMentioning(mention)
          .flatMap((call) => references.requisitesOf(call))) {
          const { keyword, module, target } = requisite;
          const isOpen = module === undefined ? open.length > 0 : open.includes(module);
          if (!IS_FORWARD.test(keyword) || isOpen || !isDangling(requisite, references, tree)) continue;
          const written = `${module ? `${module}: ` : ""}${target.text}`;
          const message = `\`${keyword}\` names \`${written}\`, which nothing else in this tree defines. On 3008 that stops the whole run: mend it or remove it`;
          warn(target, "dangling-requisite", message);
        }
      });
    }
  },
});

/** Matches a requisite that may be on a module other than these. Most states have none, and need no parsing. */
function requisiteOutside(modules: readonly string[]): RegExp {
  if (modules.length === 0) return keyNamed(FORWARD);
  const linesUnder = String.raw`.*\r?\n(?:(?:\1 .*|(?!\1 ) *(?:(?:\{[%#]|#).*)?)\r?\n)*?`;
  const other = String.raw`\1 +(?:- +)?(?!(?:sls|id|${modules.join("|")}):)["'{]?\w+["']?: `;
  return new RegExp(
    String.raw`^( *)- +${FORWARD}:${linesUnder}${other}|${FORWARD}["']?: *(?:\[|\{[^{%#])`,
    "m",
  );
}

function isDangling(requisite: Requisite, references: References, tree: SaltTree): boolean {
  const { call, module, target } = requisite;
  if (target.value === undefined) return false;
  if (module === "sls") return !/[*?[]/.test(target.value) && isMissingSls(target.value, target.path, tree);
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

import {
  couldMatch,
  couldName,
  couldPrint,
  edit,
  isGlob,
  type Pattern,
  type Phrase,
  type Reference,
  type References,
  type Requisite,
  type Wish,
  yamlString,
} from "salt-codemod/internal";
import { keepName, renameDefinitions } from "./definitions.ts";
import { filesOf, isOfModule, keepsName, type Rename } from "./rename.ts";
import { couldBe, type State } from "./survey.ts";

/** These match every state whose ID or name fits. The other keywords stop at the first that has the ID. */
const MATCHES_ALL = /^(?:(?:require|watch|onchanges|onfail)(?:_any|_all)?|prereq|listen(?:_in)?)$/;
const TAKES_GLOBS = /^(?!listen|use)(?!.*_in$)/;

/** Renames the ID wherever one file defines it or refers to it. */
export function renameIn(references: References, rename: Rename): void {
  const { from, to, tree, draft } = rename;
  const { path } = references.document;
  const holdsStates = tree.holdsStates(path);
  const requisites = holdsStates ? references.requisites : [];
  const extended = holdsStates ? references.extends : [];
  const exact = [...(holdsStates ? references.excludes : []), ...references.invocations];
  const returnKeys = references.strings((text) => text.includes(`_|-${from}_|-`));
  const defined = rename.files.includes(path) ? renameDefinitions(references, rename) : [];
  draft.settle([...requisites, ...extended, ...exact, ...returnKeys, ...defined]);

  // As an argument, `- user: nginx` only looks like a requisite.
  for (const { node, literal } of holdsStates ? references.document.calls.flatMap((call) => call.args()) : [])
    if (literal === from) draft.settle(references.valuesOf(node));

  const following = [
    ...defined,
    ...requisites.filter((requisite) => requisite.module !== "sls" && followsRequisite(requisite, rename)),
    ...extended.filter((key) => {
      if (!follows(key.target, undefined, rename)) return doubtIfOpen(key.target, key.module, rename);
      // A module that the ID lacks is added to it, and so takes the ID for its name too.
      if (!rename.renamed.some(isOfModule(key.module))) keepName(key.call, key, rename);
      return true;
    }),
  ];
  const wish = (reference: Reference, change: (text: string) => string): Wish => ({
    reference,
    become: (value: Pattern) => value.map(change),
  });
  const swap = (id: string): string => (id === from ? to : id);
  const wishes = [
    ...following.map((reference) => ({
      reference,
      become: (id: Pattern) => (id.length === 1 ? id.map(swap) : id),
    })),
    ...exact
      .filter(({ kind, target }) => kind === "id" && followsExact(target, rename))
      .map((reference) => wish(reference, (ids) => (ids === from ? to : ids.split(",").map(swap).join(",")))),
    ...returnKeys
      .filter(({ target }) => isOurs(target, undefined, rename))
      .map((reference) => wish(reference, (key) => renameInReturnKey(key, from, to))),
  ];
  if (wishes.length === 0) return;
  for (const { target } of draft.rewrite(references, wishes).failed) {
    const message = `Jinja makes \`${from}\` of \`${target.text}\` in a way that cannot be rewritten. Change it by hand`;
    if (defined.some((key) => key.target === target)) draft.refuse(target, "templated-id", message);
    else draft.doubt(target, "templated-reference", message);
  }
}

/** A key is `module_|-id_|-name_|-function`, and the name stays. */
function renameInReturnKey(key: string, from: string, to: string): string {
  const [module, id, ...rest] = key.split("_|-");
  return id === from ? [module, to, ...rest].join("_|-") : key;
}

/** Whether the old ID, in this place, means the renamed states and not those of another file. */
function isOurs(target: Phrase, module: string | undefined, rename: Rename): boolean {
  const { from, files, survey, draft } = rename;
  const candidates = [...rename.renamed, ...rename.rivals].filter(isOfModule(module));
  const meant = survey.nearest(target.path, filesOf(candidates));
  const rival = meant.find((path) => !files.includes(path));
  if (!meant.some((path) => files.includes(path))) return false;
  if (rival) {
    const message = `this was left, since it may mean the \`${from}\` of ${rival}. Check it, or rename both with --all`;
    draft.doubt(target, "ambiguous-reference", message);
  }
  return !rival;
}

function follows(target: Phrase, module: string | undefined, rename: Rename): boolean {
  return couldBe(target, rename.from) && isOurs(target, module, rename);
}

/** For `exclude` and `state.sls_id`, which know nothing of names. */
function followsExact(target: Phrase, rename: Rename): boolean {
  const { from, draft } = rename;
  if (couldBe(target, from) || target.value?.split(",").includes(from))
    return isOurs(target, undefined, rename);
  if (target.patterns.some((pattern) => couldPrint(pattern, from)))
    draft.doubt(target, "templated-reference", couldGive(target, from));
  return false;
}

function followsRequisite(requisite: Requisite, rename: Rename): boolean {
  const { keyword, module, target } = requisite;
  const { from, to, draft } = rename;
  const states = rename.renamed.filter(isOfModule(module));
  if (states.length === 0) return false;
  if (!follows(target, module, rename)) {
    const isWild = TAKES_GLOBS.test(keyword) && target.patterns.flat().some(isGlob);
    if (isWild || couldBe(target, to)) doubtIfMatchesChange(requisite, states, rename);
    return !isWild && doubtIfOpen(target, module, rename);
  }
  if (isGlob(to)) {
    const message = `Salt would take \`${to}\` for a glob in this requisite. Choose an ID without \`*\`, \`?\` or \`[\``;
    draft.refuse(target, "bad-id", message);
  }
  const namesakes = MATCHES_ALL.test(keyword) ? rename.namesakes.filter(isOfModule(module)) : [];
  const [namesake] = namesakes;
  if (!namesake) return true;
  const alongside = rename.survey.below(target.path);
  const isAlsoByName = namesakes.some(({ path }) => alongside.has(path) || rename.files.includes(path));
  const staysByName = states.every((state) => keepsName(state, from));
  if (staysByName)
    return !isAlsoByName && !namesakes.some(({ path }) => rename.survey.around(target.path).has(path));
  if (isAlsoByName && requisite.item.kind === "item") {
    const item = `${module ? `${module}: ` : ""}${yamlString(to)}`;
    draft.add(requisite.argument.own(edit.addItem(requisite.list, item, { beside: requisite.item })));
    return false;
  }
  const message = `this also names the state in ${namesake.path} whose name is \`${from}\`, wherever both are applied. If they are, list that one too`;
  draft.doubt(target, "also-by-name", message);
  return true;
}

/** A glob, or a requisite on another state's name, may gain or lose the renamed states. */
function doubtIfMatchesChange(
  { target }: Requisite,
  states: readonly State[],
  { from, to, draft }: Rename,
): void {
  const isChanged = (glob: Pattern, state: State): boolean => {
    const names = state.names.length > 0 ? state.names.flatMap(({ value }) => value ?? []) : [from];
    if (glob.length === 1 && names.some((name) => couldMatch(glob, name))) return false;
    return couldMatch(glob, from) !== couldMatch(glob, to);
  };
  const glob = target.patterns.find((each) => states.some((state) => isChanged(each, state)));
  if (!glob) return;
  const [does, doesNot] = couldMatch(glob, from) ? [from, to] : [to, from];
  const message = `\`${target.text}\` ${glob.length > 1 ? "could match" : "matches"} \`${does}\` but not \`${doesNot}\`, so the rename changes what it names. Check it`;
  draft.doubt(target, "matches-change", message);
}

const couldGive = ({ text }: Phrase, from: string): string =>
  `Jinja could make \`${from}\` of \`${text}\`, which was left. Check what it gives`;

/** Reports a reference whose Jinja could print the old ID. Such a one is never rewritten. */
function doubtIfOpen(target: Phrase, module: string | undefined, rename: Rename): false {
  const { from, survey, draft } = rename;
  if (!target.patterns.some((pattern) => pattern.length > 1 && couldPrint(pattern, from))) return false;
  if (rename.renamed.filter(isOfModule(module)).every((state) => keepsName(state, from))) return false;
  // It is spelt like the ID or name of a state, and so means that one. A lone variable says that only within a file.
  const isLoneVariable = /^\{\{\s*\w+\s*\}\}$/.test(target.text);
  const isTaken = survey.speltLike(target).some((state) => {
    if (isLoneVariable && state.path !== target.path) return false;
    const naming = couldName({ module, target }, state);
    return naming?.isCertain && !(naming.by === "id" && rename.renamed.includes(state));
  });
  if (!isTaken) draft.doubt(target, "templated-reference", couldGive(target, from));
  return false;
}

/** Reports requisite lists that Jinja prints whole, from pillar or from a macro's arguments. */
export function doubtHiddenRequisites(references: References, { from, renamed, draft }: Rename): void {
  if (renamed.every((state) => keepsName(state, from))) return;
  for (const place of references.hiddenRequisites) {
    if (place.source.startsWith("*") || !/\{[{%]/.test(place.source)) continue;
    draft.doubt(
      place,
      "templated-reference",
      `Jinja prints requisites here. Check that \`${from}\` is not among them`,
    );
  }
}

import {
  couldPrint,
  edit,
  type Reference,
  type References,
  type StateCall,
  yamlString,
} from "salt-codemod/internal";
import { filesOf, idOf, type Rename } from "./rename.ts";
import { couldBe } from "./survey.ts";

/** The keys that define the old ID in a file. The states under them are given it as their `name`. */
export function renameDefinitions(references: References, rename: Rename): Reference[] {
  const keys: Reference[] = [];
  for (const call of references.document.calls.filter(({ inExtend }) => !inExtend)) {
    for (const node of call.idNodes) {
      const key = node.key && references.at({ node, scalar: node.key });
      if (!key || !couldBe(key.target, rename.from)) continue;
      keys.push(key);
      keepName(call, key, rename);
    }
  }
  return keys;
}

/** The ID is the default `name`: without this, the state would manage something else. */
export function keepName(call: StateCall, { target }: Reference, { from, draft }: Rename): void {
  if (call.alwaysHas("name") || call.alwaysHas("names")) return;
  const isChosen = call.idNodes.length > 1 && call.idNodes.some(({ name }) => name !== from);
  if (isChosen || target.value === undefined) {
    const message = `${call.function} takes its name from an ID that Jinja chooses. Give it a \`name\`, and run this again`;
    draft.refuse(call, "shared-state", message);
    return;
  }
  const key = call.idNodes[0]?.key;
  // Several branches may spell out the same ID over this one state.
  if (target.start !== key?.start) return;
  // As it was written, since `80` and `'80'` are different names.
  const name = key.literal === undefined ? yamlString(from) : key.source;
  // Salt takes the last of two, so a `name` that only some branches print still wins.
  const goesFirst = call.form === "entry" || call.has("name") || call.hiddenArguments.length > 0;
  if (call.node.children[0]?.kind === "hole") {
    // Nothing can be put before arguments that Jinja prints.
    const message = `Jinja prints the first arguments of ${call.function}`;
    if (call.has("name"))
      draft.refuse(
        call,
        "hidden-arguments",
        `${message}. Give it a \`name\` in every branch, and run this again`,
      );
    else
      draft.doubt(
        call,
        "hidden-arguments",
        `${message}. Check that \`name\` is not among them: the added one would win`,
      );
    draft.add({ ...call.addArg("name", name), intents: [] });
    return;
  }
  draft.add(
    goesFirst
      ? edit.addItem(call.node, `name: ${name}`, { first: true, beside: call.holder })
      : { ...call.addArg("name", name), intents: [] },
  );
}

/** An ID need only be unique in one run, so a namesake that is applied apart is a doubt and no more. */
export function checkCollisions({ to, files, survey, draft }: Rename): void {
  const together = new Set(files.flatMap((file) => [...survey.around(file)]));
  const holders = survey.states.filter((state) => idOf(state, to));
  for (const path of filesOf(holders)) {
    const at = holders.flatMap((state) => (state.path === path && idOf(state, to)) || [])[0] ?? { path };
    if (together.has(path))
      draft.refuse(
        at,
        "id-taken",
        `\`${to}\` is an ID here already, and Salt rejects two in one run. Choose another`,
      );
    else draft.doubt(at, "id-taken", `\`${to}\` is an ID here too. Check that no minion applies both files`);
  }
  for (const id of survey.states.flatMap(({ ids, path }) => (together.has(path) ? ids : []))) {
    const isLikely = (pattern: readonly string[]): boolean =>
      pattern.length > 1 && /[a-z]/i.test(pattern.join("")) && couldPrint(pattern, to);
    if (id.patterns.some(isLikely))
      draft.doubt(
        id,
        "id-taken",
        `Jinja could make \`${to}\` of the ID \`${id.text}\`. Check that it never does`,
      );
  }
}

import {
  edit,
  groupBy,
  type ReferenceRewrite,
  type State,
  saysSomething,
  siteKey,
  yamlString,
} from "salt-codemod/internal";
import { filesOf, type Rename } from "./rename.ts";

/** The keys that define the old ID. A loop or a macro may print other IDs from the same key, and those stay. */
export function definitionRewrites({ from, to, tree, renamed }: Rename): ReferenceRewrite[] {
  const defined = [...renamed].filter(({ inExtend }) => !inExtend);
  const keys = new Set(defined.flatMap(({ id }) => (id ? siteKey(id) : [])));
  const states = filesOf(defined).flatMap((path) =>
    tree.index.rendersWith(path).flatMap((render) => render.states),
  );
  const ids = new Map(
    states.flatMap((state) =>
      state.id && keys.has(siteKey(state.id)) ? [[state.id, renamed.has(state)]] : [],
    ),
  );
  return [...ids].flatMap(([at, isRenamed]) =>
    at.texts.map((name) => ({
      at,
      name,
      whole: name,
      offset: 0,
      newValue: isRenamed && name.text === from ? to : name.text,
    })),
  );
}

/** The ID is the default `name`: without one of its own, a renamed state would manage something else. */
export function keepNames(rename: Rename): void {
  const { from, tree, draft, renamed } = rename;
  const modules = new Set([...renamed].flatMap(({ inExtend, module }) => (inExtend ? [] : [module])));
  // A module that the ID lacks is added to it by an `extend`, and so takes the ID for its name too.
  const needy = [...renamed].filter(
    (state) => state.isNamedById && !(state.inExtend && modules.has(state.module)),
  );
  for (const [state] of groupBy(needy, siteKey).values()) {
    const [empty] = state?.emptyNames ?? [];
    const message = `where this is empty, Salt takes the ID for the name, so the state would manage something else. Give it the default \`${from}\``;
    if (empty) draft.doubt(empty, "empty-name", message);
    else if (state)
      addName(
        state,
        tree.index
          .rendersWith(state.path)
          .flatMap(({ states }) => states.filter((each) => siteKey(each) === siteKey(state))),
        rename,
      );
  }
}

/** `copies` are all the states that the same call prints. */
function addName(state: State, copies: readonly State[], { from, tree, draft }: Rename): void {
  const call = tree.document(state.path).calls.find(({ start }) => start === state.start);
  if (!call || copies.some(({ id }) => id?.known !== from)) {
    const message = `${state.function ?? state.module} takes its name from an ID that Jinja chooses. Give it a \`name\`, and run this again`;
    draft.refuse(state, "shared-state", message);
    return;
  }
  // As it was written, since `80` and `'80'` are different names.
  const key = call.idNodes[0]?.key;
  const name = key?.literal === undefined ? yamlString(from) : key.source;
  const hasSome = state.args("name").length > 0;
  const isHidden = state.hiddenArguments.length > 0;
  // Salt takes the last of two, so a `name` that only some branches print still wins.
  const goesFirst = call.form === "entry" || hasSome || isHidden;
  // Nothing can be put before arguments that Jinja prints.
  const [first] = call.node.children;
  // In `pkg:` over `- installed`, a function that an `if` picks gets a name of its own, which cannot go above it.
  const beside = call.holder.context === call.node.context ? call.node : call.holder;
  const isBelowOthers = beside !== call.node && call.args().some(({ start }) => start < beside.start);
  const isBlocked = !first || first.kind === "hole" || isBelowOthers;
  const message = `Jinja prints the first arguments of ${call.function}`;
  if (isBlocked && hasSome)
    draft.refuse(
      call,
      "hidden-arguments",
      `${message}. Give it a \`name\` in every branch, and run this again`,
    );
  else if (isBlocked && isHidden)
    draft.doubt(
      call,
      "hidden-arguments",
      `${message}. Check that \`name\` is not among them: the added one would win`,
    );
  draft.add(
    goesFirst && !isBlocked
      ? edit.addItem(call.node, `name: ${name}`, { first: true, beside })
      : { ...call.addArg("name", name), intents: [] },
  );
}

/** An ID need only be unique in one run, so a namesake that is applied apart is a doubt and no more. */
export function checkCollisions({ to, tree: { index }, renamed, draft }: Rename): void {
  const entries = [...new Set([...renamed].map(({ render }) => render.path))];
  const isTogether = ({ render }: State): boolean =>
    entries.some((path) => index.runs.together(path, render.path));
  const isApart = ({ render }: State): boolean =>
    entries.every((path) => index.runs.areNeverTogether(path, render.path));
  const { certain } = index.statesWithId(to);
  for (const holders of groupBy(
    certain.filter((state) => !state.inExtend && !isApart(state)),
    ({ path }) => path,
  ).values()) {
    const at = holders[0]?.id ?? { path: "." };
    if (holders.some(isTogether))
      draft.refuse(
        at,
        "id-taken",
        `\`${to}\` is an ID here already, and Salt rejects two in one run. Choose another`,
      );
    else draft.doubt(at, "id-taken", `\`${to}\` is an ID here too. Check that no minion applies both files`);
  }
  for (const { state, text } of index.states.couldHaveId(to)) {
    if (state.id && !state.isDead && !state.inExtend && saysSomething(text) && isTogether(state))
      draft.doubt(
        state.id,
        "id-taken",
        `Jinja could make \`${to}\` of the ID \`${state.id.source}\`. Check that it never does`,
      );
  }
}

import {
  type Argument,
  addTo,
  amendmentsBy,
  callAt,
  closure,
  defineTransform,
  type Edit,
  edit,
  groupBy,
  isMissed,
  isRequisiteKeyword,
  isReverse,
  itemFinder,
  type Note,
  type State,
  type StateCall,
  siteKey,
  type TransformContext,
  type Use,
  type YamlNode,
} from "salt-codemod/internal";
import { checkOptions, selectorFrom, selectorOptions } from "../common/options.ts";
import { cutStates } from "./cut.ts";
import { lossesOf, lossesWith } from "./gates.ts";
import { mentionOf, warnOfHiddenRequisites } from "./hidden.ts";
import { lostAmendmentNotes } from "./lost-amendments.ts";
import { listOf, type Piece, type ReasonToSkip, vanishing } from "./pieces.ts";
import { References } from "./references.ts";
import { type CallPlace, explain, piecesToCut, refuses, selectedIn } from "./selected.ts";

type Context = TransformContext<{ readonly withReferences: boolean }>;

/** A piece, and what its removal takes. */
interface Removal {
  readonly piece: Piece;
  readonly objections: readonly ReasonToSkip[];
  /** The references that go with it. */
  readonly uses: readonly Use[];
  /** The references whose names are wholly unknown. */
  readonly unknown: readonly Use[];
  /** The files of the other pieces that name it. */
  readonly namedIn: readonly string[];
}

function removalOf(piece: Piece, references: References, context: Context): Removal {
  const itemOf = itemFinder(context.tree);
  const removal = {
    piece,
    objections: [...piece.objections],
    uses: [] as Use[],
    unknown: [] as Use[],
    namedIn: [] as string[],
  };
  for (const { use, fate } of references.to(piece)) {
    const owner = references.pieceOf(use.owner);
    const { at, via } = use;
    const names = `this \`${via}\` ${fate === "dangles" ? "names" : "could name"} ${use.kind === "sls" ? "its SLS, which would have no state" : "it"}`;
    const object = (advice: string, isDoubt = false): void =>
      void removal.objections.push({ at, code: "referenced", message: `${names}${advice}`, isDoubt });
    if (owner) removal.namedIn.push(owner.call.path);
    else if (fate !== "dangles" && context.isIgnored(at)) continue;
    else if (fate === "unknown") removal.unknown.push(use);
    else if (fate === "may-dangle") object(", and could be left dangling", true);
    else if (via !== "extend" && !(isRequisiteKeyword(via) && itemOf(use))) object(". Remove that by hand");
    else if (!references.isOnlyDangling(use))
      object(", and Jinja makes the same line name other states. Edit that by hand");
    else if (!context.options.withReferences) object(". Pass --with-references to remove that too");
    else removal.uses.push(use);
  }
  return removal;
}

/** Refuses what cannot go, and then what that still names. Returns the rest. */
function settle(pieces: readonly Piece[], context: Context): Removal[] {
  for (let left = pieces; ; ) {
    const references = new References(context.index, left);
    const removals = left.map((piece) => removalOf(piece, references, context));
    const open = removals.filter(({ piece, objections }) => !refuses(piece, objections, "remove", context));
    if (open.length === left.length) return open;
    left = open.map(({ piece }) => piece);
  }
}

/** Those that touch the same files stand or fall together. */
function grouped(removals: readonly Removal[]): Removal[][] {
  const links = new Map<string, string[]>();
  for (const { piece, uses, namedIn } of removals) {
    for (const path of new Set([...namedIn, ...uses.map((use) => use.path)])) {
      addTo(links, path, piece.call.path);
      addTo(links, piece.call.path, path);
    }
  }
  const leaders = new Map<string, string>();
  for (const { path } of removals.map(({ piece }) => piece.call))
    if (!leaders.has(path))
      for (const other of closure([path], (each) => links.get(each))) leaders.set(other, path);
  return [...groupBy(removals, ({ piece }) => leaders.get(piece.call.path)).values()];
}

/** Some nodes, with an ID or an `extend` in the place of all its children. */
function outermost(nodes: readonly YamlNode[]): YamlNode[] {
  const leaving = new Set(nodes);
  for (const node of leaving)
    for (const parent of node.parents)
      if (parent.children.every((child) => leaving.has(child))) leaving.add(parent);
  return [...leaving].filter(({ parents }) => !parents.some((parent) => leaving.has(parent)));
}

function editsFor(group: readonly Removal[], { tree }: Context): Edit[] {
  const itemOf = itemFinder(tree);
  const lists = new Map<Argument, YamlNode[]>();
  const extending: StateCall[] = [];
  for (const use of group.flatMap(({ uses }) => uses)) {
    const call = use.via === "extend" && use.owner && callAt(tree, use.owner);
    if (call) extending.push(call);
  }
  const isExtending = new Set(extending.map(siteKey));
  for (const use of group.flatMap(({ uses }) => uses)) {
    const found = use.owner && !isExtending.has(siteKey(use.owner)) && itemOf(use);
    if (found) addTo(lists, found.list, found.item);
  }
  const pieces = group.map(({ piece }) => piece);
  const nodes = outermost([...pieces.flatMap((piece) => piece.nodes), ...extending.map(({ node }) => node)]);
  const isTopLevel = ({ parents }: YamlNode): boolean => parents.length === 0;
  const inner = [
    ...nodes.filter((node) => !isTopLevel(node)).map(edit.remove),
    ...[...lists].flatMap(([list, items]) => list.removeItems([...new Set(items)])),
  ];
  const innerIn = groupBy(inner, ({ path }) => path);
  const cuts = [...groupBy(nodes.filter(isTopLevel), ({ path }) => path)].flatMap(([path, roots]) =>
    cutStates(tree, tree.document(path), roots, innerIn.get(path) ?? []),
  );
  const intents = vanishing([...pieces.flatMap(({ calls }) => calls), ...extending]);
  return [...cuts, ...inner].map((each, index) => (index === 0 ? edit.intending(each, ...intents) : each));
}

/** The warnings for what the `extend`s among some states gave to those that stay. */
function lossesByExtend(states: readonly State[], leaving: ReadonlySet<State>, { tree }: Context): Note[] {
  const stays = (state: State): boolean => !leaving.has(state);
  const lost = states.flatMap((state) => amendmentsBy(tree, state)).filter(({ state }) => stays(state));
  return [
    ...lossesOf(
      tree,
      lost.flatMap(({ requisite }) => (requisite && !isReverse(requisite.via) ? requisite : [])),
    ),
    ...lostAmendmentNotes(lost.filter((each) => isMissed(tree, each, stays))),
  ];
}

export default defineTransform({
  name: "remove-state",
  summary: "Remove states, with what served only them",
  description: `A state goes with the comment directly above it, the Jinja blocks that it leaves empty, and the \`set\`s and imports that
nothing reads any more. Where only some functions of an ID are selected, the others stay.

It refuses while a requisite or an \`extend\` names the state, or a requisite names an SLS that would be left with no state.
\`--with-references\` removes those too, and warns where a state so loses an \`onchanges\`, \`onfail\`, \`prereq\` or \`use\`.
It also warns where a selected \`extend\` changed a state that stays.`,
  example: {
    command: "salt-codemod apply remove-state --id python2 --with-references",
    before:
      "# For the old client.\npython2:\n  pkg.installed: []\n\napp:\n  service.running:\n    - enable: True\n    - require:\n      - pkg: python2\n",
    after: "app:\n  service.running:\n    - enable: True\n",
  },
  limits: [
    "It removes the state from the tree, and not what the state made from the minions. Files that it served stay, as does an SLS that is left empty.",
    "A reference that only could name the state needs `--unsafe`, and is not removed. So does a glob whose other matches are there in only some Jinja branches or runs.",
    "It refuses a requisite that a loop or a macro also prints for other states, and a list that would be empty in only some branches.",
  ],
  options: {
    ...selectorOptions,
    withReferences: {
      type: "boolean",
      default: false,
      description: "Also remove the requisites and `extend`s that name them",
    },
  },
  check: checkOptions,
  select: (options) => selectorFrom(options),
  scan: (document, context): CallPlace[] => selectedIn(document, context, "remove"),
  plan(places, context) {
    const removals = settle(piecesToCut(places, context), context);
    if (removals.length === 0) return;
    const statesIn = (some: readonly Removal[]) =>
      some.flatMap(({ piece }) => piece.calls.flatMap((call) => context.index.states.at(call)));
    warnOfHiddenRequisites(context, mentionOf(statesIn(removals)), "removed");
    const leaving = new Set(statesIn(removals));
    for (const group of grouped(removals)) {
      const extending = group.flatMap(({ uses }) =>
        uses.flatMap(({ via, owner }) => (via === "extend" && owner) || []),
      );
      const labels = listOf(group.map(({ piece }) => piece));
      const distinct = (uses: readonly Use[]): Use[] => [
        ...new Map(uses.map((use) => [siteKey(use), use])).values(),
      ];
      const [doubt] = group.flatMap(({ objections }) => objections);
      const unknown = distinct(group.flatMap((each) => each.unknown)).map(({ at, via }) => ({
        at,
        severity: "warning" as const,
        code: "hidden-requisites",
        message: `Jinja decides what this \`${via}\` names. Check that it is not ${labels}`,
      }));
      context.change(`remove ${labels}`, editsFor(group, context), {
        unsafe: doubt && explain(doubt, context),
        notes: [
          ...lossesWith(context.tree, [...statesIn(group), ...extending]),
          ...lossesByExtend(statesIn(group), leaving, context),
          ...lossesOf(
            context.tree,
            group.flatMap(({ uses }) => uses),
          ),
          ...unknown,
        ],
      });
    }
  },
});

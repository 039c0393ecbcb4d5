import {
  addTo,
  covers,
  type Edit,
  Enclosure,
  edit,
  type Note,
  type Place,
  type PrintedLines,
  type SaltDocument,
  type StateCall,
  type YamlNode,
} from "salt-codemod/internal";
import { conditionOf, type Needs } from "./modules.ts";

export interface Wrap {
  readonly edit: Edit;
  /** The number of candidates in it. */
  readonly size: number;
}

/** States that one guard would make vanish: a whole ID, or one function of it. It is plain data. */
export interface Candidate extends Place {
  readonly start: number;
  readonly label: string;
  readonly needs: Needs;
  readonly isWholeId: boolean;
  readonly calls: readonly { readonly path: string; readonly start: number }[];
  readonly edit: Edit;
  /** The loops around it that hold nothing but such IDs, outermost first. */
  readonly loops: readonly Wrap[];
  readonly objections: Objection[];
}

/** A reason not to guard. One that is only a doubt makes the change unsafe. */
export interface Objection extends Pick<Note, "at" | "code" | "message"> {
  readonly isDoubt?: boolean;
}

/** Groups the calls of one file that need a guard. */
export function candidatesAmong(
  unguarded: ReadonlyMap<StateCall, Needs>,
  document: SaltDocument,
  lines: PrintedLines,
): Candidate[] {
  const byNode = new Map<YamlNode, StateCall[]>();
  for (const call of unguarded.keys()) addTo(byNode, call.node, call);
  /** The calls of an ID, if the same guard is for all that it holds. */
  const wholeId = (id: YamlNode, condition: string): StateCall[] | undefined => {
    const own = byNode.get(id) ?? [];
    const calls = [...own, ...id.children.flatMap((child) => byNode.get(child) ?? [])];
    const isWhole =
      own.length === id.scalars.length &&
      id.children.every((child) => byNode.has(child)) &&
      calls.every(
        (call) => call.idNodes.includes(id) && conditionOf(unguarded.get(call) as Needs) === condition,
      );
    return isWhole && calls.length > 0 ? calls : undefined;
  };
  const wraps = new Map<string, Wrap | undefined>();
  const wrapOf = (loop: Enclosure, condition: string): Wrap | undefined => {
    const key = `${loop.start} ${condition}`;
    if (!wraps.has(key)) {
      const ids = loop.roots?.map((root) => wholeId(root, condition));
      // An ignore comment must be able to keep one ID of the loop out.
      const isDivided = document.textOf(loop).includes("salt-codemod:");
      const calls =
        ids?.every(Boolean) && !loop.sideEffect && !isDivided ? ids.flatMap((each) => each ?? []) : [];
      const size = new Set(calls.map(({ idNodes }) => idNodes[0])).size;
      wraps.set(key, size > 0 ? { edit: guarding(loop, condition, calls), size } : undefined);
    }
    return wraps.get(key);
  };

  const taken = new Set<StateCall>();
  return [...unguarded].flatMap(([call, needs]): Candidate[] => {
    if (taken.has(call)) return [];
    const condition = conditionOf(needs);
    const ids = call.idNodes.map((id) => wholeId(id, condition));
    const isWholeId = ids.length > 0 && ids.every(Boolean);
    const calls = [...new Set(isWholeId ? ids.flatMap((each) => each ?? []) : sharersOf(call))];
    for (const each of calls) taken.add(each);
    const nodes = calls.flatMap((each) => (isWholeId ? each.idNodes : each.node));
    const below = holesBelow(call);
    const inside = below.filter((hole) => nodes.some((node) => lines.printsInto(hole, node)));
    const [first = call.node, ...others] = [...nodes, ...inside];
    const enclosure = Enclosure.around(first, ...others);
    const siblings = isWholeId ? enclosure.roots : call.idNodes.flatMap(({ children }) => children);
    const isExact =
      calls.every((each) => unguarded.get(each) === needs || isWholeId) &&
      siblings?.every((node) => !enclosure.holds(node) || node === first || others.includes(node));
    const isKept = (other: StateCall): boolean => !unguarded.has(other);
    const isClosed = below.length > 0 && below.every((hole) => lines.outputOf(hole) !== undefined);
    const objection =
      objectionIfContinued(nodes, enclosure, lines) ??
      reasonToSkip(
        call,
        enclosure,
        isExact,
        isWholeId || calls.every((each) => keepsId(each, isKept)),
        isClosed,
      );
    return [
      {
        path: call.path,
        start: call.start,
        label: isWholeId ? call.id : `${call.function}${call.id && ` of ${call.id}`}`,
        needs,
        isWholeId,
        calls: calls.map(({ path, start }) => ({ path, start })),
        edit: guarding(enclosure, condition, calls),
        loops: isWholeId ? enclosure.loops.flatMap((loop) => wrapOf(loop, condition) ?? []) : [],
        objections: objection ? [objection] : [],
      },
    ];
  });
}

function guarding(enclosure: Enclosure, condition: string, calls: readonly StateCall[]): Edit {
  const intents = calls.map(({ idPattern, module }) => ({ kind: "state" as const, id: idPattern, module }));
  return edit.intending({ ...enclosure.guard(condition), start: calls[0]?.start ?? 0 }, ...intents);
}

/** The lines of Jinja at the margin that follow a call, up to the next ID. */
function holesBelow({ document, start }: StateCall): YamlNode[] {
  return (
    document.sectionAt(start)?.content.roots.filter((root) => root.kind === "hole" && root.start > start) ??
    []
  );
}

/** Objects where a guard would part lines that a macro or fragment and its caller write between them. */
function objectionIfContinued(
  nodes: readonly YamlNode[],
  enclosure: Enclosure,
  lines: PrintedLines,
): Objection | undefined {
  const left = nodes
    .flatMap((node) => lines.continuationsOf(node))
    .find((site) => site.path !== nodes[0]?.path || !enclosure.holds(site));
  const [taken] = nodes.flatMap((node) => lines.intrusionsIn(node));
  const at = left ?? taken;
  const message = left
    ? "these lines go on with it, and the guard would leave them behind"
    : "these lines go on with another state, and the guard would take them in";
  return at && { at, code: "continued-elsewhere", message };
}

/** A call, and those whose function line Jinja prints in the place of its own. */
function sharersOf(call: StateCall): StateCall[] {
  return [call, ...call.node.children.flatMap((item) => call.sharersOf(item))];
}

/** Whether every render that prints a call prints another function under its ID. */
function keepsId(call: StateCall, isKept: (other: StateCall) => boolean): boolean {
  const kept = call.neighbours.filter(isKept).map(({ name }) => name.context);
  return covers(kept, call.name.context);
}

function reasonToSkip(
  { path, start }: StateCall,
  enclosure: Enclosure,
  isExact: boolean | undefined,
  keepsItsId: boolean,
  isClosed: boolean,
): Objection | undefined {
  const at = { path, start };
  const { sideEffect, strandedAlias } = enclosure;
  if (!isExact)
    return { at, code: "shared-lines", message: "it shares Jinja blocks or arguments with another state" };
  if (!keepsItsId)
    return { at, code: "empty-id", message: "its ID could be left with no function, which Salt rejects" };
  if (strandedAlias) {
    const message = "this alias would lose its anchor, and the whole file would fail to load";
    return { at: { path, start: strandedAlias.start }, code: "anchor-in-use", message };
  }
  if (sideEffect) {
    const message = `this \`${sideEffect.name}\` would be skipped with it, and may matter later`;
    return { at: { path, start: sideEffect.start }, code: "side-effect", message };
  }
  const message =
    "the Jinja on the next line could print more of its arguments, which the guard would leave behind";
  return !isClosed && enclosure.mayContinue
    ? { at, code: "hidden-arguments", message, isDoubt: true }
    : undefined;
}

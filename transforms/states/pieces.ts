import {
  addTo,
  covers,
  Enclosure,
  type Intent,
  type Note,
  type PrintedLines,
  type StateCall,
  type YamlNode,
} from "salt-codemod/internal";

/** A reason to leave a state alone. One that is only a doubt makes the change unsafe. */
export interface ReasonToSkip extends Pick<Note, "at" | "code" | "message"> {
  readonly isDoubt?: boolean;
}

/** Text that can be guarded, removed or moved as one: a whole ID, or one function of it. */
export interface Piece {
  readonly call: StateCall;
  readonly calls: readonly StateCall[];
  readonly label: string;
  readonly isWholeId: boolean;
  /** With the lines of Jinja below that print into them. */
  readonly nodes: readonly YamlNode[];
  readonly enclosure: Enclosure;
  readonly objections: readonly ReasonToSkip[];
}

/** The calls that are picked in one file. Only those of one kind are taken together. */
export class Picked {
  readonly #kinds: ReadonlyMap<StateCall, string>;
  readonly #byNode = new Map<YamlNode, StateCall[]>();

  constructor(kinds: ReadonlyMap<StateCall, string>) {
    this.#kinds = kinds;
    for (const call of kinds.keys()) addTo(this.#byNode, call.node, call);
  }

  /** The calls of an ID, if all that it holds is picked and of one kind. */
  wholeId(id: YamlNode, kind: string): StateCall[] | undefined {
    const own = this.#byNode.get(id) ?? [];
    const calls = [...own, ...id.children.flatMap((child) => this.#byNode.get(child) ?? [])];
    const isWhole =
      own.length === id.scalars.length &&
      id.children.every((child) => this.#byNode.has(child)) &&
      calls.every((call) => call.idNodes.includes(id) && this.#kinds.get(call) === kind);
    return isWhole && calls.length > 0 ? calls : undefined;
  }

  pieces(lines: PrintedLines): Piece[] {
    const taken = new Set<StateCall>();
    return [...this.#kinds].flatMap(([call, kind]): Piece[] => {
      if (taken.has(call)) return [];
      const ids = call.idNodes.map((id) => this.wholeId(id, kind));
      const isWholeId = ids.length > 0 && ids.every(Boolean);
      const calls = [...new Set(isWholeId ? ids.flatMap((each) => each ?? []) : sharersOf(call))];
      for (const each of calls) taken.add(each);
      const written = calls.flatMap((each) => (isWholeId ? each.idNodes : each.node));
      const below = holesBelow(call);
      const inside = below.filter((hole) => written.some((node) => lines.printsInto(hole, node)));
      const nodes = [...new Set([...written, ...inside])];
      const [first = call.node, ...others] = nodes;
      const enclosure = Enclosure.around(first, ...others);
      const siblings = isWholeId ? enclosure.roots : call.idNodes.flatMap(({ children }) => children);
      const isExact =
        calls.every((each) => this.#kinds.get(each) === kind) &&
        siblings?.every((node) => !enclosure.holds(node) || nodes.includes(node));
      const keepsItsId =
        isWholeId || calls.every((each) => keepsId(each, (other) => !this.#kinds.has(other)));
      const isClosed = below.length > 0 && below.every((hole) => lines.outputOf(hole) !== undefined);
      const objections = [
        objectionIfContinued(written, enclosure, lines),
        ...objectionsTo(call, enclosure, isExact, keepsItsId, isClosed),
      ].flatMap((each) => each || []);
      const label = isWholeId ? call.id : `${call.function}${call.id && ` of ${call.id}`}`;
      return [{ call, calls, label, isWholeId, nodes, enclosure, objections }];
    });
  }
}

/** Says that these calls may vanish. */
export function vanishing(calls: readonly StateCall[]): Intent[] {
  return calls.map(({ idPattern, module }) => ({ kind: "state", id: idPattern, module }));
}

/** `a, b, c and 4 more`. */
export function listOf(labelled: readonly { readonly label: string }[]): string {
  const labels = [...new Set(labelled.map(({ label }) => label))];
  return labels.length > 4
    ? `${labels.slice(0, 3).join(", ")} and ${labels.length - 3} more`
    : labels.join(", ");
}

/** The lines of Jinja at the margin that follow a call, up to the next ID. */
function holesBelow({ document, start }: StateCall): YamlNode[] {
  return (
    document.sectionAt(start)?.content.roots.filter((root) => root.kind === "hole" && root.start > start) ??
    []
  );
}

/** Objects where a macro or fragment and its caller write one state between them. */
function objectionIfContinued(
  nodes: readonly YamlNode[],
  enclosure: Enclosure,
  lines: PrintedLines,
): ReasonToSkip | undefined {
  const left = nodes
    .flatMap((node) => lines.continuationsOf(node))
    .find((site) => site.path !== nodes[0]?.path || !enclosure.holds(site));
  const [taken] = nodes.flatMap((node) => lines.intrusionsIn(node));
  const at = left ?? taken;
  const message = left
    ? "these lines go on with it, and would be left behind"
    : "these lines go on with another state, and would be taken along";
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

function objectionsTo(
  { path, start }: StateCall,
  enclosure: Enclosure,
  isExact: boolean | undefined,
  keepsItsId: boolean,
  isClosed: boolean,
): (ReasonToSkip | false | undefined)[] {
  const at = { path, start };
  const { sideEffect, strandedAlias } = enclosure;
  return [
    !isExact && {
      at,
      code: "shared-lines",
      message: "it shares Jinja blocks or arguments with another state",
    },
    !keepsItsId && {
      at,
      code: "empty-id",
      message: "its ID could be left with no function, which Salt rejects",
    },
    strandedAlias && {
      at: { path, start: strandedAlias.start },
      code: "anchor-in-use",
      message: "this alias would lose its anchor, and the whole file would fail to load",
    },
    sideEffect && {
      at: { path, start: sideEffect.start },
      code: "side-effect",
      message: `this \`${sideEffect.name}\` would be skipped with it, and may matter later`,
    },
    !isClosed &&
      enclosure.mayContinue && {
        at,
        code: "hidden-arguments",
        message: "the Jinja on the next line could print more of its arguments, which would be left behind",
        isDoubt: true,
      },
  ];
}

import type { StateCall } from "../../salt/call.ts";

// The nodes are plain objects that a transform may change. `draft.ts` works out the edits that this asks for.

export interface FileNode {
  readonly type: "SaltFile";
  readonly path: string;
  readonly states: StateNode[];
}

export interface StateNode {
  readonly type: "State";
  readonly id: string;
  readonly calls: CallNode[];
}

export interface CallNode {
  readonly type: "StateCall";
  function: string;
  readonly module: string;
  readonly id: string;
  readonly conditions: readonly string[];
  readonly arguments: ArgumentNode[];
}

export interface ArgumentNode {
  readonly type: "StateArgument";
  name: string;
  value: string;
  readonly conditions: readonly string[];
  /** What `addItem` has put in its list. */
  readonly addedItems: string[];
}

/** The arguments that `addArg` made. A node from anywhere else has no branch that it is known to belong in. */
export const added = new WeakSet<ArgumentNode>();

export function callNode(call: StateCall): CallNode {
  const { module, id, conditions } = call;
  return {
    type: "StateCall",
    function: call.function,
    module,
    id,
    conditions,
    arguments: call.args().map(argumentNode),
  };
}

export function argumentNode({
  name,
  value,
  conditions,
}: Pick<ArgumentNode, "name" | "value" | "conditions">): ArgumentNode {
  return { type: "StateArgument", name, value, conditions, addedItems: [] };
}

export function fileNode(path: string, calls: ReadonlyMap<CallNode, StateCall>): FileNode {
  const states = new Map<unknown, StateNode>();
  for (const [node, call] of calls) {
    const key = call.idNodes[0] ?? call;
    const state = states.get(key) ?? { type: "State", id: call.id, calls: [] };
    states.set(key, state);
    state.calls.push(node);
  }
  return { type: "SaltFile", path, states: [...states.values()] };
}

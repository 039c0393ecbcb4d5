/** The sets of nodes that can all reach each other, by Tarjan's algorithm. It does not recurse, as a chain may be long. */
export function stronglyConnected<Node>(
  nodes: Iterable<Node>,
  next: (node: Node) => readonly Node[],
): Node[][] {
  const components: Node[][] = [];
  /** The place in `open` of each node that is there, and Infinity once its component is known. */
  const numbers = new Map<Node, number>();
  const open: Node[] = [];
  const enter = (node: Node): { own: number; lowest: number; pending: Node[] } => {
    const own = open.push(node) - 1;
    numbers.set(node, own);
    return { own, lowest: own, pending: next(node).toReversed() };
  };
  for (const start of nodes) {
    const path = numbers.has(start) ? [] : [enter(start)];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const node = top.pending.pop();
      if (node !== undefined) {
        const number = numbers.get(node);
        if (number === undefined) path.push(enter(node));
        else top.lowest = Math.min(top.lowest, number);
        continue;
      }
      path.pop();
      const parent = path.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, top.lowest);
      if (top.lowest < top.own) continue;
      const component = open.splice(top.own);
      for (const each of component) numbers.set(each, Infinity);
      components.push(component);
    }
  }
  return components;
}

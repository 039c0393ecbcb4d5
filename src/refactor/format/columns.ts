// The column at which each node belongs.
import type { YamlNode } from "../../document/node.ts";
import type { Sheet } from "./sheet.ts";

export const STEP = 2;

/** The spaces between an item's dash and a value on the same line. */
export function gapAfterDash({ kind, file, start }: YamlNode): number | undefined {
  const gap = /- +(?=[^\s#])(?!\{[%#]|\{\{-)/y;
  gap.lastIndex = start;
  const match = kind === "item" ? gap.exec(file.source) : null;
  return match ? match[0].length - 1 : undefined;
}

/** How far each of a section's nodes should move. Absent if a node belongs at different columns in different branches. */
export function shiftsOf(
  nodes: readonly YamlNode[],
  isFixed: (parent: YamlNode) => boolean,
  { holdsStates }: Sheet,
): Map<YamlNode, number> | undefined {
  const shifts = new Map<YamlNode, number>();
  for (const node of nodes) {
    const wanted = node.parents.map((parent) => {
      const old = node.column - parent.column;
      const step = isFixed(parent) ? old : (stepBetween(parent, node, holdsStates) ?? old);
      return (shifts.get(parent) ?? 0) + step - old;
    });
    const [shift = 0, other] = new Set(node.isRoot ? [0, ...wanted] : wanted);
    if (other !== undefined) return undefined;
    shifts.set(node, shift);
  }
  return shifts;
}

function stepBetween(parent: YamlNode, child: YamlNode, holdsStates: boolean): number | undefined {
  if (parent.kind === "item") {
    const between = parent.file.source.slice(parent.start + 1, child.start);
    return /^ +$|\n/.test(between) ? STEP : undefined;
  }
  // Salt's own style puts the dashes under `- require:` in line with the key.
  const isArgument = parent.parents.some(({ kind, children }) => kind === "item" && children.length === 1);
  return child.kind === "item" && isArgument && holdsStates ? 0 : STEP;
}

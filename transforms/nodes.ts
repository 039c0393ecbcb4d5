import { covers, type JinjaContext, type YamlNode } from "salt-codemod/transform";

/** Whether one of the nodes is printed whenever `where` is. */
export function alwaysPrinted(nodes: readonly YamlNode[], where: JinjaContext): boolean {
  return covers(
    nodes.map(({ context }) => context),
    where,
  );
}

/** Whether a node's value is a mapping, be it only `{}`. */
export function holdsMapping({ entries, file, flow }: YamlNode): boolean {
  return entries.length > 0 || file.source[flow?.start ?? -1] === "{";
}

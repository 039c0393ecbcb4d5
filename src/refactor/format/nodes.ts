import type { Body } from "../../document/context.ts";
import type { YamlNode } from "../../document/node.ts";
import type { YamlTemplate } from "../../document/template.ts";
import type { Span } from "../../jinja/ast.ts";
import { firstIndex } from "../../jinja/source.ts";

/** The nodes of a body in source order, without holes and the insides of brackets. */
export function blockNodes(file: YamlTemplate, body: Body): YamlNode[] {
  return file
    .sections(body)
    .flatMap(({ content }) => [...content.nodes.values()])
    .filter(({ kind, inFlow }) => kind !== "hole" && !inFlow)
    .sort((a, b) => a.start - b.start);
}

/** The last of some sorted nodes to start before an offset. */
export function nodeBefore(nodes: readonly YamlNode[], offset: number): YamlNode | undefined {
  return nodes[firstIndex(nodes, ({ start }) => start >= offset) - 1];
}

/** The scalar or the brackets of a node that hold an offset. */
export function valueAt({ scalars, flow }: YamlNode, offset: number): Span | undefined {
  return [...scalars, ...(flow ? [flow] : [])].find(({ start, end }) => start <= offset && offset < end);
}

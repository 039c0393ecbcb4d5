// A graph as Mermaid or DOT. Nodes are numbered, so the tree's text stands only in quoted labels.
import { groupBy } from "../base/maps.ts";
import type { Graph, GraphEdge, GraphNode } from "../model/references/graph.ts";
import { visible } from "./words.ts";

/** Graphviz rejects very long strings, and nobody reads them. */
const MOST_CHARACTERS = 200;

interface Syntax {
  node(id: string, node: GraphNode): string;
  group(id: string, name: string): readonly [open: string, close: string];
  edge(from: string, to: string, label: string, isInCycle: boolean): string;
}

function shortened(text: string): string {
  const characters = [...visible(text)];
  return characters.length > MOST_CHARACTERS
    ? `${characters.slice(0, MOST_CHARACTERS).join("")}…`
    : characters.join("");
}

const labelOf = ({ label, cycle }: GraphEdge): string =>
  [label, cycle !== undefined && "cycle"].filter(Boolean).join(", ");

function statements({ nodes, edges }: Graph, syntax: Syntax): string[] {
  const ids = new Map(nodes.map(({ key }, index) => [key, `n${index}`]));
  const idOf = ({ key }: GraphNode): string => ids.get(key) ?? "";
  const declared = [...groupBy(nodes, ({ group }) => group)].flatMap(([name, members], index) => {
    const lines = members.map((node) => syntax.node(idOf(node), node));
    if (name === undefined) return lines;
    const [open, close] = syntax.group(`cluster${index}`, name);
    return [open, ...lines.map((line) => `  ${line}`), close];
  });
  const drawn = edges.map((edge) =>
    syntax.edge(idOf(edge.from), idOf(edge.to), labelOf(edge), edge.cycle !== undefined),
  );
  return [...declared, ...drawn];
}

const indented = (lines: readonly string[]): string => lines.map((line) => `  ${line}\n`).join("");

export function renderMermaid(graph: Graph): string {
  // Even in quotes, Mermaid reads HTML, Markdown, `%%` and `fa:fa-x`. It has `#35;` for any character.
  const quoted = (text: string): string =>
    `"${shortened(text).replace(/[^\p{L}\p{N} ./:,-]|:(?! )/gu, (character) => `#${character.codePointAt(0)};`) || " "}"`;
  const lines = statements(graph, {
    node: (id, { label, path }) => `${id}[${quoted(label)}]${path === undefined ? ":::outside" : ""}`,
    group: (id, name) => [`subgraph ${id}[${quoted(name)}]`, "end"],
    edge: (from, to, label, isInCycle) =>
      `${from} ${isInCycle ? "==>" : "-->"}${label && `|"${label}"|`} ${to}`,
  });
  const inCycles = graph.edges.flatMap(({ cycle }, index) => (cycle === undefined ? [] : index));
  if (inCycles.length > 0) lines.push(`linkStyle ${inCycles.join(",")} stroke:red`);
  if (graph.nodes.some(({ path }) => path === undefined)) lines.push("classDef outside stroke-dasharray:4");
  return `flowchart LR\n${indented(lines)}`;
}

export function renderDot(graph: Graph): string {
  // In a label, Graphviz reads `\N` and `&lt;`.
  const quoted = (text: string): string =>
    `"${shortened(text).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")}"`;
  const lines = statements(graph, {
    node: (id, { label, path }) =>
      `${id} [label=${quoted(label)}${path === undefined ? ", style=dashed" : ""}];`,
    group: (id, name) => [`subgraph ${id} { label=${quoted(name)};`, "}"],
    edge: (from, to, label, isInCycle) =>
      `${from} -> ${to}${label && ` [label="${label}"${isInCycle ? ", color=red, penwidth=2" : ""}]`};`,
  });
  // Without `newrank`, Graphviz fails on a large graph with clusters.
  return `digraph salt {\n${indented(["rankdir=LR; newrank=true;", "node [shape=box];", ...lines])}}\n`;
}

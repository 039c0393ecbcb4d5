import {
  bodiesOf,
  eraseExactly,
  eraseNodes,
  formatOf,
  groupBy,
  importMayHaveEffect,
  isOnlyImported,
  namesBoundBy,
  printsYaml,
  type SaltDocument,
  type Splice,
  type TemplateNode,
  type TransformContext,
  type Unused,
  withoutNames,
} from "salt-codemod/internal";

/** Tags that go together, since the whitespace control of each reaches the next. */
interface Run {
  readonly nodes: TemplateNode[];
  readonly unused: Unused[];
  readonly risk: string | undefined;
}

export function removeVariables(unused: readonly Unused[], context: TransformContext): void {
  for (const [path, inFile] of groupBy(unused, (each) => each.path)) {
    const document = context.tree.tryDocument(path, (each) => each);
    if (document) removeFrom(document, inFile, context);
    else
      context.refuse(
        { path },
        "unproved",
        "the file cannot be parsed, so what is unused in it was left. Mend it",
      );
  }
}

function removeFrom(document: SaltDocument, unused: readonly Unused[], context: TransformContext): void {
  const { path, bindings, template } = document;
  const byNode = groupBy(
    unused,
    ({ name, start }) => bindings.of(name).find(({ nameStart }) => nameStart === start)?.node,
  );
  const runs: Run[] = [];
  const visit = (body: readonly TemplateNode[]): void => {
    for (const [index, node] of body.entries()) {
      const own = byNode.get(node) ?? [];
      const names = own.map(({ name }) => name);
      if (own.length === 0) bodiesOf(node).forEach(visit);
      else if (node.type === "Import" && namesBoundBy(node).some((name) => !names.includes(name))) {
        const operation = withoutNames(document, node, names);
        if (operation) context.change(describe(own), { path, start: node.start, operation });
      } else {
        const [last, risk] = [runs.at(-1), riskOf(own, node, context)];
        const before = body[index - 1];
        const gap = before?.type === "Text" && before.printed.start >= before.printed.end ? [before] : [];
        if (last && last.risk === risk && last.nodes.at(-1) === body[index - 1 - gap.length]) {
          last.nodes.push(...gap, node);
          last.unused.push(...own);
        } else runs.push({ nodes: [node], unused: [...own], risk });
      }
    }
  };
  visit(template.body);

  const earlier: Splice[] = [];
  for (const { nodes, unused: gone, risk } of runs) {
    const start = nodes[0]?.start ?? 0;
    const reader = readerOfOutput(document, start, context);
    const exact = reader === "text" ? eraseExactly(document, nodes, earlier) : undefined;
    const unsafe =
      risk ??
      (reader === "text" && !exact ? "the whitespace that the template prints would change" : undefined);
    if (!unsafe || context.isUnsafe) earlier.push(...(exact?.attempts[0]?.splices ?? []));
    const operation = exact ?? eraseNodes(document, nodes, reader === "yaml");
    context.change(describe(gone), { path, start, operation }, { unsafe });
  }
}

const describe = (unused: readonly Unused[]): string =>
  `remove the unused ${[...groupBy(unused, ({ kind }) => kind)].map(([kind, some]) => `${kind} ${some.map(({ name }) => name).join(", ")}`).join(" and ")}`;

function riskOf(
  [first]: readonly Unused[],
  node: TemplateNode,
  { tree }: TransformContext,
): string | undefined {
  if (first?.kind === "macro") return "another tree may import the macro";
  if (first && node.type === "Import" && importMayHaveEffect(tree, { path: first.path, start: node.start }))
    return "the imported file may do more than define names";
  return first?.doubt;
}

/** What becomes of the text that is printed at an offset. An import throws it away. */
function readerOfOutput(
  document: SaltDocument,
  offset: number,
  { tree, index }: TransformContext,
): "yaml" | "text" | "none" {
  const { path } = document;
  const body = document.bodyAt(offset);
  if (index.printsText(path)) return "text";
  if (!body.scope && isOnlyImported(tree, path)) return "none";
  return formatOf(tree, path)?.language === "yaml" && printsYaml(tree, document, body) ? "yaml" : "text";
}

import { type Place, prefilter, type SaltTree, walkExpression } from "salt-codemod/internal";

/** A place where Jinja reads a key as an attribute, as in `app.port`. That is code, so it does not change with the key. */
export function attributeNamed(tree: SaltTree, key: string): Place | undefined {
  if (!/^[A-Za-z_]\w*$/.test(key)) return undefined;
  for (const path of tree.search(
    prefilter.all(new RegExp(String.raw`\.\s*${key}\b`), /\{[{%]/),
    () => true,
  )) {
    let start: number | undefined;
    const roots = tree.tryDocument(path, ({ template }) =>
      template.tags.flatMap(({ expressions }) => expressions),
    );
    for (const root of roots ?? [])
      walkExpression(root, (node, parent) => {
        const isMethod = parent?.type === "Call" && parent.callee === node;
        if (node.type === "Attribute" && node.name === key && !isMethod) start ??= node.start;
      });
    if (start !== undefined && tree.index.isRendered(path)) return { path, start };
  }
  return undefined;
}

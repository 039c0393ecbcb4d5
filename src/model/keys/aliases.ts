import { methodCall } from "../../jinja/access.ts";
import type { CallArgument, Expression } from "../../jinja/ast.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import { filesLoadedAt } from "../render/render.ts";
import type { SaltTree } from "../tree/tree.ts";

const addsNoKeys = ({ value }: CallArgument): boolean =>
  value.type === "Literal" || (value.type === "Dict" && value.pairs.length === 0);

/** Whether an expression gives one fixed part of pillar or the grains in every render, so that its path can stand for it. */
export function isAlias(
  tree: SaltTree,
  path: string,
  expression: Expression,
  seen: readonly string[] = [],
): boolean {
  const node = ungrouped(expression);
  const follow = (inner: Expression | undefined): boolean =>
    inner !== undefined && isAlias(tree, path, inner, seen);
  if (node.type === "Attribute") return follow(node.object);
  if (node.type === "Item") return node.key.type === "Literal" && follow(node.object);
  if (node.type === "Filter")
    return /^(?:d|default|traverse)$/.test(node.name) && node.args.every(addsNoKeys) && follow(node.operand);
  if (node.type === "Call") {
    const method = methodCall(node);
    const isRead = /^(?:pillar|grains)\.(?:get|fetch)$/.test(saltFunctionOf(node) ?? "");
    return node.args.every(addsNoKeys) && (isRead || (method?.name === "get" && follow(method.object)));
  }
  return node.type === "Name" && isAliasName(tree, path, node.name, node.start, seen);
}

function isAliasName(
  tree: SaltTree,
  path: string,
  name: string,
  offset: number,
  seen: readonly string[],
): boolean {
  const { bindings } = tree.document(path);
  if (bindings.of(name).length === 0) return name === "pillar" || name === "grains";
  const {
    bindings: [only, other],
    isCertain,
  } = bindings.at(name, offset);
  const place = `${path}:${only?.start} ${name}`;
  if (
    !only ||
    other ||
    !isCertain ||
    only.isLoop ||
    seen.includes(place) ||
    bindings.mutationsOf(name).length > 0
  )
    return false;
  const { node, value } = only;
  if (node.type !== "Import")
    return node.type === "Set" && value !== undefined && isAlias(tree, path, value, [...seen, place]);
  const imported = node.bindings.find(({ local }) => local === name)?.imported;
  const files = tree.index.rendersOf(path).flatMap(({ trace }) => filesLoadedAt(trace.loads, path, node));
  return (
    imported !== undefined &&
    files.length > 0 &&
    [...new Set(files)].every((file) =>
      tree.tryDocument(file, ({ source }) =>
        isAliasName(tree, file, imported, source.length - 1, [...seen, place]),
      ),
    )
  );
}

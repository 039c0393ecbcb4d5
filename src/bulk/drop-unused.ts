// `--drop-unused`: removes the imports and `set`s that a change leaves unread.

import { once } from "../base/maps.ts";
import type { YamlTemplate } from "../document/template.ts";
import { eraseNodes } from "../edit/erase.ts";
import type { Span, TemplateNode } from "../jinja/ast.ts";
import { type Binding, namesBoundBy } from "../jinja/scopes.ts";
import { holds } from "../jinja/source.ts";
import { mayHaveEffect, mutationsIn } from "../model/readers/mutations.ts";
import { readerElsewhere } from "../model/readers/variable-readers.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { withoutNames } from "../refactor/unbind.ts";
import type { Preview, Proposal } from "./preview.ts";

const readsOf = (file: YamlTemplate, { name, node }: Binding): Span[] =>
  file.bindings
    .readsOf(name)
    .filter(
      ({ start }) =>
        file.bindings.at(name, start).bindings.some((each) => each.node === node) ||
        file.bodyAt(start).scope?.tag.name === "macro",
    );

/** `kept` are names that something else is about to read. */
export function dropUnused(
  tree: SaltTree,
  { before, after, moves }: Preview,
  isYaml: boolean,
  kept: readonly string[],
): Proposal[] {
  const mutating = once(() => new Set(mutationsIn(tree, before).map(({ node }) => node)));
  const candidates = before.bindings.names
    .flatMap((name) => (kept.includes(name) ? [] : before.bindings.of(name)))
    .filter(
      ({ node, start, visible }) =>
        visible.start >= node.end &&
        !moves.isReplaced(start) &&
        (node.type === "Import" ||
          node.type === "Set" ||
          (node.type === "Scope" && /^(?:set|load_)/.test(node.tag.name))),
    )
    .filter(
      (binding) =>
        readsOf(before, binding).length > 0 &&
        !mayHaveEffect(binding.node, before.bindings) &&
        !mutating().has(binding.node),
    );
  const unread = new Set<Binding>();
  const isGone = (node: TemplateNode): boolean =>
    namesBoundBy(node).every((name) => [...unread].some((each) => each.node === node && each.name === name));
  for (let size = -1; size !== unread.size; ) {
    size = unread.size;
    const gone = [...unread].map(({ node }) => node).filter(isGone);
    for (const binding of candidates.filter((each) => !unread.has(each))) {
      const now = after.bindings.of(binding.name).find(({ start }) => start === moves.forward(binding.start));
      const isRead =
        !now ||
        readsOf(after, now).some(({ start }) => {
          const old = moves.backward(start);
          return !gone.some((node) => holds(node, { start: old, end: old + 1 }));
        });
      if (!isRead && !readerElsewhere(tree, before, binding)) unread.add(binding);
    }
  }
  return [...new Set([...unread].map(({ node }) => node))].flatMap((node): Proposal[] => {
    const names = [...unread].flatMap((each) => (each.node === node ? each.name : []));
    const operation = isGone(node) ? eraseNodes(before, [node], isYaml) : withoutNames(before, node, names);
    const description = `remove the unused ${node.type === "Import" ? "import" : "variable"} ${names.join(", ")}`;
    return operation ? [{ description, edits: [{ path: before.path, start: node.start, operation }] }] : [];
  });
}

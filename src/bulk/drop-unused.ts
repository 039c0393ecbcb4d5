// `--drop-unused`: removes the imports and `set`s that a change leaves unread.

import { once } from "../base/maps.ts";
import type { YamlTemplate } from "../document/template.ts";
import { eraseNodes } from "../edit/erase.ts";
import type { Operation } from "../edit/operation.ts";
import type { Expression, Span, TemplateNode } from "../jinja/ast.ts";
import { MUTATORS } from "../jinja/mutators.ts";
import { type Binding, namesBoundBy } from "../jinja/scopes.ts";
import { holds } from "../jinja/source.ts";
import { walkExpression } from "../jinja/walk.ts";
import { mutationsIn } from "../model/mutations.ts";
import type { SaltTree } from "../model/tree.ts";
import { readerElsewhere } from "../model/variable-readers.ts";
import { saltFunctionOf } from "../salt/salt-function.ts";
import type { Preview, Proposal } from "./preview.ts";

/** The functions of Salt that only look something up. Any other may be called for what it does. */
const LOOKS_UP = /^(?:pillar|grains|config|mine|defaults)\.(?:get|items?|filter_by|option|keys|ls)$/;

function hasEffect(node: TemplateNode): boolean {
  let found = false;
  const check = (part: Expression): void => {
    if (part.type !== "Call") return;
    const called = saltFunctionOf(part);
    const isMethod = part.callee.type === "Attribute" && !MUTATORS.has(part.callee.name);
    found ||=
      called === undefined
        ? !isMethod && !(part.callee.type === "Name" && /^(?:range|dict|namespace)$/.test(part.callee.name))
        : !LOOKS_UP.test(called);
  };
  if (node.type === "Set") walkExpression(node.value, check);
  return found;
}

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
        readsOf(before, binding).length > 0 && !hasEffect(binding.node) && !mutating().has(binding.node),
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

/** Takes some names out of the list of a `from`. */
function withoutNames(
  file: YamlTemplate,
  node: TemplateNode,
  names: readonly string[],
): Operation | undefined {
  if (node.type !== "Import") return undefined;
  const [head, tail] = [
    file.source.slice(node.start, node.template.end),
    file.source.slice(node.template.end, node.end),
  ];
  const text = node.bindings
    .filter(({ local }) => names.includes(local))
    .reduce((rest, { imported, local }) => {
      const item = String.raw`${imported}(?:\s+as\s+${local})${imported === local ? "?" : ""}\b(?!\s+as\b)`;
      return rest.replace(new RegExp(String.raw`(?<=(?:\bimport|,)\s*)\b${item}\s*,\s*|\s*,\s*${item}`), "");
    }, tail);
  const splices = [{ start: node.start, end: node.end, text: head + text }];
  return { kind: "placement", attempts: [{ proof: "tags", splices, effects: [] }] };
}

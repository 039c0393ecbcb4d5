import {
  closure,
  covers,
  type DataNode,
  describePlace,
  type Edit,
  edit,
  editAt,
  nestInPlace,
  otherKeyOf,
  type Render,
  type TransformContext,
} from "salt-codemod/internal";

export const BY_HAND = "Spell the list out, or turn it into a mapping of named lists by hand";

const PRINTS_INDENTED = /\{[{%].*\b(?:indent|include)\b/;
/** Comments and statements. */
const SILENT = /\{#[\s\S]*?#\}|\{%[\s\S]*?%\}|#.*/g;

/** Puts a list under a group's name, which is YAML source. */
export type List = (group: string) => Edit;

/** Whether an entry's value is a list, a mapping of lists or empty. Anything else is refused. */
export function hasShape(entry: DataNode, name: string, { refuse }: TransformContext): boolean {
  const [items, printed] = [entry.items.filter(isWritten), entry.children.filter((node) => !isWritten(node))];
  const rows = [...items, ...entry.entries.filter(isWritten)].map(({ context }) => context);
  const isOpaque =
    (items.length > 0 && entry.entries.length > 0) ||
    entry.written.some(({ source }) => items.length > 0 || !/^(?:|~|null|Null|NULL)$/.test(source)) ||
    entry.alias !== undefined ||
    (printed.length > 0 && rows.length === 0) ||
    // Only beside a row is it sure that Jinja prints rows, and not a whole list in brackets.
    printed.some((node) => items.length > 0 && !covers(rows, node.context));
  const isOtherMapping = entry.entries.some(
    (group) =>
      group.entries.length > 0 ||
      group.written.some(({ source, style }) => style !== "data" && /^[^{]/.test(source)),
  );
  if (isOpaque)
    refuse(entry, "not-a-list", `${name} is not spelt out as a list here in every Jinja branch. ${BY_HAND}`);
  else if (isOtherMapping)
    refuse(entry, "not-a-list", `${name} is a mapping here, but not one of lists. Check --key`);
  return !isOpaque && !isOtherMapping;
}

const isWritten = ({ kind, written }: DataNode): boolean =>
  kind !== "hole" && !written.some(({ style }) => style === "data");

/** The edit for a written list, given each time that it is printed under the key. What cannot be nested is refused. */
export function listOf(
  [entry, ...copies]: readonly [DataNode, ...DataNode[]],
  render: Render,
  key: readonly string[],
  { tree, refuse }: TransformContext,
): List | undefined {
  const name = key.join(":");
  const node = tree.document(entry.path).sectionAt(entry.start)?.content.entryAt(entry.start);
  const other = otherKeyOf(entry, key, tree);
  if (other) {
    const message = `this list is also ${other.key}, through ${describePlace(tree, other.at)}, which would change too. Give each key a list of its own`;
    return void refuse(entry, "shared-list", message);
  }
  if (!node) return void refuse(entry, "hidden-value", `Jinja prints ${name} here. ${BY_HAND}`);

  const isFixed = (row: DataNode): boolean =>
    row.path !== node.path ||
    row.start < node.start ||
    row.start >= node.end ||
    !isWritten(row) ||
    row.written.some(
      ({ source, parts = [] }) =>
        PRINTS_INDENTED.test(source) || parts.some(({ value }) => value.some(({ kind }) => kind === "yaml")),
    );
  const follows = ({ kind, path, start }: DataNode): boolean =>
    kind === "hole" &&
    path === node.path &&
    start >= node.end &&
    node.file.source.slice(node.end, start).replace(SILENT, "").trim() === "";
  const rows = [entry, ...copies].flatMap(({ nested }) => nested);
  // Jinja decides the column of these lines, so indenting the text would not move them.
  const fixed =
    [...closure(rows, ({ nested }) => nested)].find(isFixed) ??
    [...closure(render.roots, ({ nested }) => nested)].find(follows);
  if (!fixed || node.flow) return (group) => edit.nest(node, group);
  const step = Math.min(...rows.map(({ column, parent }) => column - (parent?.column ?? column)));
  if (step > 0) return (group) => editAt(node, () => nestInPlace(node, group, step));
  const message = `Jinja may print rows of ${name} at ${describePlace(tree, fixed)}, and the rows leave no room for a group's name above them. Indent the rows under their key`;
  return void refuse(entry, "printed-rows", message);
}

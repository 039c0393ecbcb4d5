import {
  clashesWith,
  type Edit,
  editAt,
  isSaltsArgument,
  isSaltsName,
  mentionsOf,
  type NameOccurrence,
  type Refactoring,
  replaceName,
  replaceText,
  type SaltTree,
  scalarAt,
  type VariableSymbol,
} from "salt-codemod/internal";

export interface Rename {
  readonly from: string;
  readonly to: string;
  readonly tree: SaltTree;
  readonly draft: Refactoring;
  readonly symbols: readonly VariableSymbol[];
}

/** Refuses a variable whose name is not the tree's to choose. Tells whether there is none. */
export function checkOwnership({ from, draft, symbols }: Rename): boolean {
  const obstacles = symbols.flatMap(({ foreign, definitions, occurrences }) => {
    const [first] = definitions.length > 0 ? definitions : occurrences;
    if (foreign || !first || definitions.some((word) => !isData(word))) return foreign ?? [];
    const reason = isData(first)
      ? `\`${from}\` is a key of the data that this prints`
      : `nothing in the tree defines the \`${from}\` that is read here`;
    return { ...first, reason };
  });
  for (const at of obstacles)
    draft.refuse(
      at,
      "foreign-name",
      `${at.reason}, so it cannot be renamed here. Rename it where it comes from, or \`set\` a new variable to it`,
    );
  return obstacles.length === 0;
}

export function checkNewName({ to, tree, draft, symbols }: Rename): void {
  const words = symbols.flatMap(({ occurrences }) => occurrences);
  const refuse = (at: NameOccurrence | undefined, code: string, reason: string): void =>
    at && draft.refuse(at, code, `${reason}. Choose another name`);
  if (isSaltsName(tree, to)) {
    refuse(
      symbols[0]?.definitions[0],
      "name-taken",
      `Salt or Jinja gives templates a \`${to}\`, which this would hide`,
    );
    return;
  }
  if (to.startsWith("_"))
    refuse(
      words.find(({ kind, via }) => kind === "imported" || via === "attribute"),
      "private-name",
      "it is imported here, and Jinja exports no name that starts with `_`",
    );
  if (isSaltsArgument(to))
    refuse(
      words.find(({ via }) => via === "argument"),
      "name-taken",
      `Salt would read \`${to}\` here as an argument of its own`,
    );
  for (const at of clashesWith(tree, symbols, to))
    draft.refuse(at, "name-taken", `${at.reason}. Choose another name`);
}

const isData = (word: NameOccurrence): boolean => word.kind === "key" && word.syntax === "data";

function editOf(word: NameOccurrence, { from, to, tree }: Rename): Edit | undefined {
  const { path, start } = word;
  if (word.kind !== "key" || word.syntax === "jinja")
    return { path, start, operation: replaceName(word, to) };
  const site = tree.tryDocument(path, (document) => scalarAt(document, start));
  // Every state that an alias brings the key to has been followed.
  return site && editAt(site.node, () => replaceText(site.scalar, from, to), undefined, []);
}

export function renameAll(rename: Rename): void {
  const { from, draft, symbols } = rename;
  for (const { occurrences, definitions, doubts } of symbols) {
    for (const word of new Set([...definitions, ...occurrences].filter((each) => !isData(each)))) {
      const made = editOf(word, rename);
      if (made) draft.add(made);
      else draft.refuse(word, "unproved", "this key cannot be rewritten. Change it by hand");
    }
    for (const at of doubts)
      draft.doubt(at, "possible-reference", `\`${from}\` cannot be followed: ${at.reason}. Check it`);
  }
}

/** Points out comments and documentation that show the variable as code. */
export function noteMentions({ from, tree, draft, symbols }: Rename): void {
  const files = new Set(symbols.flatMap(({ occurrences }) => occurrences.map(({ path }) => path)));
  const isShared =
    files.size > 1 || symbols.some(({ definitions }) => definitions.some(({ via }) => via === "macro"));
  for (const mention of mentionsOf(tree, [from])) {
    const { path, before, after, within } = mention;
    const isCode = /\{[{%](?!.*[%}]\})/.test(before) || after.startsWith("(");
    const isUnread = within === "prose" || (within === "text" && !tree.index.isRendered(path));
    if (
      isUnread &&
      isCode &&
      (files.has(path) || (isShared && (after.startsWith("(") || /\bimport\b/.test(before))))
    )
      draft.note(mention, from);
  }
}

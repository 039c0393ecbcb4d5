import {
  locator,
  type NameOccurrence,
  type SaltTree,
  type TransformContext,
  UsageError,
  type VariableSymbol,
  variablesNamed,
} from "salt-codemod/internal";

interface Position {
  readonly path: string;
  readonly line: number;
  readonly column: number | undefined;
}

export function parsePosition(text: string): Position {
  const [, path, line, column] = /^(.+?):([1-9]\d*)(?::([1-9]\d*))?$/.exec(text) ?? [];
  if (path === undefined)
    throw new UsageError(`--at takes PATH:LINE or PATH:LINE:COLUMN, such as salt/map.jinja:3, not ${text}`);
  return { path, line: Number(line), column: column === undefined ? undefined : Number(column) };
}

function isAt(tree: SaltTree, { path, line, column }: Position): (word: NameOccurrence) => boolean {
  const real = tree.find(path);
  if (real === undefined) throw new UsageError(`--at names ${path}, which is not a file of the tree`);
  const locate = locator(tree.read(real));
  return (word) => {
    const at = word.path === real ? locate(word.start) : undefined;
    return (
      at?.line === line &&
      (column === undefined || (at.column <= column && column <= at.column + word.end - word.start))
    );
  };
}

/** The variables of a name that are defined at `at`, or else in the paths. Failing that, those that are used there. */
export function chooseVariables(
  { tree, isTarget }: TransformContext<unknown>,
  name: string,
  at: string | undefined,
): VariableSymbol[] {
  const isThere =
    at === undefined ? ({ path }: NameOccurrence) => isTarget(path) : isAt(tree, parsePosition(at));
  const symbols = variablesNamed(tree, name);
  const defined = symbols.filter(({ definitions }) => definitions.some(isThere));
  if (defined.length > 0) return defined;
  const used = symbols.filter(({ occurrences }) => occurrences.some(isThere));
  const inTree = used.filter(({ definitions }) => definitions.length > 0);
  return inTree.length > 0 ? inTree : used;
}

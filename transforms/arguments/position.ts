// `--after`, `--before` and `--if`: where a new argument or item goes, and in which branches.
import {
  conditionProblem,
  covers,
  type Edit,
  refusal,
  type StateCall,
  UsageError,
  type YamlNode,
} from "salt-codemod/internal";

export const positionOptions = {
  after: {
    type: "string",
    placeholder: "NAME",
    description:
      "Put what is new after this argument or item, if there is one, and outside any Jinja block around it",
  },
  before: { type: "string", placeholder: "NAME", description: "Put it before this one" },
} as const;

export interface Position {
  readonly after: string | undefined;
  readonly before: string | undefined;
}

export function checkPosition({ after, before }: Position): void {
  if (after !== undefined && before !== undefined) throw new UsageError("give --after or --before, not both");
}

/** An item goes by its text, its key, or both as in `pkg: nginx`. */
function isNamed({ scalar, entries }: YamlNode, name: string): boolean {
  return (
    scalar?.text === name ||
    entries.some(({ key, scalar }) => [key?.text, `${key?.text}: ${scalar?.text}`].includes(name))
  );
}

/** Moves an insertion next to the named one of `items`. Any other edit stays as it is. */
export function positioned(made: Edit, items: readonly YamlNode[], { after, before }: Position): Edit {
  const { operation } = made;
  const name = after ?? before;
  if (operation.kind !== "insert" || name === undefined) return made;
  const named = items.filter(
    (item) =>
      item.path === made.path &&
      item.parents.some(({ id }) => id === operation.parent) &&
      isNamed(item, name),
  );
  const sibling = after === undefined ? named[0] : named.at(-1);
  return sibling
    ? {
        ...made,
        operation: { ...operation, next: { side: after === undefined ? "before" : "after", to: sibling.id } },
      }
    : made;
}

export const argumentItems = (call: StateCall): YamlNode[] => call.args().map(({ item }) => item);

export function checkCondition(condition: string): void {
  const problem = conditionProblem(condition);
  if (problem)
    throw new UsageError(`--if takes a Jinja expression, such as "grains.os == 'Debian'": ${problem}`);
}

/** Puts an insertion into a call under an `if`. */
export function conditional(made: Edit, call: StateCall, condition: string): Edit {
  const { operation } = made;
  const { source, templating } = call.document;
  if (operation.kind === "refusal") return made;
  const written = call.node.items.filter(({ inFlow }) => !inFlow);
  if (operation.kind !== "insert" || !covers(written, call.name.context))
    return {
      ...made,
      operation: refusal(
        "could-be-empty",
        "an `if` needs another argument beside it, in block style, that every branch has. Add one, such as `- name:`",
      ),
    };
  const open = templating && !templating.trimBlocks && source.includes("{%-") ? "{%-" : "{%";
  return {
    ...made,
    operation: {
      ...operation,
      yaml: `${open} if ${condition.trim()} %}\n${operation.yaml}\n${open} endif %}`,
    },
  };
}

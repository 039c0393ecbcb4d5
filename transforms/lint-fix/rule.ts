import {
  defineTransform,
  isTakenAsWritten,
  linesAt,
  mayPrintArguments,
  type OptionValues,
  type Place,
  type SaltDocument,
  type SaltTree,
  type StateCall,
  type Transform,
  type TransformContext,
} from "salt-codemod/internal";
import { isConfigured } from "./config.ts";

export const choiceOptions = {
  only: { type: "list", placeholder: "ID", description: "Fix only this salt-lint rule, such as 206" },
  skip: { type: "list", placeholder: "ID", description: "Leave this salt-lint rule out" },
} as const;

type Choice = OptionValues<typeof choiceOptions>;

interface LintContext extends TransformContext<Choice> {
  /** Whether `--skip`, `.salt-lint` or a comment keeps a rule from the lines that a place is on. */
  isExempt(id: string, at: Lines): boolean;
  /** Whether a rule is asked for, and a place is not exempt from it. */
  applies(id: string, at: Lines): boolean;
}

type Lines = Place & { readonly end?: number };

export interface LintRule extends Transform {
  /** The numbers that salt-lint knows it by. */
  readonly ids: readonly string[];
}

interface Definition extends Pick<Transform, "name" | "summary" | "description"> {
  readonly ids: readonly string[];
  /** The paths that salt-lint checks it in. */
  readonly reads: RegExp | typeof ARGUMENTS;
  /** It changes only how a file looks, which is no reason to change one that states copy as it is. */
  readonly isLayout?: boolean;
  readonly prefilter?: RegExp;
  file(document: SaltDocument, context: LintContext): void;
}

export const SLS = /\.sls$/;
/** Every file that prints arguments of states. A macro may be in one that salt-lint does not check. */
export const ARGUMENTS = "arguments";
export const SLS_OR_JINJA = /\.(?:sls|jinja2?|j2)$/;

export function idsIn(values: readonly string[]): string[] {
  return values.flatMap((value) => value.split(",")).map((id) => id.trim());
}

export function isChosen(id: string, { only, skip }: Choice): boolean {
  return !idsIn(skip).includes(id) && (only.length === 0 || idsIn(only).includes(id));
}

export function defineLintRule({ ids, reads, isLayout, file, ...rest }: Definition): LintRule {
  const transform = defineTransform({
    ...rest,
    summary: `${ids.length > 3 ? `${ids[0]} to ${ids.at(-1)}` : ids.join(", ")}: ${rest.summary}`,
    options: choiceOptions,
    files: (path: string, tree: SaltTree) =>
      (reads === ARGUMENTS ? mayPrintArguments(path, tree) : reads.test(path)) &&
      ids.some((id) => isConfigured(id, path, tree)) &&
      !((isLayout || !SLS.test(path)) && isTakenAsWritten(tree, path)),
    file(document, context) {
      const { options, tree } = context;
      const isExempt: LintContext["isExempt"] = (id, at) =>
        idsIn(options.skip).includes(id) ||
        !isConfigured(id, document.path, tree) ||
        isSilenced(id, linesAt(document, at));
      file(document, {
        ...context,
        isExempt,
        applies: (id, at) => isChosen(id, options) && !isExempt(id, at),
      });
    },
  });
  return { ...transform, ids };
}

/** The calls in the states whose source matches, if the file holds states. */
export function callsIn(document: SaltDocument, tree: SaltTree, mention: RegExp): StateCall[] {
  return tree.holdsStates(document.path) ? document.callsMentioning(mention) : [];
}

/** salt-lint passes over a line that starts with `#`, and one with the rule's number after `# noqa`. */
function isSilenced(id: string, lines: readonly string[]): boolean {
  return (
    /^\s*#/.test(lines[0] ?? "") || lines.some((line) => line.split("# noqa")[1]?.split(/\s+/).includes(id))
  );
}

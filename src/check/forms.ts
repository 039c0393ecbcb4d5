import { armsTo } from "../document/context.ts";
import { covers } from "../document/logic.ts";
import type { Render } from "../model/render/render.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { NameValue } from "../model/values/name-value.ts";
import type { DataNode } from "../model/values/node.ts";
import { plainScalarType } from "../salt/scalars.ts";

export type Form = "a list" | "a mapping" | "a scalar" | "empty";

const COMMENTS_AND_STATEMENTS =
  /(?:\s+|#.*|\{#[\s\S]*?#\}|\{%(?![-+]?\s*(?:include|call|filter|print|block)\b)[\s\S]*?%\})*/y;
const PRINTS_A_LINE = /\{%|\{\{(?![^}\n]*\}\}(?!-?\s)[^\n]*:(?:\s|$))/y;

/** Its text, where Jinja has no say in it. */
export const literalOf = ({ source, known, style }: NameValue): string | undefined =>
  style === "data" || /\{[{%]/.test(source) ? undefined : known;

/** Whether the tag that starts a key may print spaces, a dash or a `#`, as in `{{ pad }}- name`. */
export const mayPrintMargin = (key: NameValue | undefined): boolean =>
  key?.source.startsWith("{{") === true &&
  (/^\{\{.*?\}\}-?\s/.test(key.source) || key.texts.some(({ text }) => /^[\s#]/.test(text)));

/** Whether Jinja cannot put it under another key. */
export const hasOneParent = ({ summary }: DataNode): boolean => (summary?.parents.length ?? 0) < 2;

/** What the values of one render load as. */
export class Forms {
  readonly #tree: SaltTree;
  readonly #isPartial: boolean;

  constructor(tree: SaltTree, { trace }: Render) {
    this.#tree = tree;
    this.#isPartial = trace.blindSpots.length > 0;
  }

  /** Absent where Jinja may print anything there, or where branches differ. */
  of(node: DataNode): Form | undefined {
    const { written, nested, summary } = node;
    if (!summary || summary.tag || node.danglingAlias) return undefined;
    if (node.alias) return node.alias.alias ? undefined : this.of(node.alias);
    if (
      nested.some(({ kind, key }) => kind === "hole" || mayPrintMargin(key)) ||
      written.some((at) => literalOf(at) === undefined)
    )
      return undefined;
    const isNull = ({ style, source }: NameValue): boolean =>
      style === "plain" && plainScalarType(source) === "null";
    const forms = new Set<Form>(written.map((at) => (isNull(at) ? "empty" : "a scalar")));
    for (const { kind } of nested.filter(({ isDead }) => !isDead))
      forms.add(kind === "item" ? "a list" : "a mapping");
    if (summary.opener) forms.add(summary.opener === "[" ? "a list" : "a mapping");
    if (forms.size === 0) return this.#mayGoOn(node) ? undefined : "empty";
    const [only, other] = forms;
    return other || (nested.length > 0 && !nested.some(hasOneParent)) ? undefined : only;
  }

  /** The test of the one `if` that all of a node's value is under, so that it is empty where that fails. */
  emptyUnless(node: DataNode): string | undefined {
    const { nested, written, context, summary } = node;
    if (written.length > 0 || summary?.opener || context.fork || nested.length === 0) return undefined;
    if (
      nested.some(
        (child) => child.isDead || child.kind === "hole" || child.path !== node.path || !hasOneParent(child),
      )
    )
      return undefined;
    const [arm, other] = new Set(nested.map((child) => armsTo(child.context)[0]));
    const { arms = [], type } = arm?.fork.branch ?? {};
    if (other || type !== "If" || arms.length > 2 || arms[1]?.tag || covers(nested, context))
      return undefined;
    const test = arms[0]?.test;
    if (!test || test.start < node.start || test.end > node.end || this.#mayGoOn(node)) return undefined;
    return this.#tree.read(node.path).slice(test.start, test.end);
  }

  /** Whether lines that cannot be seen may come next, as from a macro outside the tree. */
  #mayGoOn({ path, end, continuedAt, printedBy, parent }: DataNode): boolean {
    if (this.#isPartial || continuedAt.length > 0) return true;
    const source = this.#tree.read(path);
    COMMENTS_AND_STATEMENTS.lastIndex = end;
    COMMENTS_AND_STATEMENTS.test(source);
    PRINTS_A_LINE.lastIndex = COMMENTS_AND_STATEMENTS.lastIndex;
    return PRINTS_A_LINE.test(source) || printedBy.length > 0 || (parent?.printedBy.length ?? 0) > 0;
  }
}

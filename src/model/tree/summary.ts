import type { Body } from "../../document/context.ts";
import type { Scalar, YamlNode } from "../../document/node.ts";
import type { ScalarStyle } from "../../document/syntax.ts";
import type { YamlTemplate } from "../../document/template.ts";
import type { Expression, Span, Template } from "../../jinja/ast.ts";
import { joinsPath, piecesOf } from "../../jinja/pieces.ts";
import { namesBoundBy } from "../../jinja/scopes.ts";
import { walkExpression, walkNodes } from "../../jinja/walk.ts";
import { GAP } from "../../salt/globs.ts";
import { isUrlScheme } from "../../salt/paths.ts";
import type { Literal } from "../values/text.ts";

/** A piece of a scalar: literal text at an offset of its `literal`, or the tag that prints there. */
export type Part = { readonly text: string; readonly offset: number } | Span;

export interface ScalarSummary extends Span {
  /** Without quotes, and with any Jinja as it is written. */
  readonly source: string;
  readonly style: ScalarStyle;
  /** Absent where `if` or `for` tags give it several spellings, so that no one text can be edited. */
  readonly literal: Literal | undefined;
  readonly spellings: readonly (readonly Part[])[];
}

export interface NodeSummary extends Span {
  readonly kind: "entry" | "item";
  readonly column: number;
  readonly anchor: string | undefined;
  readonly tag: string | undefined;
  /** The bracket that opens its value, in a branch where that is a flow collection. */
  readonly opener: string | undefined;
  /** Several where Jinja picks the line above it. */
  readonly parents: readonly NodeSummary[];
  readonly key: ScalarSummary | undefined;
}

/** A node, or a value of one, at the offset where it starts to be printed. */
export interface Printable {
  readonly start: number;
  readonly node: NodeSummary;
  readonly value: ScalarSummary | undefined;
}

/** The YAML of one body: the template itself, a macro or a block. */
export interface YamlOutline {
  readonly printables: readonly Printable[];
  /** The starts of the tags that print into a scalar. */
  readonly inScalars: ReadonlySet<number>;
  /** For each tag on a line of its own that several nodes share, those nodes. */
  readonly sharedHoles: ReadonlyMap<number, readonly NodeSummary[]>;
  /** The text that no choice of branches shows as valid YAML. */
  readonly blindSpots: readonly Span[];
}

/** What the model keeps of a file. It is plain data, and depends only on the file's text and its Jinja settings. */
export interface FileSummary {
  readonly path: string;
  readonly template: Template;
  /** By the start of each body. Filled in when the body is first printed as YAML. */
  readonly outlines: Map<number, YamlOutline>;
  /** The names that nothing but `import` and `from` bind. */
  readonly importedOnly: readonly string[];
  /** The strings that hold a `salt://` URL or a key of a state's return, each with all that is joined to it, and the joins that may make a URL. */
  readonly referenceStrings: ReadonlySet<Expression>;
}

const REFERENCE = /salt:\/\/|_\|-/;
const HAS_SCHEME = /["']salt:\/{0,2}["']/;

export function summarize({ path, template, source }: YamlTemplate): FileSummary {
  const strings = REFERENCE.test(source) ? stringsIn(template, (text) => REFERENCE.test(text)) : [];
  const built = HAS_SCHEME.test(source) ? builtUrlsIn(template) : [];
  return {
    path,
    template,
    outlines: new Map(),
    importedOnly: importedOnlyIn(template),
    referenceStrings: new Set([...strings, ...built]),
  };
}

function importedOnlyIn({ body }: Template): string[] {
  const [imported, set] = [new Set<string>(), new Set<string>()];
  walkNodes(body, (node) => {
    const isImport = node.type === "Import" && !node.tag.name.startsWith("import_");
    for (const name of namesBoundBy(node)) (isImport ? imported : set).add(name);
    return node.type === "If";
  });
  return [...imported].filter((name) => !set.has(name));
}

/** The Jinja strings that `accept` takes, each with all that is concatenated or formatted into it. */
export const stringsIn = (template: Template, accept: (text: string) => boolean): Expression[] =>
  wholesIn(
    template,
    (part) => part.type === "Literal" && typeof part.value === "string" && accept(part.value),
  );

/** The expressions that may make a URL of which no string has more than the start. A join's parts may be set elsewhere. */
const builtUrlsIn = (template: Template): Expression[] => [
  ...stringsIn(template, isUrlScheme).filter(({ type }) => type !== "Literal"),
  ...wholesIn(template, joinsPath),
];

function wholesIn({ tags }: Template, accept: (part: Expression) => boolean): Expression[] {
  const found = new Set<Expression>();
  for (const root of tags.flatMap((tag) => tag.expressions)) {
    const wholes = new Map<Expression, Expression>();
    walkExpression(root, (part) => {
      const whole = wholes.get(part) ?? part;
      if (accept(part)) found.add(whole);
      for (const piece of piecesOf(part)) wholes.set(piece, whole);
    });
  }
  return [...found];
}

export function outlineBody(file: YamlTemplate, body: Body): YamlOutline {
  const printables: Printable[] = [];
  const inScalars = new Set<number>();
  const sharedHoles = new Map<number, NodeSummary[]>();
  const summaries = new Map<YamlNode, NodeSummary & { parents: NodeSummary[] }>();
  const scalarOf = (scalar: Scalar): ScalarSummary => {
    const summary = summarizeScalar(scalar);
    for (const parts of summary.spellings)
      for (const part of parts) if ("start" in part) inScalars.add(part.start);
    return summary;
  };
  const visit = (node: YamlNode, parent: NodeSummary | undefined): void => {
    const { kind, start, end } = node;
    // No later line can go on with a node that is inside brackets.
    const column =
      parent &&
      (parent.column === Infinity ||
        node.parents.some(({ flow }) => flow && flow.start <= start && start < flow.end))
        ? Infinity
        : node.column;
    if (kind === "hole") {
      if (parent && node.parents.length > 1)
        sharedHoles.set(start, [...(sharedHoles.get(start) ?? []), parent]);
      return;
    }
    const known = summaries.get(node);
    if (known) return void (parent && known.parents.push(parent));
    const { anchor, tag } = node.occurrences[0].syntax;
    const summary = {
      kind,
      start,
      end,
      column,
      anchor,
      tag,
      opener: node.occurrences.find(({ syntax }) => syntax.flow)?.syntax.flow?.opener,
      parents: parent ? [parent] : [],
      key: node.key && scalarOf(node.key),
    };
    summaries.set(node, summary);
    printables.push({ start, node: summary, value: undefined });
    for (const scalar of node.scalars)
      printables.push({ start: scalar.start, node: summary, value: scalarOf(scalar) });
    for (const child of node.children) visit(child, summary);
  };
  for (const root of file.roots(body)) visit(root, undefined);
  const blindSpots = file.unseen(body).map(({ start, end }) => ({ start, end }));
  return { printables: printables.sort((a, b) => a.start - b.start), inScalars, sharedHoles, blindSpots };
}

export function summarizeScalar(scalar: Scalar): ScalarSummary {
  const { path, start, end, style } = scalar;
  const whole = scalar.literal;
  if (whole !== undefined) {
    const literal = { path, start, end, syntax: "yaml", text: whole } as const;
    return { start, end, source: whole, style, literal, spellings: [[{ text: whole, offset: 0 }]] };
  }
  let text = "";
  const spellings = scalar.spellings.map((parts) => {
    text = "";
    return parts.map((part): Part => {
      const offset = text.length;
      text += typeof part === "string" ? part : GAP;
      return typeof part === "string" ? { text: part, offset } : { start: part.start, end: part.end };
    });
  });
  const literal = spellings.length === 1 ? ({ path, start, end, syntax: "yaml", text } as const) : undefined;
  return { start, end, source: scalar.text, style, literal, spellings };
}

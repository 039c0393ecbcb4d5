import { closure, groupBy } from "../base/maps.ts";
import type { Expression, Span } from "../jinja/ast.ts";
import { jinjaString } from "../jinja/quote.ts";
import type { Binding } from "../jinja/scopes.ts";
import { namesAt } from "../model/readers/mutations.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { NamePart, NameValue } from "../model/values/name-value.ts";
import { type Site, sourceFileOf } from "../model/values/text.ts";
import { onlyText, type Shape } from "../model/values/value.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit } from "../salt/edit.ts";
import { GAP } from "../salt/globs.ts";
import { JinjaCode } from "../salt/jinja-code.ts";
import type { TransformContext } from "../transform/transform.ts";
import type { ReferenceRewrite } from "./rewrite.ts";
import { overwritten, scalarAt, stringLike, survivesPrinting } from "./spelling.ts";

/** One whole text of a place, and what it is to become. */
interface Wanted {
  readonly at: NameValue;
  readonly text: string;
  readonly wanted: string;
}

/**
 * Writes the start of a reference as literal text, where no literal of it can be edited: `{{ tplroot }}/{{ x }}`
 * becomes `web/{{ x }}`. `copies` are all that renders make of one place.
 */
export function writeOut(
  tree: SaltTree,
  copies: readonly ReferenceRewrite[],
  isRewritten: (span: Span) => boolean,
): { edit: Edit; site: Site; dropsParameter: boolean } | undefined {
  const wholes = [...groupBy(copies, ({ whole }) => whole).values()].map(wantedOf);
  const { at } = copies[0] as ReferenceRewrite;
  const { parts } = at;
  if (!parts || at.style === "block" || at.style === "data") return undefined;
  // A `block` is there for other templates to fill.
  if (/\{%[-+]?\s*block\b/.test(at.source)) return undefined;
  const document = tree.document(at.path);
  const isLiteral = ({ code }: NamePart): boolean =>
    !code || (at.style === "jinja" && /^["']/.test(document.textOf(code)));
  const isEmptied = ({ value }: NamePart): boolean =>
    onlyText(value) === "" && copies.every(({ hasEmptiedTag }) => hasEmptiedTag);
  // Pillar differs from minion to minion, and from what the tree shows of it.
  const isFromPillar = (shape: Shape): boolean =>
    shape.kind === "pillar" ||
    (shape.kind === "text" &&
      shape.pieces.some(
        (piece) => tree.pillarRootOf(sourceFileOf(piece) ?? at.path) !== tree.pillarRootOf(at.path),
      ));
  for (let kept = 1; kept <= parts.length; kept++) {
    if (wholes.some((whole) => whole.at.parts?.[kept - 1]?.value.some(isFromPillar))) return undefined;
    const next = parts[kept];
    if (next && (isLiteral(next) || isEmptied(next))) continue;
    const heads = new Set(wholes.map((each) => headFor(each, kept)));
    const [head] = heads;
    if (head === undefined || heads.size > 1) continue;
    const rest = parts.slice(kept);
    const site = at.style === "jinja" ? undefined : scalarAt(document, at.start);
    const isPrintable = !site || survivesPrinting(site.node, site.scalar, head);
    const definition =
      rest.length === 0 && isPrintable ? definitionOf(document, parts, isRewritten) : undefined;
    const made = definition
      ? edit.replaceExpression(document, definition, stringLike(document.source, definition, head))
      : written(document, at, head, rest);
    return (
      made && {
        edit: made,
        site: definition ? { path: at.path, ...definition } : at,
        dropsParameter: readsParameter(document, parts.slice(0, kept)),
      }
    );
  }
  return undefined;
}

/** For a name that is written out in the place of a loop's variable or a macro's parameter. */
export function warnOfWrittenOut({ warn }: Pick<TransformContext, "warn">, at: NameValue): void {
  const message = `\`${at.source}\` is written out, and so no longer follows its loop or macro. Another item or call would get this same name`;
  warn(at, "written-out", message);
}

/** Whether some parts read a loop's variable or a macro's parameter, directly or through a `set`. */
function readsParameter(document: SaltDocument, parts: readonly NamePart[]): boolean {
  const bindingsIn = (expressions: readonly Expression[]): Binding[] =>
    namesAt(expressions).flatMap(({ name, start }) => document.bindings.at(name, start).bindings);
  const own = bindingsIn(
    parts.flatMap(({ code }) => (code ? JinjaCode.of(document).expressionsIn(code) : [])),
  );
  return [...closure(own, ({ value }) => bindingsIn(value ? [value] : []))].some(
    ({ node, scope }) => node.type === "For" || (scope.node === node && scope.tag !== "with"),
  );
}

function wantedOf(names: readonly ReferenceRewrite[]): Wanted {
  const { at, whole } = names[0] as ReferenceRewrite;
  const distinct = [...new Map(names.map((each) => [each.offset, each])).values()].sort(
    (a, b) => b.offset - a.offset,
  );
  const wanted = distinct.reduce(
    (text, { offset, name, newValue }) =>
      text.slice(0, offset) + newValue + text.slice(offset + name.text.length),
    whole.text,
  );
  return { at, text: whole.text, wanted };
}

/** The text that must stand for the first `count` parts. */
function headFor({ at, text, wanted }: Wanted, count: number): string | undefined {
  const parts = at.parts ?? [];
  const heads = parts.slice(0, count).map(({ value }) => onlyText(value));
  const tail =
    count === parts.length ? "" : heads.includes(undefined) ? undefined : text.slice(heads.join("").length);
  if (tail === undefined || !wanted.endsWith(tail)) return undefined;
  const head = wanted.slice(0, wanted.length - tail.length);
  const isLoneGap = count === parts.length && text.includes(GAP);
  return head.includes(GAP) || isLoneGap ? undefined : head;
}

/** The value of the one `set` that a lone variable has, if all its uses are being rewritten. */
function definitionOf(
  document: SaltDocument,
  [only, other]: readonly NamePart[],
  isRewritten: (span: Span) => boolean,
): Span | undefined {
  const code = JinjaCode.of(document);
  const [variable, more] = only?.code && !other ? code.expressionsIn(only.code) : [];
  if (variable?.type !== "Name" || more || !document.path.endsWith(".sls")) return undefined;
  const [binder, rebinder] = code.bindersOf(variable.name);
  if (binder?.type !== "Set" || binder.target.type !== "Name" || rebinder) return undefined;
  const { start, end } = binder.value;
  return code.usesOf(variable.name).every((use) => use === binder.target || isRewritten(use))
    ? { start, end }
    : undefined;
}

function written(
  document: SaltDocument,
  at: NameValue,
  head: string,
  rest: readonly NamePart[],
): Edit | undefined {
  if (at.style === "jinja") {
    const start = rest.length === 0 ? stringLike(document.source, at, head) : jinjaString(head);
    return edit.replaceExpression(
      document,
      at,
      [start, ...rest.map(({ code }) => document.textOf(code ?? at))].join(" ~ "),
    );
  }
  const site = scalarAt(document, at.start);
  const code = rest[0]?.code;
  if (!site || !code) return site && overwritten(site.node, site.scalar, head);
  const { node, scalar } = site;
  if (node.scalar !== scalar || !survivesPrinting(node, scalar, head + GAP)) return undefined;
  return edit.setValue(
    node,
    (/^["']/.exec(scalar.source)?.[0] ?? "") + head + document.source.slice(code.start, scalar.end),
  );
}

// Jinja's string literals.
import {
  applySplices,
  bracketed,
  type Expression,
  edit,
  jinjaString,
  type Operation,
  type Piece,
  type SaltDocument,
  type Substitution,
  sourceOf,
  walkExpression,
} from "salt-codemod/internal";
import { type Find, hasTags, type TextPlace, withTextsJoined } from "./place.ts";
import { syntaxOf } from "./text.ts";

/** The numbers in Jinja's code. */
export function numbersIn(document: SaltDocument): Expression[] {
  const numbers: Expression[] = [];
  for (const root of document.template.tags.flatMap(({ expressions }) => expressions))
    walkExpression(root, (node) => {
      if (node.type === "Literal" && typeof node.value === "number") numbers.push(node);
    });
  return numbers;
}

export function stringPlaces(document: SaltDocument): TextPlace[] {
  const places: TextPlace[] = [];
  const formats = new Map<Expression, RegExp>();
  for (const root of document.template.tags.flatMap(({ expressions }) => expressions))
    walkExpression(root, (node, parent) => {
      if (node.type === "Group" && formats.has(node))
        formats.set(node.expression, formats.get(node) as RegExp);
      if (node.type === "Binary" && node.operator === "%") formats.set(node.left, /%/g);
      if (node.type === "Filter" && node.name === "format" && node.operand) formats.set(node.operand, /%/g);
      if (node.type === "Attribute" && node.name === "format") formats.set(node.object, /[{}]/g);
      if (node.type !== "Literal" || typeof node.value !== "string") return;
      const { start, end, value } = node;
      const isKey = parent?.type === "Dict" && parent.pairs.some(({ key }) => key === node);
      const isLoaded = parent?.type === "Filter" && /^load_(?:yaml|json)$/.test(parent.name);
      places.push({
        start,
        end,
        isString: true,
        isCode: true,
        kind: () => "strings",
        texts: [value],
        key: isKey ? value : undefined,
        replace: (find) => [
          {
            start,
            end,
            old: value,
            unsafe:
              isLoaded && !keepsSyntax(value, find)
                ? "Jinja loads this string as YAML or JSON, which may take the new text for syntax"
                : undefined,
            operation: respelt(document, node, value, inFormat(find, formats.get(node))),
          },
        ],
      });
    });
  return places;
}

const keepsSyntax = (text: string, find: Find): boolean =>
  find(text).every(
    ({ start, end, pieces }) => syntaxOf(sourceOf(pieces)) === syntaxOf(text.slice(start, end)),
  );

/** In a format string, `special` characters are doubled to be text, unless the old text has placeholders of its own. */
const inFormat =
  (find: Find, special: RegExp | undefined): Find =>
  (text) =>
    find(text).map((each) =>
      special && text.slice(each.start, each.end).search(special) < 0
        ? {
            ...each,
            pieces: each.pieces.map((piece) =>
              typeof piece === "string" ? piece.replace(special, "$&$&") : piece,
            ),
          }
        : each,
    );

function piecesAfter(text: string, substitutions: readonly Substitution[]): Piece[] {
  const kept = (index: number, end?: number): string => text.slice(substitutions[index - 1]?.end ?? 0, end);
  return withTextsJoined([
    ...substitutions.flatMap(({ start, pieces }, index) => [kept(index, start), ...pieces]),
    kept(substitutions.length),
  ]);
}

function respelt(document: SaltDocument, node: Expression, value: string, find: Find): Operation {
  const written = document.textOf(node);
  const quote = written.charAt(0);
  const quoted = (text: string): string => {
    const code = jinjaString(text);
    return text.includes(quote) || code.startsWith(quote)
      ? code
      : quote + code.slice(1, -1).replaceAll("\\'", "'") + quote;
  };
  const pieces = piecesAfter(value, find(value));
  if (hasTags(pieces)) {
    const operands = pieces.map((piece) =>
      typeof piece === "string" ? quoted(piece) : operandOf(piece.tag),
    );
    const code = operands.length > 1 ? operands.join(" ~ ") : `${operands[0]} | string`;
    return edit.replaceExpression(document, node, code).operation as Operation;
  }
  const code = quoted(pieces.join(""));
  // The rest of it keeps its escapes and line breaks, where the proof shows that to be the same string.
  const inside = written.slice(1, -1);
  const escaped = (text: string): string =>
    jinjaString(`"'${text}`).slice(4, -1).replaceAll("\\'", "'").replaceAll(quote, `\\${quote}`);
  const inPlace =
    quote +
    applySplices(
      inside,
      find(inside).map((each) => ({ ...each, text: escaped(each.pieces.join("")) })),
    ) +
    quote;
  const span = { start: node.start, end: node.end };
  const attempts = (inside === value && !inside.includes("\n") ? [code] : [inPlace, code]).map((text) => ({
    proof: "tags" as const,
    splices: [{ ...span, text }],
    effects: [{ kind: "expression" as const, span, code }],
  }));
  return { kind: "placement", attempts };
}

function operandOf(tag: string): string {
  const code = tag.replace(/^\{\{[-+]?\s*|\s*-?\}\}$/g, "");
  return bracketed(code, "'' ~ ", " | string ~ ''");
}

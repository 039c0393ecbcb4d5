// Spacing and quotes inside one tag.
import { paddingOf } from "../../edit/spacing.ts";
import type { Splice } from "../../edit/splice.ts";
import type { Tag } from "../../jinja/ast.ts";
import { Lexer } from "../../jinja/lexer.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { isAccidentalComment } from "../layout.ts";

type Token = Lexer["token"];

const SPACED = new Set(["|", "~", "==", "!=", "<", "<=", ">", ">="]);
/** These are signs or stars, and not operators, unless a value comes before them. */
const ARITHMETIC = new Set(["+", "-", "*", "/", "//", "%", "**"]);
const KEYWORDS = /^(?:and|or|not|in|is|if|elif|else|do|print)$/;
const OPENERS = new Set(["(", "[", "{"]);
const CLOSERS = new Set([")", "]", "}"]);
/** A banner such as `{#### a ####}`, or a tag that is switched off, such as `{#% if a %#}`. */
const DECORATED = /^\{#[-+]?[#%{*=-]/;

function tokensOf({ source }: SaltDocument, tag: Tag): Token[] {
  if (tag.kind === "comment") return [];
  const lexer = new Lexer(
    source,
    tag.start,
    tag.start + 2 + tag.open.length,
    tag.kind === "output" ? "}}" : "%}",
  );
  const tokens: Token[] = [];
  while (!lexer.atEnd()) tokens.push(lexer.take());
  return tokens;
}

/** Splices that even out the spaces of a tag. Line breaks stay, and so do spaces that line code up. */
export function spaceTag(document: SaltDocument, tag: Tag): Splice[] {
  const text = document.textOf(tag);
  if (
    tag.kind === "comment" &&
    (isAccidentalComment(document, tag) || DECORATED.test(text.replace(/^\{#-/, "{#")))
  )
    return [];
  const splices = paddingOf(document, tag).flat();
  const tokens = tokensOf(document, tag);
  const isOneLine = !text.includes("\n");
  const write = (start: number, end: number, wanted: string | undefined, mayAlign = !isOneLine): void => {
    const old = document.source.slice(start, end);
    if (wanted === undefined || old === wanted || /[\r\n]/.test(old) || (mayAlign && old !== "")) return;
    splices.push({ start, end, text: wanted });
  };
  const [start, end] = [tag.start + 2 + tag.open.length, tag.end - 2 - tag.close.length];
  // Spaces after `{%` often show how deep a statement is nested.
  if (tag.kind === "output" && document.source[start] === " ") write(start, tokens[0]?.start ?? start, " ");
  const isOperator = (index: number): boolean => {
    const [text = "", before] = [tokens[index]?.text, tokens[index - 1]];
    const followsValue =
      before && (before.kind === "operator" ? CLOSERS.has(before.text) : !KEYWORDS.test(before.text));
    return SPACED.has(text) || (ARITHMETIC.has(text) && followsValue === true);
  };
  const brackets: string[] = [];
  for (const [index, left] of tokens.entries()) {
    if (OPENERS.has(left.text)) brackets.push(left.text);
    else if (CLOSERS.has(left.text)) brackets.pop();
    const right = tokens[index + 1];
    const isAssignment = right?.text === "=" && brackets.length === 0;
    if (right)
      write(
        left.end,
        right.start,
        isOperator(index) || isOperator(index + 1) ? " " : spaceBetween(left, right, brackets.at(-1)),
        !isOneLine || isAssignment,
      );
    else if (document.source[end - 1] === " ") write(left.end, end, " ");
  }
  return splices.sort((a, b) => a.start - b.start);
}

/** Absent where it is left as it is. `bracket` is the innermost one that is open. */
function spaceBetween(left: Token, right: Token, bracket: string | undefined): string | undefined {
  if (OPENERS.has(left.text) || CLOSERS.has(right.text) || right.text === ",") return "";
  if (left.text === ",") return " ";
  if (left.text === "=" || right.text === "=") return bracket ? "" : " ";
  if (bracket === "{" && (left.text === ":" || right.text === ":")) return left.text === ":" ? " " : "";
  return right.start > left.end ? " " : undefined;
}

/** Splices that put a tag's strings in `quote`. A string that holds a quote of either kind keeps its own. */
export function requoteTag(document: SaltDocument, tag: Tag, quote: "'" | '"'): Splice[] {
  return tokensOf(document, tag)
    .filter(({ text }) => /^(['"])[^'"]*\1$/.test(text) && !text.startsWith(quote))
    .flatMap(({ start, end }) => [start, end - 1].map((at) => ({ start: at, end: at + 1, text: quote })));
}

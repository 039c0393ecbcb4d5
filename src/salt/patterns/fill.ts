// Writes a template's Jinja with the captures of a match in it.
import { applySplices, type Splice, sorted } from "../../edit/splice.ts";
import { sourceOf } from "../../edit/write-scalar.ts";
import type { Expression, Span, Tag } from "../../jinja/ast.ts";
import { parseExpression } from "../../jinja/parse.ts";
import { jinjaString } from "../../jinja/quote.ts";
import { shapeOf } from "../../jinja/shape.ts";
import { SourceError } from "../../jinja/source.ts";
import { ungrouped, walkExpression } from "../../jinja/walk.ts";
import type { Capture, Found } from "./captures.ts";
import { type Member, membersOf, sequenceIn, variableIn } from "./match-expression.ts";
import { asVariable, CannotRewrite, partsOf, SIGIL, VARIABLE, type Variable, variableOf } from "./source.ts";

function tryParse(code: string): Expression | undefined {
  try {
    return parseExpression(code);
  } catch (error) {
    if (error instanceof SourceError) return undefined;
    throw error;
  }
}

/** These bind tighter than anything. A number does not, as in `1.real`. */
const isPrimary = (node: Expression): boolean =>
  "callee" in node
    ? isPrimary(node.callee)
    : "object" in node ||
      ["Name", "List", "Dict", "Group"].includes(node.type) ||
      (node.type === "Literal" && typeof node.value !== "number");

/** `code`, in brackets if it would not otherwise be one operand between `before` and `after`. */
export function bracketed(code: string, before: string, after: string): string {
  const node = tryParse(code);
  if (!node) throw new CannotRewrite(`\`${code}\` is not a Jinja expression`);
  const touches = (/\w$/.test(before) && /^\w/.test(code)) || (/\w$/.test(code) && /^\w/.test(after));
  if (isPrimary(node) && !touches && !/[\s|]is\s[^(]*$/.test(before)) return code;
  const [bare, wrapped] = [code, `(${code})`].map((each) => tryParse(before + each + after));
  return bare && (!wrapped || shapeOf(bare) === shapeOf(wrapped)) ? code : `(${code})`;
}

/** The test of an `if` and the list of a `for` take no inline `if` of their own. */
export function asWholeOf(tag: Tag, root: Expression, code: string): string {
  const isTest =
    tag.name === "if" || tag.name === "elif" || (tag.name === "for" && root === tag.expressions[1]);
  const node = tryParse(code);
  const isBareTuple =
    node?.type === "Tuple" && !/^\(.*\)$/s.test(code) && !["", "set", "do", "for"].includes(tag.name);
  return (isTest && node?.type === "Conditional") || isBareTuple ? `(${code})` : code;
}

export class Filler {
  readonly #template: string;
  readonly #found: Found;
  readonly #rewritten: (span: Span) => string;

  /** `template` is masked. `rewritten` gives a span of the file, with the matches inside it rewritten. */
  constructor(template: string, found: Found, rewritten: (span: Span) => string) {
    this.#template = template;
    this.#found = found;
    this.#rewritten = rewritten;
  }

  capture({ name }: Variable): Capture {
    const capture = this.#found.capture(name);
    if (!capture)
      throw new CannotRewrite(
        "the template has a variable with no name in a place where the pattern has none",
      );
    return capture;
  }

  /** A capture as part of a string or a name. */
  #text(variable: Variable): string {
    const capture = this.capture(variable);
    if (capture.kind === "text" && capture.pieces.every((piece) => typeof piece === "string"))
      return capture.text;
    const node = capture.kind === "expression" ? capture.node : undefined;
    if (node?.type === "Literal" && typeof node.value === "string") return node.value;
    throw new CannotRewrite(`\`$${variable.name}\` is \`${capture.text}\`, which is not plain text`);
  }

  /** After a dot, it may be several names with dots between. */
  #word(variable: Variable, isAfterDot: boolean): string {
    const capture = this.capture(variable);
    if (capture.kind === "code") return this.#rewritten(capture.span);
    const word =
      capture.kind === "expression" && capture.node.type === "Name" ? capture.text : this.#text(variable);
    if (!(isAfterDot ? word.split(".") : [word]).every((each) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(each)))
      throw new CannotRewrite(`\`$${variable.name}\` is \`${word}\`, which cannot be a name in Jinja`);
    return word;
  }

  #operand(variable: Variable): string {
    const capture = this.capture(variable);
    if (capture.kind === "expression") return this.#rewritten(capture.node);
    if (capture.kind === "code") return this.#rewritten(capture.span);
    if (capture.kind === "text" && capture.pieces.length === 1 && typeof capture.pieces[0] === "object")
      return sourceOf(capture.pieces).replace(/^\{\{[-+]?\s*|\s*-?\}\}$/g, "");
    // A name is a variable again, and any other text a string.
    return capture.kind === "text" && capture.isName ? capture.text : jinjaString(this.#text(variable));
  }

  #string(node: Span, value: string): string {
    const written = jinjaString(
      partsOf(value)
        .map((part) => (typeof part === "string" ? part : this.#text(part)))
        .join(""),
    );
    const quote = this.#template.charAt(node.start);
    return written.slice(1, -1).includes(quote) || written.includes("\\")
      ? written
      : quote + written.slice(1, -1) + quote;
  }

  /** Each sequence in the place of its variable. An empty one takes a comma with it. */
  #members(node: Expression, members: readonly Member[]): Splice[] {
    const texts = members.map((member) => {
      const variable = sequenceIn(member);
      return variable && this.#operand(variable);
    });
    const last = texts.findLastIndex((text) => text !== "");
    const splices = members.flatMap(({ start, end }, index): Splice[] => {
      const text = texts[index];
      if (text === undefined) return [];
      if (text !== "") return [{ start, end, text }];
      return index < last
        ? [{ start, end: (members[index + 1] as Member).start, text }]
        : [{ start: members[index - 1]?.end ?? start, end, text }];
    });
    const only =
      node.type === "Tuple" && splices.length > 0
        ? tryParse(`[${texts.map((text) => text ?? "_").filter(Boolean)}]`)
        : undefined;
    if (
      only?.type === "List" &&
      only.items.length === 1 &&
      !/,\s*\)$/.test(this.#template.slice(node.start, node.end))
    )
      throw new CannotRewrite("the tuple would have one item. Give it a comma at its end in the template");
    return splices;
  }

  /** An expression of the template. `kept` are the file's own spellings of parts that have no variable. */
  expression(root: Expression, kept: readonly Splice[] = []): string {
    const fixed: Splice[] = [...kept];
    const operands: Splice[] = [];
    const sequences: Span[] = [];
    walkExpression(root, (node) => {
      if (sequences.some(({ start, end }) => start <= node.start && node.end <= end)) return false;
      const variable = variableIn(node);
      const members = membersOf(node) ?? [];
      if (variable) operands.push({ start: node.start, end: node.end, text: this.#operand(variable) });
      else if (node.type === "Literal" && String(node.value).includes(SIGIL))
        fixed.push({ start: node.start, end: node.end, text: this.#string(node, String(node.value)) });
      sequences.push(...members.filter(sequenceIn));
      fixed.push(...this.#members(node, members));
      return true;
    });
    fixed.push(...this.#words(root, [...fixed, ...operands]));
    const write = (span: Span, splices: readonly Splice[]): string =>
      applySplices(
        this.#template.slice(0, span.end),
        sorted(splices).filter(({ start, end }) => span.start <= start && end <= span.end),
      ).slice(span.start);
    const safe = [...fixed, ...operands.map((each) => ({ ...each, text: `(${each.text})` }))];
    const placed = operands.map((each) => ({
      ...each,
      text: bracketed(
        each.text,
        write({ start: root.start, end: each.start }, safe),
        write({ start: each.end, end: root.end }, safe),
      ),
    }));
    const [code, meant] = [write(root, [...fixed, ...placed]), write(root, safe)];
    const isBlockFilter = root.type === "Filter" && !tryParse(this.#template.slice(root.start, root.end));
    const [parsed, wanted] = [code, meant].map((each) => tryParse(isBlockFilter ? `_|${each}` : each));
    if (!parsed || !wanted) throw new CannotRewrite(`\`${code}\` is not a Jinja expression`);
    return shapeOf(ungrouped(parsed)) === shapeOf(wanted) ? code : meant;
  }

  /** The variables in a span that stand for names, being in none of `taken`. */
  #words(span: Span, taken: readonly Span[]): Splice[] {
    return [...this.#template.slice(span.start, span.end).matchAll(VARIABLE)].flatMap(
      ({ index, 0: whole, 1: sigils = "", 2: name = "" }) => {
        const start = span.start + index;
        const isTaken = taken.some((each) => each.start <= start && start < each.end);
        return isTaken
          ? []
          : {
              start,
              end: start + whole.length,
              text: this.#word(variableOf(sigils, name), this.#template[start - 1] === "."),
            };
      },
    );
  }

  /** A tag of the template, with these whitespace marks. */
  tag(tag: Tag, { open, close }: Pick<Tag, "open" | "close"> = tag): string {
    const inside = { start: tag.start + 2 + tag.open.length, end: tag.end - 2 - tag.close.length };
    const expressions = tag.expressions.map((root) => {
      const variable = asVariable(this.#template.slice(root.start, root.end));
      return {
        start: root.start,
        end: root.end,
        text: variable?.isSequence ? this.#operand(variable) : asWholeOf(tag, root, this.expression(root)),
      };
    });
    const text =
      tag.kind === "comment"
        ? this.text(inside)
        : applySplices(
            this.#template.slice(0, inside.end),
            sorted([...expressions, ...this.#words(inside, expressions)]),
          ).slice(inside.start);
    const [opener, closer] = [
      this.#template.slice(tag.start, tag.start + 2),
      this.#template.slice(tag.end - 2, tag.end),
    ];
    return `${opener}${open}${text}${tag.kind === "output" && close === "+" ? "" : close}${closer}`;
  }

  /** Text between the template's tags, whose own lines start with `margin`. */
  text({ start, end }: Span, margin = ""): string {
    return partsOf(this.#template.slice(start, end))
      .map((part) => {
        if (typeof part === "string") return part.replaceAll("\n", `\n${margin}`);
        const capture = this.capture(part);
        if (capture.kind === "body") return this.#rewritten(capture.span);
        const text = this.#text(part);
        if (/\{[{%#]/.test(text))
          throw new CannotRewrite(`Jinja would read the braces in \`${text}\` as a tag`);
        return text;
      })
      .join("");
  }
}

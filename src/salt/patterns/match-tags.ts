import type { Expression, Span, Tag, TemplateNode } from "../../jinja/ast.ts";
import { Lexer } from "../../jinja/lexer.ts";
import { tagsOf } from "../../jinja/walk.ts";
import { type Capture, type Found, inTurn, matchInOrder, type Step } from "./captures.ts";
import { matchExpression, matchWord, variableIn } from "./match-expression.ts";
import { asVariable, SIGIL, VARIABLE, type Variable } from "./source.ts";

/** A word or a sign of a tag that is in none of its expressions. */
export interface Word extends Span {
  readonly word: string;
}

/** What a tag is made of, without its delimiters and whitespace marks. */
export function atomsOf(tag: Tag, source: string): (Word | Expression)[] {
  const atoms: (Word | Expression)[] = [];
  let at = tag.start + 2 + tag.open.length;
  const end = tag.end - 2 - tag.close.length;
  for (const next of [...tag.expressions, undefined]) {
    const lexer = new Lexer(source.slice(at, next?.start ?? end), 0, 0, "");
    while (!lexer.atEnd()) {
      const token = lexer.take();
      atoms.push({ word: token.text, start: at + token.start, end: at + token.end });
    }
    if (next) atoms.push(next);
    at = next?.end ?? end;
  }
  // As in Python, a colon may end a tag that a body follows.
  const last = atoms.at(-1);
  return last && "word" in last && last.word === ":" ? atoms.slice(0, -1) : atoms;
}

export interface Body extends Span {
  readonly nodes: readonly TemplateNode[];
}

export function bodiesIn(node: TemplateNode): Body[] {
  if ("arms" in node)
    return node.arms.filter(({ tag }) => tag).map(({ start, end, body }) => ({ start, end, nodes: body }));
  return node.type === "Scope" ? [{ start: node.tag.end, end: node.endTag.start, nodes: node.body }] : [];
}

/** A part of a pattern's body: a node, a variable that stands alone, or text. */
export type BodyPart = TemplateNode | Variable | string;

const squeezed = (text: string): string => text.trim().replace(/\s+/g, " ");

export function bodyParts(nodes: readonly TemplateNode[], text: string): BodyPart[] {
  return nodes.flatMap((node): BodyPart[] => {
    if (node.type !== "Text") return [node];
    const own = squeezed(text.slice(node.start, node.end));
    if (own.replace(VARIABLE, "").trim() !== "") return [own];
    return own.split(new RegExp(` |(?<!${SIGIL})(?=${SIGIL})`)).flatMap((word) => asVariable(word) ?? []);
  });
}

export const isBlank = (node: TemplateNode, source: string): boolean =>
  node.type === "Text" && source.slice(node.start, node.end).trim() === "";

/** Matches the tags and blocks of a pattern, whose masked text is `text`, with those of `source`. */
export class TagMatcher {
  readonly #text: string;
  readonly #source: string;

  constructor(text: string, source: string) {
    this.#text = text;
    this.#source = source;
  }

  node(pattern: TemplateNode, node: TemplateNode, found: Found): Iterable<Found> {
    const [own, tags] = [tagsOf(pattern), tagsOf(node)];
    if (
      pattern.type !== node.type ||
      own.length !== tags.length ||
      own.some(({ name }, index) => name !== tags[index]?.name)
    )
      return [];
    const bodies = bodiesIn(node);
    const steps: Step[] = [
      ...own.map(
        (tag, index): Step =>
          (from) =>
            this.#tag(tag, tags[index] as Tag, from),
      ),
      ...bodiesIn(pattern).map(
        ({ nodes }, index): Step =>
          (from) =>
            this.#body(nodes, bodies[index] as Body, from),
      ),
    ];
    return inTurn(steps, found.placing(pattern, node));
  }

  #tag(pattern: Tag, tag: Tag, found: Found): Iterable<Found> {
    const inside = ({ start, end, open, close }: Tag, text: string): string =>
      squeezed(text.slice(start + 2 + open.length, end - 2 - close.length));
    if (tag.kind === "comment")
      return matchWord(inside(pattern, this.#text), inside(tag, this.#source), found);
    const atoms = atomsOf(tag, this.#source);
    return matchInOrder(
      atomsOf(pattern, this.#text),
      atoms,
      {
        sequenceOf(part) {
          const variable = "word" in part ? asVariable(part.word) : variableIn(part);
          return variable?.isSequence ? variable : undefined;
        },
        one: (part, atom, from) => {
          if ("word" in part)
            return "word" in atom && (/\w/.test(atom.word) || !part.word.includes(SIGIL))
              ? matchWord(part.word, atom.word, from, true)
              : [];
          return "word" in atom ? [] : matchExpression(part, atom, this.#source, from);
        },
        some: (from, to) =>
          this.#capture(
            "code",
            to > from
              ? { start: (atoms[from] as Span).start, end: (atoms[to - 1] as Span).end }
              : { start: 0, end: 0 },
          ),
      },
      found,
    );
  }

  #capture(kind: "code" | "body", { start, end }: Span): Capture {
    return { kind, span: { start, end }, text: this.#source.slice(start, end) };
  }

  #body(pattern: readonly TemplateNode[], body: Body, found: Found): Iterable<Found> {
    const nodes = body.nodes.filter((node) => !isBlank(node, this.#source));
    return matchInOrder(
      bodyParts(pattern, this.#text),
      nodes,
      {
        sequenceOf: (part) =>
          typeof part === "object" && "isSequence" in part && part.isSequence ? part : undefined,
        one: (part, node, from) => this.part(part, node, from),
        // It has the whitespace around it too, which lays it out.
        some: (from, to) =>
          this.#capture("body", {
            start: nodes[from - 1]?.end ?? body.start,
            end: nodes[to]?.start ?? body.end,
          }),
      },
      found,
    );
  }

  part(part: BodyPart, node: TemplateNode, found: Found): Iterable<Found> {
    if (typeof part === "string")
      return node.type === "Text"
        ? matchWord(part, squeezed(this.#source.slice(node.start, node.end)), found)
        : [];
    return "isSequence" in part
      ? found.bind(part, this.#capture("body", node))
      : this.node(part, node, found);
  }
}

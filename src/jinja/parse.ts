import type { Expression, JinjaOptions, Literal, Tag, Template, WhitespaceControl } from "./ast.ts";
import { Blocks } from "./blocks.ts";
import { tuple } from "./expressions.ts";
import { Lexer, RAW_HINT } from "./lexer.ts";
import { SourceError } from "./source.ts";
import { type Head, readHead } from "./statements.ts";
import { printedSpan, SPACE, skipSpace } from "./whitespace.ts";

const RAW = new RegExp(`\\{%([-+]?)${SPACE}*raw${SPACE}*(-?)%\\}`, "y");
const END_RAW = new RegExp(`\\{%([-+]?)${SPACE}*endraw${SPACE}*([-+]?)%\\}`, "g");

/** Reads a template as Salt's Jinja2 does. Throws a `SourceError` where that would reject it. */
export function parseTemplate(source: string, options: JinjaOptions = {}): Template {
  return new TemplateParser(source, options).parse();
}

/** The tree of a file that Jinja does not render: all of it is text. */
export function plainTemplate(source: string): Template {
  const whole = { start: 0, end: source.length };
  return { source, body: [{ type: "Text", ...whole, printed: whole }], tags: [], legacyIntegers: [] };
}

/** Reads what could stand between `{{` and `}}`. Offsets are into `text`. */
export function parseExpression(text: string): Expression {
  const lexer = new Lexer(text, 0, 0, "");
  const node = tuple(lexer);
  lexer.expectEnd();
  return node;
}

class TemplateParser {
  private readonly source: string;
  private readonly options: JinjaOptions;
  private readonly blocks: Blocks;
  private readonly tags: Tag[] = [];
  private readonly legacyIntegers: Literal[] = [];

  constructor(source: string, options: JinjaOptions) {
    this.source = source;
    this.options = options;
    this.blocks = new Blocks(source);
  }

  parse(): Template {
    const { source, tags, legacyIntegers } = this;
    for (let at = source.indexOf("{"); at >= 0; at = source.indexOf("{", at)) {
      const mark = source[at + 1];
      if (mark === "{") at = this.output(at).end;
      else if (mark === "%") at = (this.raw(at) ?? this.statement(at)).end;
      else if (mark === "#") at = this.comment(at).end;
      else at++;
    }
    this.addTextBefore(undefined);
    return { source, body: this.blocks.finish(), tags, legacyIntegers };
  }

  private output(start: number): Tag {
    const lexer = this.lexer(start, "}}");
    const expression = tuple(lexer);
    const tag = this.finishTag(lexer, start, "output", "", [expression]);
    this.blocks.add({ type: "Output", start, end: tag.end, tag, expression });
    return tag;
  }

  private statement(start: number): Tag {
    const { blocks } = this;
    const lexer = this.lexer(start, "%}");
    const nameStart = lexer.token.start;
    const name = lexer.expectName();
    const expressions: Expression[] = [];
    if (name.startsWith("end")) {
      if (name === "endblock" && blocks.name) lexer.accept(blocks.name);
      const tag = this.finishTag(lexer, start, "statement", name, expressions);
      blocks.close(tag);
      return tag;
    }
    const head = name === "else" ? undefined : readHead(name, nameStart, lexer, expressions);
    // As in Python, a colon may end a tag that a body follows.
    if (!head || head.type === "If" || head.type === "For" || head.type === "Scope") lexer.accept(":");
    const tag = this.finishTag(lexer, start, "statement", name, expressions);
    if (head) this.place(tag, head);
    else blocks.nextArm(tag, undefined);
    return tag;
  }

  private place(tag: Tag, head: Head): void {
    const { blocks } = this;
    switch (head.type) {
      case "If":
      case "For":
        if (tag.name === "elif") blocks.nextArm(tag, head);
        else blocks.open(tag, head);
        break;
      case "Scope":
        blocks.open(tag, head);
        break;
      default:
        blocks.add({ start: tag.start, end: tag.end, tag, ...head });
    }
  }

  private comment(start: number): Tag {
    const { source } = this;
    const open = this.controlAt(start + 2);
    const content = start + 2 + open.length;
    const closer = source.indexOf("#}", content);
    if (closer < 0 && !this.endsAt(content)) {
      const message =
        source[start - 1] === "$"
          ? "Jinja reads the `{#` of the shell's `${#` as a comment, which is never closed. Put it between `{% raw %}` and `{% endraw %}`."
          : `This comment is never closed. Add \`#}\`. ${RAW_HINT}`;
      throw new SourceError(message, start);
    }
    const end = closer < 0 ? source.length : closer + 2;
    const close = closer > content ? this.controlAt(closer - 1) : "";
    const tag = this.addTag({ kind: "comment", start, end, name: "", open, close, expressions: [] });
    this.blocks.add({ type: "Comment", start, end, tag });
    return tag;
  }

  /** Reads a whole `raw` block, if one starts here, and gives its end tag. */
  private raw(start: number): Tag | undefined {
    const { source, blocks } = this;
    const tag = this.matchTag(RAW, "raw", start);
    if (!tag) return undefined;
    blocks.open(this.addTag(tag), { type: "Scope", name: undefined, parameters: [] });
    let endTag = this.matchTag(END_RAW, "endraw", tag.end);
    if (!endTag) {
      if (!this.endsAt(tag.close === "-" ? skipSpace(source, tag.end) : tag.end))
        throw new SourceError("This `raw` is never closed. Add `{% endraw %}`.", start);
      endTag = { ...tag, name: "endraw", start: source.length, end: source.length, open: "", close: "" };
    }
    blocks.close(this.addTag(endTag));
    return endTag;
  }

  private matchTag(pattern: RegExp, name: string, from: number): Tag | undefined {
    pattern.lastIndex = from;
    const match = pattern.exec(this.source);
    if (!match) return undefined;
    const open = match[1] as WhitespaceControl;
    const close = match[2] as WhitespaceControl;
    return {
      kind: "statement",
      start: match.index,
      end: pattern.lastIndex,
      name,
      open,
      close,
      expressions: [],
    };
  }

  /** Jinja2 lets a comment or `raw` stay open when no more than the final line break follows its opener. */
  private endsAt(offset: number): boolean {
    return /^\r?\n?$/.test(this.source.slice(offset, offset + 3));
  }

  private controlAt(offset: number): WhitespaceControl {
    const sign = this.source[offset];
    return sign === "-" || sign === "+" ? sign : "";
  }

  private lexer(start: number, closer: "}}" | "%}"): Lexer {
    return new Lexer(this.source, start, start + 2 + this.controlAt(start + 2).length, closer);
  }

  private finishTag(
    lexer: Lexer,
    start: number,
    kind: Tag["kind"],
    name: string,
    expressions: Expression[],
  ): Tag {
    const closer = lexer.expectEnd();
    for (const integer of lexer.legacyIntegers) this.legacyIntegers.push(integer);
    const open = this.controlAt(start + 2);
    return this.addTag({
      kind,
      start,
      end: closer.end,
      name,
      open,
      close: this.controlAt(closer.start),
      expressions,
    });
  }

  private addTag(tag: Tag): Tag {
    this.addTextBefore(tag);
    this.tags.push(tag);
    return tag;
  }

  private addTextBefore(next: Tag | undefined): void {
    const previous = this.tags.at(-1);
    const start = previous?.end ?? 0;
    const end = next?.start ?? this.source.length;
    if (start < end)
      this.blocks.add({
        type: "Text",
        start,
        end,
        printed: printedSpan(this.source, previous, next, this.options),
      });
  }
}

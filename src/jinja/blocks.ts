import type { Arm, Tag, TemplateNode } from "./ast.ts";
import { MAX_DEPTH, SourceError } from "./source.ts";
import type { ArmHead, ScopeHead } from "./statements.ts";
import { skipSpace } from "./whitespace.ts";

interface OpenBlock {
  readonly opener: Tag;
  readonly head: ArmHead | ScopeHead;
  readonly arms: Arm[];
  /** The tag that began the body being read, and what it says. An `else` says nothing. */
  armTag: Tag;
  armHead: ArmHead | undefined;
  body: TemplateNode[];
}

/** Nests a template's nodes as their tags arrive, with no recursion. */
export class Blocks {
  private readonly source: string;
  private readonly root: TemplateNode[] = [];
  private readonly stack: OpenBlock[] = [];
  /** Whether an `extends` has been read. */
  private isChild = false;

  constructor(source: string) {
    this.source = source;
  }

  /** The name that the innermost block defines. */
  get name(): string | undefined {
    const head = this.stack.at(-1)?.head;
    return head?.type === "Scope" ? head.name : undefined;
  }

  add(node: TemplateNode): void {
    this.isChild ||= node.type === "Extends";
    (this.stack.at(-1)?.body ?? this.root).push(node);
  }

  open(opener: Tag, head: ArmHead | ScopeHead): void {
    if (this.stack.length === MAX_DEPTH) {
      const message = `Blocks nest more than ${MAX_DEPTH} deep here. Move the inner ones into a macro.`;
      throw new SourceError(message, opener.start, "too-deep");
    }
    const armHead = head.type === "Scope" ? undefined : head;
    this.stack.push({ opener, head, arms: [], armTag: opener, armHead, body: [] });
  }

  /** Begins an `elif`, or with no `head` an `else`. */
  nextArm(tag: Tag, head: ArmHead | undefined): void {
    const block = this.stack.at(-1);
    if (!block?.armHead || (head && block.head.type !== "If")) throw misplaced(tag, block);
    block.arms.push(finishedArm(block, tag));
    block.armTag = tag;
    block.armHead = head;
    block.body = [];
  }

  close(endTag: Tag): void {
    const block = this.stack.pop();
    if (!block || endTag.name !== closerOf(block)) throw misplaced(endTag, block);
    const { opener: tag, head, arms, body } = block;
    const { start } = tag;
    const { end } = endTag;
    if (head.type === "Scope") {
      const filled = head.required && body.find((node) => !this.isBlank(node));
      if (filled) throw new SourceError("A `required` block may hold only comments. Empty it.", filled.start);
      this.add({
        type: "Scope",
        start,
        end,
        tag,
        endTag,
        name: head.name,
        parameters: head.parameters,
        ...(head.nameStarts && { nameStarts: head.nameStarts }),
        ...(tag.name === "block" && this.isApart(tag, endTag) && { isApart: true }),
        body,
      });
      return;
    }
    arms.push(finishedArm(block, endTag));
    const at = endTag.start;
    if (block.armHead)
      arms.push({ start: at, end: at, tag: undefined, test: undefined, target: undefined, body: [] });
    this.add({ type: head.type, start, end, arms, endTag });
  }

  finish(): TemplateNode[] {
    const block = this.stack.at(-1);
    if (!block) return this.root;
    const { name, start } = block.opener;
    throw new SourceError(`This \`${name}\` is never closed. Add \`{% ${closerOf(block)} %}\`.`, start);
  }

  private isApart({ start, end }: Tag, endTag: Tag): boolean {
    if (
      this.isChild ||
      this.stack.some(({ head, opener }) => head.type === "Scope" && opener.name !== "block")
    )
      return true;
    const lead = this.source.slice(this.source.lastIndexOf("\n", start) + 1, start);
    return (
      /\S/.test(lead.replace(/\{%.*?%\}/g, "")) ||
      /^[^\n]*\S[^\n]*$/.test(this.source.slice(end, endTag.start))
    );
  }

  private isBlank(node: TemplateNode): boolean {
    if (node.type === "Text") return skipSpace(this.source, node.start) === node.end;
    if (node.type === "Scope")
      return node.tag.name === "raw" && node.body.every((text) => this.isBlank(text));
    return node.type === "Comment" || (node.type === "Print" && node.tag.expressions.length === 0);
  }
}

function finishedArm({ armTag: tag, armHead, body }: OpenBlock, next: Tag): Arm {
  return { start: tag.end, end: next.start, tag, test: armHead?.test, target: armHead?.target, body };
}

function closerOf({ opener }: OpenBlock): string {
  return opener.name.startsWith("load_") ? "endload" : `end${opener.name}`;
}

function misplaced(tag: Tag, block: OpenBlock | undefined): SourceError {
  const name = tag.name.slice(0, 40);
  const message = block
    ? `\`${name}\` cannot stand in the open \`${block.armTag.name}\`. Close that with \`{% ${closerOf(block)} %}\`, or correct this tag.`
    : `\`${name}\` belongs to no open block. Remove it, or add the tag that opens the block.`;
  return new SourceError(message, tag.start);
}

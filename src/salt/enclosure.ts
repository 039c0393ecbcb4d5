import { armsTo, type Context } from "../document/context.ts";
import type { YamlNode } from "../document/node.ts";
import { gapsNear } from "../edit/holes.ts";
import { tagsIn } from "../edit/replace.ts";
import type { Span, Tag } from "../jinja/ast.ts";
import type { Binding } from "../jinja/scopes.ts";
import { firstEndingAfter, firstIndex } from "../jinja/source.ts";
import { aliasesOf } from "./anchors.ts";
import { type Edit, edit } from "./edit.ts";
import { leadingHoles } from "./top-level-holes.ts";

/** A stretch of a template that a Jinja block can be written around. */
export class Enclosure implements Span {
  readonly start: number;
  readonly end: number;
  readonly context: Context;
  readonly #nodes: readonly [YamlNode, ...YamlNode[]];

  private constructor(nodes: readonly [YamlNode, ...YamlNode[]], { start, end }: Span, context: Context) {
    this.#nodes = nodes;
    this.start = start;
    this.end = end;
    this.context = context;
  }

  /** The smallest that holds these nodes: it takes in each `if` and `for` that they reach into. */
  static around(first: YamlNode, ...others: readonly YamlNode[]): Enclosure {
    const nodes = [first, ...others] as const;
    const start = Math.min(...nodes.map((node) => node.start));
    const end = Math.max(...nodes.map((node) => node.end));
    let { context } = first;
    const holdsAll = ({ nodes: inside }: Context): boolean =>
      (inside[0]?.start ?? Infinity) <= start && end <= (inside.at(-1)?.end ?? 0);
    while (context.parent && !holdsAll(context)) context = context.parent;
    const blockAt = (offset: number): Span | undefined => {
      const node = context.nodes[firstEndingAfter(context.nodes, offset)];
      return node?.type === "If" || node?.type === "For" ? node : undefined;
    };
    return new Enclosure(
      nodes,
      { start: blockAt(start)?.start ?? start, end: blockAt(end - 1)?.end ?? end },
      context,
    );
  }

  /** The loops around it, outermost first. */
  get loops(): Enclosure[] {
    return armsTo(this.context).flatMap(({ fork: { branch }, parent }) =>
      branch.type === "For" && parent ? [new Enclosure(this.#nodes, branch, parent)] : [],
    );
  }

  /** The top-level nodes that start in it. Absent if it prints something that is not among them. */
  get roots(): YamlNode[] | undefined {
    const [{ file, body }] = this.#nodes;
    const all = file.sections(body);
    const from = Math.max(0, firstIndex(all, ({ start }) => start > this.start) - 1);
    const contents = all
      .slice(
        from,
        firstIndex(all, ({ start }) => start >= this.end),
      )
      .map(({ content }) => content);
    const hidden = [...leadingHoles(file, body), ...contents.flatMap(({ unseen }) => unseen)];
    if (hidden.some((place) => this.holds(place))) return undefined;
    return contents.flatMap(({ roots }) => roots).filter((root) => this.holds(root));
  }

  holds({ start }: Pick<Span, "start">): boolean {
    return this.start <= start && start < this.end;
  }

  /** A statement in it that the rest of the template would miss if it were skipped. */
  get sideEffect(): Tag | undefined {
    const [node] = this.#nodes;
    const scopeEnd = this.loops.at(-1)?.end ?? node.body.end;
    const { bindings } = node.file;
    const later = { start: this.end, end: scopeEnd };
    const isReadLater = ({ name }: Binding): boolean =>
      bindings.occurrencesOf(name).some(({ start }) => later.start <= start && start < later.end) ||
      tagsIn(node, later).some((tag) => tag.name === "include");
    const tags = tagsIn(node, this);
    const changing = tags.find(
      ({ name, expressions: [target] }) => name === "do" || (name === "set" && target?.type === "Attribute"),
    );
    const binding = bindings.outliving(this).find(isReadLater);
    // Each loop binds `loop`, so that tells which one a tag is in.
    const leavesLoop = ({ name, start }: Tag): boolean =>
      (name === "break" || name === "continue") &&
      !bindings.at("loop", start).bindings.some((loop) => this.holds(loop));
    return changing ?? tags.find((tag) => tag.start === binding?.start || leavesLoop(tag));
  }

  /** An alias outside it, of an anchor in it: YAML rejects an alias whose anchor was skipped. */
  get strandedAlias(): YamlNode | undefined {
    return this.#nodes
      .flatMap((node) => node.descendants())
      .flatMap(aliasesOf)
      .find((alias) => !this.holds(alias));
  }

  /** Whether a line of Jinja follows it whose output could continue its last node. */
  get mayContinue(): boolean {
    return this.#nodes
      .flatMap(gapsNear)
      .some((gap) => this.holds({ start: gap.start - 1 }) && gap.end >= this.end);
  }

  /** Writes `{% if condition %}` around it. */
  guard(condition: string): Edit {
    return edit.guard(this.#nodes[0].file, this, this.context, condition);
  }
}

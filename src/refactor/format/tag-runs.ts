// Whitespace before a tag can go if a line break follows in its place, whichever way Jinja branches.
import { closure } from "../../base/maps.ts";
import { type Body, isInline, printsUnknownText } from "../../document/context.ts";
import type { YamlTemplate } from "../../document/template.ts";
import type { Span, Tag, TemplateNode } from "../../jinja/ast.ts";

/** Tags that print nothing, with only whitespace between them. */
export interface TagRun extends Span {
  end: number;
  readonly tags: Tag[];
  /** Whether the first thing that is printed after it is a line break. */
  endsLine: boolean;
  /** The runs with other tags of the same blocks. */
  readonly linked: TagRun[];
}

/** The runs of a body, in groups between which Jinja never jumps. */
export function linkedRuns({ source }: YamlTemplate, body: Body): TagRun[][] {
  const runs: TagRun[] = [];
  const jumping = new Set<TagRun>();
  let open: TagRun | undefined;
  const add = (tag: Tag, end = tag.end): TagRun => {
    if (!open) {
      open = { start: tag.start, end, tags: [], endsLine: false, linked: [] };
      runs.push(open);
    }
    open.tags.push(tag);
    open.end = end;
    open.endsLine = false;
    return open;
  };
  const visit = (node: TemplateNode): void => {
    if (node.type === "Text") {
      if (open) open.endsLine = /^[ \t]*\r?\n/.test(source.slice(node.printed.start, node.printed.end));
      if (/\S/.test(source.slice(node.start, node.end))) open = undefined;
    } else if (printsUnknownText(node)) open = undefined;
    else if ("arms" in node) {
      const own = node.arms.flatMap(({ tag, body: nodes }) => {
        const run = tag ? add(tag) : [];
        nodes.forEach(visit);
        return run;
      });
      const last = add(node.endTag);
      for (const run of own) {
        run.linked.push(last);
        last.linked.push(run);
      }
    } else if (node.type === "Scope" && isInline(node)) {
      add(node.tag);
      node.body.forEach(visit);
      add(node.endTag);
    } else if (node.type === "LoopControl") jumping.add(add(node.tag));
    else add(node.tag, node.end);
  };
  body.context.nodes.forEach(visit);
  for (const run of jumping) run.endsLine = false;

  const seen = new Set<TagRun>();
  return runs.flatMap((run) => {
    if (seen.has(run)) return [];
    const group = [...closure([run], ({ linked }) => linked)];
    for (const each of group) seen.add(each);
    return [group];
  });
}

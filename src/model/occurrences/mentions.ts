import type { Span } from "../../jinja/ast.ts";
import { spanAt } from "../../jinja/source.ts";
import { isDocumentation, looksLikeJinja } from "../../salt/paths.ts";
import { prefilter } from "../../salt/prefilter.ts";
import type { SaltTree } from "../tree/tree.ts";

/** A match of a search through the text of every file: scripts, tests and Python included. */
export interface Mention extends Span {
  readonly path: string;
  readonly text: string;
  /** The lines that lead up to it, and the rest of its own. */
  readonly above: string;
  readonly before: string;
  readonly after: string;
  readonly isQuoted: boolean;
  /** `prose` is documentation and comments. `jinja` is inside a tag. */
  readonly within: "prose" | "jinja" | "text";
}

const SURROUNDINGS = 400;

/** Where any of these texts stands, other than as part of a longer word. */
export function mentionsOf(tree: SaltTree, texts: readonly string[]): Mention[] {
  const choices = prefilter.text(...texts).source;
  const search = new RegExp(String.raw`(?:(?<![\w-])|(?<=_\|-))(?:${choices})(?:(?![\w-])|(?=_\|-))`);
  return tree
    .search(search, () => true)
    .flatMap((path) => {
      const source = tree.read(path);
      const isTemplate = looksLikeJinja(path) || source.includes("{%");
      const tags = (isTemplate && tree.tryDocument(path, ({ template }) => template.tags)) || [];
      return [...source.matchAll(new RegExp(search, "g"))].map(({ 0: text, index: start }) => {
        const end = start + text.length;
        const lead = source.slice(Math.max(0, start - SURROUNDINGS), start);
        const lineStart = lead.lastIndexOf("\n") + 1;
        const [above, before] = [lead.slice(0, lineStart), lead.slice(lineStart)];
        const after = /.*/.exec(source.slice(end, end + SURROUNDINGS))?.[0] ?? "";
        const tag = spanAt(tags, start);
        const isProse =
          isDocumentation(path) ||
          /\.(?:txt|html?)$/i.test(path) ||
          (tag ? tag.kind === "comment" : /(?:^|\s)#/.test(before));
        const isQuoted = /["']$/.test(before) && after[0] === before.at(-1);
        return {
          path,
          start,
          end,
          text,
          above,
          before,
          after,
          isQuoted,
          within: isProse ? "prose" : tag ? "jinja" : "text",
        };
      });
    });
}

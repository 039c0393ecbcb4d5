import { memoized } from "../../base/maps.ts";
import type { Span } from "../../jinja/ast.ts";
import { holds, spanAt } from "../../jinja/source.ts";
import { walkExpression } from "../../jinja/walk.ts";
import { isDocumentation, looksLikeJinja } from "../../salt/paths.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { valuesInEveryRender } from "../render/observed.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { holdsShape } from "../values/fingerprint.ts";
import { type PartialString, slice } from "../values/text.ts";
import { type Shape, textsOf } from "../values/value.ts";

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
      const isTemplate =
        looksLikeJinja(path) ||
        source.includes("{%") ||
        (source.includes("{{") && tree.index.isRendered(path));
      const tags = (isTemplate && tree.tryDocument(path, ({ template }) => template.tags)) || [];
      return [...source.matchAll(new RegExp(search, "g"))].map(({ 0: text, index: start }) => {
        const end = start + text.length;
        const lead = source.slice(Math.max(0, start - SURROUNDINGS), start);
        const lineStart = lead.lastIndexOf("\n") + 1;
        const [above, before] = [lead.slice(0, lineStart), lead.slice(lineStart)];
        const after = /.*/.exec(source.slice(end, end + SURROUNDINGS))?.[0] ?? "";
        const tag = spanAt(tags, start);
        const isText = isDocumentation(path) || /\.(?:txt|html?)$/i.test(path);
        const isProse = tag
          ? tag.kind === "comment" || (isText && !tree.index.isRendered(path))
          : isText || /(?:^|\s)#/.test(before);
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

const valuesByFile = perTree((tree) => memoized((path: string) => valuesInEveryRender(tree, path)));

/**
 * What Jinja may put before the slash that leads a mention: `root` in `root ~ '/a'`, `'%s/a' % root` and `{{ root }}/a`.
 * There is none where Jinja joins nothing to it.
 */
export function basesOf(tree: SaltTree, mention: Mention): PartialString[] {
  const { path, start, before, within } = mention;
  const tags = (tree.index.isRendered(path) && tree.tryDocument(path, ({ template }) => template.tags)) || [];
  const textsAt = (expression: Span): PartialString[] =>
    textsOf(valuesByFile(tree)(path)(expression), tree.index.pillar);
  if (within !== "jinja")
    return before.endsWith("}}/") ? (spanAt(tags, start - 2)?.expressions.flatMap(textsAt) ?? []) : [];
  // Outermost first, since that has joined the most.
  let bases: PartialString[] = [];
  for (const root of spanAt(tags, start)?.expressions ?? [])
    walkExpression(root, (node) => {
      if (bases.length > 0 || !holds(node, mention)) return false;
      bases = textsAt(node).flatMap((text) => {
        const index = text.text.lastIndexOf(`/${mention.text}`);
        return index > 0 ? [slice(text, 0, index)] : [];
      });
      return true;
    });
  return bases;
}

/** Whether a text is made from a setting, such as `pillar_roots`. */
export function isFromSetting({ index }: SaltTree, text: PartialString, setting: string): boolean {
  const names = (shape: Shape): boolean =>
    shape.kind === "text"
      ? shape.text.split(":").includes(setting)
      : "path" in shape && shape.path.includes(setting);
  return holdsShape(names, index.pillar)([text]);
}

import type { Span } from "../../jinja/ast.ts";
import { firstIndex } from "../../jinja/source.ts";
import { searchableText } from "../../salt/files.ts";
import type { Render } from "../render/render.ts";
import type { SaltTree } from "../tree/tree.ts";
import { concat, knownText, type PartialString, type Site } from "../values/text.ts";
import { textsOf } from "../values/value.ts";

/** A text that Jinja or an alias gives all or part of, and where it is printed. */
export interface JoinedText {
  readonly at: Site;
  readonly text: PartialString;
}

/** Those of a file's keys and values or, in a template, of each `{{ }}` with the text around it on its line. */
export function joinedTextsIn(tree: SaltTree, path: string): JoinedText[] {
  const { index } = tree;
  const isTemplate = !path.endsWith(".sls") && index.loads.isTemplate(path);
  if (!(isTemplate || tree.mayBeTemplate(path)) || !searchableText(tree, path).match(/\{\{|[:-] \*/))
    return [];
  const aliased = ({ nodes }: Render): JoinedText[] =>
    nodes.flatMap((at) =>
      at.path === path
        ? (at.alias?.descendants() ?? []).flatMap(({ written }) =>
            written.flatMap(({ texts }) => texts.map((text) => ({ at, text }))),
          )
        : [],
    );
  const inYaml = (render: Render): JoinedText[] =>
    render.nodes
      .flatMap((node) =>
        node.path !== path || node.isDead ? [] : node.key ? [node.key, ...node.written] : node.written,
      )
      .flatMap((at) => (at.source.includes("{{") ? at.texts.map((text) => ({ at, text })) : []));
  return isTemplate
    ? inTemplate(tree, path)
    : index.rendersOf(path).flatMap((render) => [...inYaml(render), ...aliased(render)]);
}

function inTemplate(tree: SaltTree, path: string): JoinedText[] {
  const source = tree.read(path);
  const tags = tree.tryDocument(path, ({ template }) => template.tags) ?? [];
  return tree.index.loads.renderer.of(path).trace.reads.flatMap(({ use, isDead, value, ...at }) => {
    const index = firstIndex(tags, ({ end }) => end > at.start);
    const tag: Span | undefined = tags[index];
    if (!tag || use !== "print" || isDead || at.path !== path) return [];
    const before =
      /.*$/.exec(source.slice(Math.max(tags[index - 1]?.end ?? 0, tag.start - 200), tag.start))?.[0] ?? "";
    const after = /.*/.exec(source.slice(tag.end, tags[index + 1]?.start))?.[0] ?? "";
    return textsOf(value, tree.index.pillar).map((text) => ({
      at,
      text: concat([knownText(before), text, knownText(after)]),
    }));
  });
}

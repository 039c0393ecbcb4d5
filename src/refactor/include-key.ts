// Writes an `include` key where a file, or one arm of it, has none.
import { type Context, printsUnknownText } from "../document/context.ts";
import { entryId } from "../document/node.ts";
import { YamlTemplate } from "../document/template.ts";
import { fitted, isLineStart, skipSpacesBack } from "../edit/lines.ts";
import { type Attempt, insertAt, type Placement, ROOT } from "../edit/operation.ts";
import { findFailingEdits } from "../edit/proof.ts";
import { yamlString } from "../edit/quote.ts";
import { applySplices, type Splice } from "../edit/splice.ts";
import { styleOf } from "../edit/style.ts";
import type { TemplateNode } from "../jinja/ast.ts";
import { walkNodes } from "../jinja/walk.ts";

const YAML_LINE = /^[ \t\ufeff]*(?!---\s*$|%YAML)[^\s#]/m;
const COMMENT_LINE = /^[ \t]*(?:#(?!!|jinja2:| *(?:-\*-|vim:))|\{#.*#\}\s*$)/;

/** `column` is that of the file's top-level keys. */
export function includeKey(
  file: YamlTemplate,
  context: Context,
  names: readonly string[],
  column: number,
): Placement {
  const { source } = file;
  const dash = `${" ".repeat(styleOf(file).list)}- `;
  const key = ["include:", ...names.map((name) => dash + yamlString(name))]
    .map((line) => " ".repeat(column) + line)
    .join("\n");
  const attempts = waysToWrite(file, context, key)
    .map(([at, text]) => insertAt(at, fitted(text, 0, source, at)))
    .filter((splice) => addsOnly(file, splice, names))
    .map((splice): Attempt => ({ proof: "tags", keepsYaml: true, splices: [splice], effects: [] }));
  // Two changes that each wrote a key here would clash, so the second waits. No node has an id below the root's.
  const claims = ROOT - 1 - (context.fork?.branch.arms[context.index]?.start ?? 0);
  return { kind: "placement", attempts, claims };
}

/** Above the first thing that the context prints, or else at its end. Salt reads `include` first wherever it stands. */
function waysToWrite(file: YamlTemplate, context: Context, key: string): [at: number, text: string][] {
  const { source } = file;
  const branch = context.fork?.branch;
  const arm = branch?.arms[context.index];
  if (branch && !arm?.tag) {
    const { start, open } = branch.endTag;
    const lineStart = skipSpacesBack(source, start);
    const margin = isLineStart(source, lineStart) ? source.slice(lineStart, start) : "";
    return [[start, `{%${open} else %}\n${key}\n${margin}`]];
  }
  const [from, to] = [arm?.start ?? Number(source.startsWith("\ufeff")), arm?.end ?? source.length];
  const end = skipSpacesBack(source, to);
  const gap = /\S\r?\n$/.test(source.slice(from, end)) ? "\n" : "";
  const atEnd: [number, string] = isLineStart(source, end) ? [end, `${gap}${key}\n`] : [to, `\n${key}\n`];
  const first = firstPrinted(file, context);
  if (first === undefined) return [atEnd];
  const top = aboveComments(source, skipSpacesBack(source, first), from);
  const isCrowded =
    /\S[ \t]*\r?\n$/.test(source.slice(from, top)) && !/^---\s*$/m.test(source.slice(from, top));
  const above = !isLineStart(source, top) || (isCrowded && !branch) ? "\n" : "";
  return [[top, `${above}${key}\n\n`], [top, `\n${key}\n\n`], atEnd];
}

function firstPrinted({ source }: YamlTemplate, { nodes }: Context): number | undefined {
  const yamlIn = ({ type, start, end }: TemplateNode): number =>
    type === "Text" ? source.slice(start, end).search(YAML_LINE) : -1;
  const prints = (node: TemplateNode): boolean => {
    let found = false;
    walkNodes([node], (inner) => {
      found ||= printsUnknownText(inner) || yamlIn(inner) >= 0;
    });
    return found && !(node.type === "Scope" && /^(?:macro|set|load_\w+)$/.test(node.tag.name));
  };
  const first = nodes.find(prints);
  return first && Math.max(first.start + Math.max(0, yamlIn(first)), Number(source.startsWith("\ufeff")));
}

/** Comments just above a state are about it, unless they open the file. */
function aboveComments(source: string, offset: number, limit: number): number {
  let top = offset;
  while (top > limit && isLineStart(source, top)) {
    const previous = top < 2 ? 0 : source.lastIndexOf("\n", top - 2) + 1;
    if (previous <= limit) return COMMENT_LINE.test(source.slice(limit, top)) ? offset : top;
    if (!COMMENT_LINE.test(source.slice(previous, top))) break;
    top = previous;
  }
  return top;
}

/** The proof of data needs a node to put new text beside, so it is run backwards: taking the key out must give the old data. */
function addsOnly(file: YamlTemplate, splice: Splice, names: readonly string[]): boolean {
  const { start, text } = splice;
  const after = new YamlTemplate(file.path, applySplices(file.source, [splice]), file.templating, file);
  const id = entryId(start + text.indexOf("include:"));
  const key = after.roots().find((root) => root.id === id);
  // A hole below the list belongs to it only in that it might go on with it.
  const written = key?.children.filter(({ kind }) => kind !== "hole").map(({ scalar }) => scalar?.literal);
  if (key?.name !== "include" || written?.join("\n") !== names.join("\n")) return false;
  const undo: Attempt = {
    proof: "data",
    splices: [{ start, end: start + text.length, text: "" }],
    effects: [{ kind: "remove", node: id }],
  };
  return after.unseen().length <= file.unseen().length && findFailingEdits(after, [undo]).length === 0;
}

// Sets, adds and removes keys, in YAML and in Jinja mappings.
import type { YamlNode } from "../document/node.ts";
import { addPair, removePairs } from "../edit/dict.ts";
import { fitted } from "../edit/lines.ts";
import { type Operation, refusal } from "../edit/operation.ts";
import { yamlString } from "../edit/quote.ts";
import { entrySnippet, itemSnippet, parseValue } from "../edit/snippet.ts";
import { styleOf } from "../edit/style.ts";
import { methodCall } from "../jinja/access.ts";
import type { Expression } from "../jinja/ast.ts";
import { MUTATORS } from "../jinja/mutators.ts";
import { parseExpression } from "../jinja/parse.ts";
import { jinjaString } from "../jinja/quote.ts";
import { shapeOf } from "../jinja/shape.ts";
import { namesIn } from "../jinja/walk.ts";
import { pillarKeyOf } from "../model/keys/readers.ts";
import type { DataSource } from "../model/keys/roots.ts";
import type { PathMatch } from "../model/keys/search.ts";
import { nodesOf, type WrittenValue } from "../model/keys/written-values.ts";
import { type Edit, edit, insertion, intendingFile } from "../salt/edit.ts";
import { JinjaCode } from "../salt/jinja-code.ts";
import { valueAsJinja } from "../salt/yaml-as-jinja.ts";

const IN_JSON = refusal("json", "the data is JSON, which this transform does not write");
const NOT_AN_EXPRESSION = refusal(
  "bad-value",
  "this mapping is Jinja code, and a value with blocks, tags or aliases cannot be written in it",
);
const MUTATES = refusal("side-effect", "its Jinja changes a variable that may be read later");

const at = ({ path, start }: WrittenValue, operation: Operation): Edit => ({ path, start, operation });

/** Whether an entry has a value, given as YAML. Absent where Jinja decides. */
export function hasValue({ written }: WrittenValue, yaml: string): boolean | undefined {
  if (written.syntax === "top") return false;
  const wanted = parseValue(yaml);
  const expressionOf = (node: YamlNode): Expression | undefined => {
    const code = valueAsJinja(node);
    return code === undefined ? undefined : parseExpression(code);
  };
  const own = written.syntax === "jinja" ? written.value : expressionOf(written.node);
  const other = expressionOf(wanted);
  if (own && other && shapeOf(own) === shapeOf(other)) return true;
  const textOf = ({ file, indicatorEnd, end }: YamlNode): string =>
    file.source
      .slice(indicatorEnd, end)
      .trim()
      .replace(/\s*\n\s*/g, "\n");
  if (!own && written.syntax === "yaml" && textOf(written.node) === textOf(wanted)) return true;
  return own && namesIn(own).length === 0 ? false : undefined;
}

function mutates({ document }: DataSource, { written }: WrittenValue): boolean {
  return (
    written.syntax === "jinja" &&
    JinjaCode.of(document)
      .expressionsIn(written.value)
      .some((each) => MUTATORS.has(methodCall(each)?.name ?? ""))
  );
}

/** Jinja code in double quotes, if the mapping's keys have them and that needs no escape. */
function inQuotesOf({ document }: DataSource, neighbour: WrittenValue | undefined, code: string): string {
  const isDouble = neighbour !== undefined && document.source[neighbour.start] === '"';
  return isDouble && !/["\\]/.test(code) ? code.replaceAll("'", '"') : code;
}

export function setEntry(root: DataSource, entry: WrittenValue, yaml: string): Edit {
  const { written } = entry;
  if (root.isJson) return at(entry, IN_JSON);
  if (written.syntax === "yaml") return edit.setValue(written.node, yaml);
  const code = valueAsJinja(parseValue(yaml));
  if (code === undefined || written.syntax === "top") return at(entry, NOT_AN_EXPRESSION);
  if (mutates(root, entry)) return at(entry, MUTATES);
  return edit.replaceExpression(root.document, written.value, inQuotesOf(root, entry, code));
}

/** Adds a key to a mapping, with the mappings that lead to it: `[a, b]` writes `a: {b: value}`. It goes in the branch of `beside`. */
export function addEntry(
  { root, holder }: PathMatch,
  [name = "", ...below]: readonly string[],
  yaml: string,
  beside?: YamlNode,
): Edit {
  const { document } = root;
  const { written } = holder;
  if (root.isJson) return at(holder, IN_JSON);
  const isNumber =
    /^(?:0|[1-9]\d*)$/.test(name) &&
    holder.children().some(({ start }) => /\d/.test(document.source.charAt(start)));
  if (written.syntax === "jinja") {
    const code = valueAsJinja(parseValue(yaml));
    if (code === undefined || written.value.type !== "Dict") return at(holder, NOT_AN_EXPRESSION);
    const value = below.reduceRight((inner, key) => `{${jinjaString(key)}: ${inner}}`, code);
    const pair = inQuotesOf(
      root,
      holder.children().at(-1) ?? holder,
      `${isNumber ? name : jinjaString(name)}: ${value}`,
    );
    return at(holder, addPair(document, written.value, pair));
  }
  const nest = (inner: string, key: string): string =>
    entrySnippet(yamlString(key), inner, styleOf(document), false);
  const value = below.reduceRight(nest, yaml);
  if (written.syntax === "yaml") {
    const isList = holder.shape === "list";
    const entry = (): string =>
      entrySnippet(
        isNumber ? name : yamlString(name),
        value,
        styleOf(document),
        isList || written.node.kind === "item",
      );
    return insertion(
      written.node,
      () => (isList ? itemSnippet(entry()) : entry()),
      value,
      beside ? { beside } : {},
    );
  }
  const { body } = written;
  const last =
    beside ??
    document.roots(body).findLast(({ kind, context }) => kind === "entry" && context === body.context);
  if (last) return edit.addTopLevelEntry(last, name, value);
  const { source } = document;
  if (body.scope || document.template.tags.length > 0 || /^\ufeff?\s*[^\s#]/m.test(source))
    return at(
      holder,
      refusal("unproved", "no top-level key is there in every Jinja branch for it to follow"),
    );
  const text = `${/[^\n\ufeff]$/.test(source) ? "\n" : ""}${nest(value, name)}\n`;
  const end = source.length;
  return edit.raw(document, [{ start: end, end, text: fitted(text, 0, source, end) }]);
}

/** `isRefilled` says that the same change gives the mapping another entry. */
export function removeEntries(
  { root, holder }: PathMatch,
  entries: readonly WrittenValue[],
  isRefilled = false,
): Edit[] {
  const { written, parent } = holder;
  if (root.isJson) return entries.map((entry) => at(entry, IN_JSON));
  if (written.syntax !== "jinja") {
    // `- NAME: value` goes with its dash.
    const isWholeItem =
      !isRefilled && parent && !holder.key && !holder.hasHoles && holder.children().length === entries.length;
    return nodesOf(isWholeItem ? [holder] : entries).map(edit.remove);
  }
  const [first] = entries;
  if (!first || written.value.type !== "Dict") return [];
  if (entries.some((entry) => mutates(root, entry))) return [at(first, MUTATES)];
  return [at(first, removePairs(root.document, written.value, new Set(entries.map(({ start }) => start))))];
}

/** Lets `--verify` expect another value under the key `name` of a spot. */
export function intendingKey({ root, holder }: PathMatch, name: string, made: Edit): Edit {
  if (root.call) return root.call.intending(made, ...(root.above ?? []));
  const pillar = pillarKeyOf(root, holder);
  if (!pillar) return intendingFile(made);
  const key = pillar.isWhole && name !== "*" ? [...pillar.key, name] : pillar.key;
  return edit.intending(made, { kind: "pillar", key: key.join(":") });
}

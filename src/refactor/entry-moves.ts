// Moves an entry of a mapping to another parent or depth, in the file that has it.
import { memoized } from "../base/maps.ts";
import { jumpsBetween } from "../document/loop-control.ts";
import type { YamlNode } from "../document/node.ts";
import { yamlString } from "../edit/quote.ts";
import { portableYaml } from "../edit/relocate.ts";
import { entrySnippet } from "../edit/snippet.ts";
import { styleOf } from "../edit/style.ts";
import { holds, spansOver } from "../jinja/source.ts";
import { namesIn } from "../jinja/walk.ts";
import { entryAt } from "../model/keys/entry-at.ts";
import { KeyReferences } from "../model/keys/references.ts";
import { lineOf, nodesOf, type WrittenValue } from "../model/keys/written-values.ts";
import { mutationsIn } from "../model/readers/mutations.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { type Literal, siteKey } from "../model/values/text.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit } from "../salt/edit.ts";
import { addEntry, removeEntries } from "./key-edits.ts";
import type { KeyMove } from "./key-moves.ts";
import { stringLike } from "./spelling.ts";

/** The value of such a block scalar depends on what follows its last line. */
const KEEPS_NEWLINE = /(?:^|\s)[|>]\d?\s*(?:#.*)?$/m;
const KEEPS_BLANK_LINES = /(?:^|\s)[|>]\d?\+\d?\s*$/m;
/** An anchor or an alias. */
const LINK = /[&*][\w-]+/g;
const BRANCH_TAG = /^(?:if|elif|else|endif|for|endfor)$/;

/** The value of an entry, as YAML at column 0. */
function valueText(node: YamlNode): string | undefined {
  const yaml = portableYaml(node)?.slice(node.indicatorEnd - node.start);
  if (yaml === undefined || /^\s*[&#!]/.test(yaml)) return undefined;
  const margin = /^[ \t]*\r?\n( *)/.exec(yaml)?.[1];
  return margin === undefined
    ? yaml.trim()
    : yaml.replace(new RegExp(`\n {0,${margin.length}}`, "g"), "\n").trim();
}

const contextOf = ({ written }: WrittenValue): unknown =>
  written.syntax === "yaml"
    ? written.node.context
    : written.syntax === "top"
      ? written.body.context
      : undefined;

export class EntryMover {
  readonly #tree: SaltTree;
  readonly #move: KeyMove;

  constructor(tree: SaltTree, move: KeyMove) {
    this.#tree = tree;
    this.#move = move;
  }

  /** The edits that move the entry whose key is a literal. Absent if its file lacks the parents that change, or Jinja stands between. */
  move(key: Literal): Edit[] | undefined {
    const { from, to } = this.#move;
    const { spot, entry } = entryAt(this.#tree, key) ?? {};
    if (!spot || !entry) return undefined;
    const line = lineOf(entry).slice(-from.length);
    let holder = line[0]?.parent;
    if (!holder || line.map(({ label }) => label).join("\n") !== from.join("\n")) return undefined;
    // A parent may be a namesake, as in a data file of which pillar takes one part.
    const isParent = ({ start }: WrittenValue, level: number): boolean =>
      this.#parentsAt(level).has(siteKey({ path: key.path, start }));
    if (!line.slice(0, -1).every(isParent)) return undefined;
    const { root } = spot;
    const { written } = entry;
    const value =
      written.syntax === "yaml"
        ? valueText(written.node)
        : written.syntax === "jinja"
          ? `{{ ${root.document.textOf(written.value)} }}`
          : undefined;
    if (value === undefined) return undefined;

    let rest = to;
    while (rest.length > 1) {
      const [next, other]: WrittenValue[] = holder
        .children()
        .filter((child) => child !== entry && child.label === rest[0]);
      if (!next) break;
      if (other || (next.shape !== "mapping" && next.shape !== "empty")) return undefined;
      [holder, rest] = [next, rest.slice(1)];
    }
    // Two branches that each made the new parent could both be printed.
    if (contextOf(holder) !== contextOf(entry)) return undefined;
    const [goal] = nodesOf([holder]);
    const ends = goal ? [goal.start, goal.end] : [lineOf(entry)[0]?.start ?? key.start];
    if (ends.some((end) => jumpsBetween(root.document, key.start, end))) return undefined;
    // A new parent would hide one that `<<` brings, or clash with one that Jinja prints.
    if (holder.merged?.includes(rest[0] ?? "") || (holder.hasHoles && rest.length > 1)) return undefined;
    const { source } = root.document;
    const endsLine = source.endsWith("\n");
    if (KEEPS_BLANK_LINES.test(value) || (!endsLine && KEEPS_NEWLINE.test(source))) return undefined;
    const [outermost] = nodesOf(line);
    const isAlone = line.slice(0, -1).every((each) => each.children().length === 1 && !each.hasHoles);
    if (
      outermost &&
      holder === line[0]?.parent &&
      isAlone &&
      !outermost.inFlow &&
      portableYaml(outermost) &&
      (line.length === 1 || !/[#&]/.test(outermost.source))
    ) {
      const style = styleOf(root.document);
      const nested = (names: readonly string[], yaml: string): string =>
        names.reduceRight((inner, name) => entrySnippet(yamlString(name), inner, style, false), yaml);
      const emptied = from.length > 1 ? `${nested(from.slice(0, -1), "{}")}\n` : "";
      return [edit.replace(outermost, emptied + nested(rest, value))];
    }
    if (written.syntax === "jinja" && holder === entry.parent) {
      const { document } = root;
      const [first = "", ...below] = rest.map((name) => stringLike(document.source, key, name));
      const code = below.reduceRight((inner, name) => `{${name}: ${inner}}`, document.textOf(written.value));
      return [
        edit.replaceExpression(document, key, first),
        edit.replaceExpression(document, written.value, code),
      ];
    }
    if (written.syntax === "yaml" && this.#dependsOnPlace(root.document, written.node, holder))
      return undefined;
    return [
      ...removeEntries(spot, [entry], holder === entry.parent),
      addEntry({ ...spot, holder }, rest, value),
    ];
  }

  /** Where each of the parents that change is written. */
  readonly #parentsAt = memoized((level: number): ReadonlySet<string> => {
    const { store, kept, from } = this.#move;
    const { certain } = new KeyReferences(this.#tree, store, [...kept, ...from.slice(0, level + 1)]);
    return new Set(certain.flatMap(({ spelling }) => (spelling ? siteKey(spelling.literal) : [])));
  });

  /** Whether an entry could mean something else at the end of `holder`, or change what the lines between mean. */
  #dependsOnPlace(document: SaltDocument, node: YamlNode, { written }: WrittenValue): boolean {
    const goal =
      written.syntax === "yaml" ? written.node : written.syntax === "top" ? written.body : written.value;
    const way = {
      start: holds(goal, node) ? node.start : Math.min(goal.start, node.start),
      end: Math.max(goal.end, node.end),
    };
    const { source, template } = document;
    const between = source.slice(way.start, node.start) + source.slice(node.end, way.end);
    const links = new Set(between.match(LINK));
    const crossesLink = (node.source.match(LINK) ?? []).some(
      (link) => links.has(`&${link.slice(1)}`) || (link.startsWith("&") && links.has(`*${link.slice(1)}`)),
    );
    const readsNames = spansOver(template.tags, node).some(
      ({ expressions }) => expressions.flatMap(namesIn).length > 0,
    );
    return (
      crossesLink ||
      (readsNames &&
        (spansOver(template.tags, way).some(
          ({ kind, name }) => kind === "statement" && !BRANCH_TAG.test(name),
        ) ||
          mutationsIn(this.#tree, document).some(({ tag }) => holds(way, tag))))
    );
  }
}

// Moves an entry of a mapping to another parent or depth, in the file that has it.
import { memoized } from "../base/maps.ts";
import type { Context } from "../document/context.ts";
import { canCoexist } from "../document/logic.ts";
import { jumpsBetween } from "../document/loop-control.ts";
import type { YamlNode } from "../document/node.ts";
import { yamlString } from "../edit/quote.ts";
import { replaceNode } from "../edit/replace.ts";
import { entrySnippet } from "../edit/snippet.ts";
import { styleOf } from "../edit/style.ts";
import type { Span } from "../jinja/ast.ts";
import { holds, spansOver } from "../jinja/source.ts";
import { namesIn } from "../jinja/walk.ts";
import type { KeyMove } from "../model/keys/displaced.ts";
import { entryAt } from "../model/keys/entry-at.ts";
import { KeyReferences } from "../model/keys/references.ts";
import { lineOf, nodesOf, type WrittenValue } from "../model/keys/written-values.ts";
import { mutationsIn } from "../model/readers/mutations.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { type Literal, siteKey } from "../model/values/text.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit, editAt } from "../salt/edit.ts";
import { entryText } from "./entry-text.ts";
import { addEntry, removeEntries } from "./key-edits.ts";
import { editInExpression } from "./key-renames.ts";
import { stringLike } from "./spelling.ts";

/** The value of such a block scalar depends on what follows its last line. */
const KEEPS_NEWLINE = /(?:^|\s)[|>]\d?\s*(?:#.*)?$/m;
const KEEPS_BLANK_LINES = /(?:^|\s)[|>]\d?\+\d?\s*$/m;
/** An anchor or an alias. */
const LINK = /[&*][\w-]+/g;
const BRANCH_TAG = /^(?:if|elif|else|endif|for|endfor)$/;

const contextOf = ({ written }: WrittenValue): Context | undefined =>
  written.syntax === "yaml"
    ? written.node.context
    : written.syntax === "top"
      ? written.body.context
      : undefined;

const NO_PARENTS = "it is not written under the parents that change";

/** Whether one render can have both. */
function canMeet(...entries: readonly WrittenValue[]): boolean {
  return canCoexist(...entries.flatMap((each) => contextOf(each) ?? []));
}

/** As `edit.replace`, but a comment after the node follows the last new line, and not the first. */
function replaceBeforeComment(node: YamlNode, yaml: string): Edit {
  const made = replaceNode(node, yaml);
  if (made.kind !== "placement") return editAt(node, () => made);
  const attempts = made.attempts.filter(({ splices }) => splices.length === 1);
  return editAt(node, () => ({ ...made, attempts }), yaml);
}

/** Joins edits to nested Jinja mappings, since the proof takes no expression inside another. */
function asOneEdit({ path, source }: SaltDocument, { start, end }: Span, edits: Edit[]): Edit[] {
  const ways = edits.map(({ operation }) =>
    operation.kind === "placement" ? operation.attempts[0] : undefined,
  );
  if (!ways.every((way) => way !== undefined)) return edits;
  return [
    editInExpression(
      path,
      source,
      { start, end },
      ways.flatMap(({ splices }) => splices),
    ),
  ];
}

export class EntryMover {
  readonly #tree: SaltTree;
  readonly #move: KeyMove;

  constructor(tree: SaltTree, move: KeyMove) {
    this.#tree = tree;
    this.#move = move;
  }

  /** The edits that move the entry whose key is a literal, or why it cannot be moved. */
  move(key: Literal): Edit[] | string {
    const { from, to } = this.#move;
    const { spot, entry } = entryAt(this.#tree, key) ?? {};
    if (!spot || !entry) return "it is not written as an entry of a mapping";
    const line = lineOf(entry).slice(-from.length);
    let holder = line[0]?.parent;
    if (!holder || line.map(({ label }) => label).join("\n") !== from.join("\n")) return NO_PARENTS;
    // A parent may be a namesake, as in a data file of which pillar takes one part.
    const isParent = ({ start }: WrittenValue, level: number): boolean =>
      this.#parentsAt(level).has(siteKey({ path: key.path, start }));
    if (!line.slice(0, -1).every(isParent)) return NO_PARENTS;
    const { root } = spot;
    const { written } = entry;
    if (written.syntax === "top") return NO_PARENTS;
    const text =
      written.syntax === "yaml"
        ? entryText(written.node)
        : { value: `{{ ${root.document.textOf(written.value)} }}`, comment: "" };
    if (typeof text === "string") return text;
    const { value, comment } = text;

    let rest = to;
    while (rest.length > 1) {
      const [next, other]: WrittenValue[] = holder
        .children()
        .filter((child) => child !== entry && child.label === rest[0] && canMeet(child, entry));
      if (!next) break;
      if (other) return "its new parent is written more than once";
      if (next.shape !== "mapping" && next.shape !== "empty")
        return "its new parent is not written out as a mapping";
      [holder, rest] = [next, rest.slice(1)];
    }
    const [outermost] = nodesOf(line);
    // Salt rejects a key that is printed twice, so no other branch can put the new one beside the old.
    const isBeside = holder === line[0]?.parent && outermost?.context === contextOf(entry);
    const isInBranch = contextOf(holder) !== contextOf(entry);
    if (isInBranch && !isBeside) return "it is in another Jinja branch than its new parent";
    const [goal] = nodesOf([holder]);
    const ends = goal ? [goal.start, goal.end] : [lineOf(entry)[0]?.start ?? key.start];
    if (ends.some((end) => jumpsBetween(root.document, key.start, end)))
      return "a `break` or a `continue` stands between its old place and its new one";
    if (holder.merged?.includes(rest[0] ?? "")) return "it would hide a key that `<<` brings";
    if (holder.hasHoles && rest.length > 1)
      return "Jinja prints keys beside it, and may print its new parent";
    const { source } = root.document;
    const endsLine = source.endsWith("\n");
    if (KEEPS_BLANK_LINES.test(value) || (!endsLine && KEEPS_NEWLINE.test(source)))
      return "a block scalar would gain or lose a line break";
    const isAlone = line.slice(0, -1).every((each) => each.children().length === 1 && !each.hasHoles);
    if (
      outermost &&
      holder === line[0]?.parent &&
      isAlone &&
      !outermost.inFlow &&
      typeof entryText(outermost) !== "string" &&
      (line.length === 1 || !/[#&]/.test(outermost.source))
    ) {
      const style = styleOf(root.document);
      const nested = (names: readonly string[], yaml: string): string =>
        names.reduceRight((inner, name) => entrySnippet(yamlString(name), inner, style, false), yaml);
      const emptied = from.length > 1 ? `${nested(from.slice(0, -1), "{}")}\n` : "";
      return [replaceBeforeComment(outermost, emptied + nested(rest, value))];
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
      return "it would pass a Jinja statement, an anchor or an alias that may depend on the order";
    const isIntoFlow = goal?.inFlow || goal?.children.some(({ inFlow }) => inFlow);
    if (isIntoFlow && /(?:^|\s)#/.test(value + comment) && (comment || value.includes("\n")))
      return "its comment cannot be written inside `{ }`";
    const edits = [
      ...removeEntries(spot, [entry], holder === entry.parent),
      addEntry({ ...spot, holder }, rest, value + comment, isInBranch ? outermost : undefined),
    ];
    const outer = line[0]?.parent?.written;
    return outer?.syntax === "jinja" ? asOneEdit(root.document, outer.value, edits) : edits;
  }

  /** Where each of the parents that change is written. */
  readonly #parentsAt = memoized((level: number): ReadonlySet<string> => {
    const { store, kept, from } = this.#move;
    const { certain } = KeyReferences.in(this.#tree, store, [...kept, ...from.slice(0, level + 1)]);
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

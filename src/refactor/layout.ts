import type { Body } from "../document/context.ts";
import { covers } from "../document/logic.ts";
import type { YamlNode } from "../document/node.ts";
import { type Effect, OLD_VALUE, placement } from "../edit/operation.ts";
import { nestValue } from "../edit/replace.ts";
import { paddingOf } from "../edit/spacing.ts";
import { trailingSpaces } from "../edit/trailing.ts";
import type { Span, Tag } from "../jinja/ast.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit, editAt } from "../salt/edit.ts";
import { isKnownModule } from "../salt/modules.ts";
import { printsData } from "./folds.ts";

/** Edits that put a space inside each delimiter of a tag that lacks one: one edit for each line. */
export function padTag(document: SaltDocument, tag: Tag): Edit[] {
  return paddingOf(document, tag).map((splices) => edit.reformatTags(document, splices));
}

/** `${#name}` in a shell script and `{#NAME}` in a Zabbix key, which Jinja takes for the start of a comment. */
export function isAccidentalComment(document: SaltDocument, tag: Tag): boolean {
  return /^\{#[\w.@*[\]]*\}/.test(document.textOf(tag));
}

/** Each run of whitespace that ends a line. It has an edit unless it may be part of a value or of printed text. */
export function trimLines(
  document: SaltDocument,
  tree: SaltTree,
): { path: string; start: number; trim: Edit | undefined }[] {
  const { path } = document;
  const isData = printsData(document, tree);
  const verdicts = new Map<Body, boolean>();
  const isYaml = (body: Body): boolean => {
    const block = body.scope?.tag.name;
    if (block !== "macro") return block ? block === "load_yaml" : isData;
    const verdict =
      verdicts.get(body) ??
      (isData && document.callsIn(body, undefined).some(({ module }) => isKnownModule(module)));
    verdicts.set(body, verdict);
    return verdict;
  };
  return trailingSpaces(document, isYaml).map(({ start, removal }) => ({
    path,
    start,
    trim: removal && { path, start, operation: removal },
  }));
}

/**
 * Indents the entries that follow the first of a list item, so that they become its value. Absent where
 * some branch has none, or Jinja indents lines of its own there.
 */
export function indentUnder(first: YamlNode): Edit | undefined {
  const [item] = first.parents;
  const [head, ...rest] = item?.children ?? [];
  const contexts = rest.map(({ context }) => context);
  if (!item || head !== first || item.inFlow || !covers(contexts, first.context)) return undefined;
  if (item.holes.length > 0 || /\bindent\b/.test(item.source)) return undefined;
  const key = first.key?.source ?? "";
  // Nesting writes a line for the key and shifts the rest. This key has its line already.
  const shifts = nestValue(item, key).attempts[0]?.splices.slice(1) ?? [];
  const effects: Effect[] = [
    { kind: "remove", node: first.id },
    { kind: "value", node: item.id, yaml: `k:\n  ${key}: ${OLD_VALUE}` },
  ];
  return editAt(first, () => placement(effects, shifts));
}

/** The whole lines that a place, or a span, is on. */
export function linesAt({ source }: SaltDocument, { start = 0, end = start }: Partial<Span>): string[] {
  const lineEnd = source.indexOf("\n", end);
  const lineStart = start === 0 ? 0 : source.lastIndexOf("\n", start - 1) + 1;
  return source.slice(lineStart, lineEnd < 0 ? undefined : lineEnd).split("\n");
}

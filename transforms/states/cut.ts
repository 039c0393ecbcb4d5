import {
  bodiesOf,
  dropUnused,
  type Edit,
  type Effect,
  emptiedBlocks,
  firstEndingAfter,
  joined,
  ownLines,
  placement,
  preview,
  printedBy,
  type SaltDocument,
  type SaltTree,
  type Span,
  type Splice,
  spanAt,
  spansOver,
  type TemplateNode,
  walkNodes,
  withComment,
  type YamlNode,
} from "salt-codemod/internal";

/**
 * Removes top-level nodes with their comments, and the blocks, `set`s and imports that served only them.
 * `others` are the same change's other edits to the file, which may take away the last read of a variable too.
 */
export function cutStates(
  tree: SaltTree,
  document: SaltDocument,
  nodes: readonly YamlNode[],
  others: readonly Edit[],
): Edit[] {
  const { path, source } = document;
  const effects = nodes.map(({ id }): Effect => ({ kind: "remove", node: id }));
  const comments = nodes.map((node) => ({ start: withComment(document, node).start, end: node.start }));
  const printed = joined([...nodes.flatMap(printedBy), ...comments.filter(({ start, end }) => start < end)]);
  const hulls = joined([...nodes, ...comments]);
  const bodies = [...new Set(nodes.map(({ body }) => body.context.nodes))];
  let gone = [...printed, ...bodies.flatMap((body) => emptiedBlocks(body, printed, hulls, source))];
  const inserted = others.flatMap(splicesOf).flatMap(({ start, end }) => (start === end ? start : []));
  let plainer: Splice[][] = [];
  for (;;) {
    const ways = [...waysToErase(source, withEmptied(document, gone, inserted), inserted), ...plainer];
    const cut = { path, start: nodes[0]?.start ?? 0, operation: placement(effects, ...ways) };
    const changed = preview(document, [{ description: "", edits: [cut, ...others] }]);
    const unused = changed.made.length > 0 ? dropUnused(tree, changed, true, []) : [];
    const edits = unused.map(({ edits: [only] }) => only);
    const erased = edits
      .flatMap(erasedBy)
      .filter(({ start, end }) => !spanAt(joined(gone), (start + end) >> 1));
    if (erased.length === 0) return [cut, ...edits.filter((each) => erasedBy(each).length === 0)];
    gone = [...gone, ...erased];
    plainer = ways;
  }
}

/** An insertion, without the blank line above it if the cuts leave nothing there. */
export function withoutGapAtTop(made: Edit, cuts: readonly Edit[]): Edit {
  const { operation } = made;
  const [top] = joined(cuts.flatMap(erasedBy));
  if (operation.kind !== "placement" || !top || top.start > 1) return made;
  const closed = (splice: Splice): Splice =>
    splice.start <= top.end ? { ...splice, text: splice.text.replace(/^\r?\n/, "") } : splice;
  const attempts = operation.attempts.map((attempt) => ({
    ...attempt,
    splices: attempt.splices.map(closed),
  }));
  return { ...made, operation: { ...operation, attempts } };
}

const splicesOf = ({ operation }: Edit): readonly Splice[] =>
  operation.kind === "placement" ? (operation.attempts[0]?.splices ?? []) : [];

const erasedBy = (made: Edit): Splice[] => splicesOf(made).filter(({ text }) => text === "");

/** Erases spans, each parted where another edit inserts, so that the two do not collide. */
function erasing(spans: readonly Span[], offsets: readonly number[]): Splice[] {
  return spans.flatMap(({ start, end }) => {
    const starts = [start, ...offsets.filter((at) => start < at && at < end).sort((a, b) => a - b)];
    return starts.map((at, index) => ({ start: at, end: starts[index + 1] ?? end, text: "" }));
  });
}

/** Some spans, with each block and each last `else` that they leave empty. An `else` stays if it has one of `inserted`. */
function withEmptied(
  { template, source }: SaltDocument,
  spans: readonly Span[],
  inserted: readonly number[],
): Span[] {
  const gone = joined(spans);
  const isBlank = ({ start, end }: Span): boolean => {
    let at = start;
    for (const span of spansOver(gone, { start, end })) {
      if (source.slice(at, Math.max(at, span.start)).trim()) return false;
      at = span.end;
    }
    return !source.slice(at, Math.max(at, end)).trim();
  };
  const isTouched = ({ start, end }: Span): boolean =>
    (gone[firstEndingAfter(gone, start)]?.start ?? end) < end;
  const isEmptied = (node: TemplateNode): boolean =>
    node.type === "If" || node.type === "For" || (node.type === "Scope" && node.tag.name === "with")
      ? isTouched(node) && bodiesOf(node).every((body) => body.every(isEmptied))
      : isBlank(node);
  const emptied: Span[] = [];
  walkNodes(template.body, (node) => {
    if (node.type === "Text" || !isTouched(node)) return false;
    const last = node.type === "If" ? node.arms.at(-1) : undefined;
    const isRefilled = last && inserted.some((at) => last.start <= at && at <= last.end);
    if (isEmptied(node)) emptied.push(node);
    else if (last?.tag && !isRefilled && isTouched(last) && last.body.every(isEmptied))
      emptied.push({ start: last.tag.start, end: last.end });
    return true;
  });
  return [...gone, ...emptied].map(({ start, end }) => {
    const text = source.slice(start, end);
    return { start: end - text.trimStart().length, end: start + text.trimEnd().length };
  });
}

/** Best first: with the blank lines that set them apart, as whole lines, and alone. */
function waysToErase(source: string, spans: readonly Span[], inserted: readonly number[]): Splice[][] {
  const runs = joined(spans, (from, to) => !source.slice(from, to).trim());
  const lines = runs.map((span) => ownLines(source, span) ?? span);
  return [lines.map((span) => withBlankLines(source, span, inserted)), lines, runs].map((way) =>
    erasing(joined(way), inserted),
  );
}

/** Takes the blank lines on one side, so that the neighbours are as far apart as they were from it. */
function withBlankLines(source: string, { start, end }: Span, inserted: readonly number[]): Span {
  const blank = /(?:[ \t]*\r?\n)*/y;
  blank.lastIndex = end;
  blank.test(source);
  const after = source[end - 1] === "\n" ? blank.lastIndex : end;
  const head = source.slice(0, start).trimEnd();
  const before = head ? Math.min(start, source.indexOf("\n", head.length) + 1 || start) : start;
  // What is inserted in its place brings its own blank line.
  if (inserted.some((at) => start <= at && at < end)) return { start, end: after };
  if (after === source.length) return { start: before, end: after };
  const isLastInBlock = after === end && /^\s*\{%[-+]?\s*(?:end|else|elif)/.test(source.slice(end, end + 80));
  if (isLastInBlock) return { start: before, end };
  const isFirst = !head || /\{%[-+]?\s*(?:if|for|else|elif)\b/.test(head.slice(head.lastIndexOf("\n") + 1));
  return { start, end: isFirst || before < start ? after : end };
}

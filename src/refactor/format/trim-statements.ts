import { isLineStart, skipSpacesBack } from "../../edit/lines.ts";
import type { Attempt } from "../../edit/operation.ts";
import { sorted } from "../../edit/splice.ts";
import { firstIndex, spanAt } from "../../jinja/source.ts";
import { skipSpace } from "../../jinja/whitespace.ts";
import { nodeBefore, valueAt } from "./nodes.ts";
import type { Sheet } from "./sheet.ts";
import { linkedRuns, type TagRun } from "./tag-runs.ts";

/** Writes `{%-` at the start of each line where that takes away only blank lines between nodes. A block's tags go together. */
export function trimStatements(sheet: Sheet): Attempt[] {
  const { document, body } = sheet;
  const { source } = document;
  return linkedRuns(document, body).flatMap((runs): Attempt[] => {
    const tags = sorted(runs.flatMap((run) => run.tags)).filter(
      ({ kind, name, open, start }) =>
        kind === "statement" &&
        open === "" &&
        !name.endsWith("raw") &&
        isLineStart(source, skipSpacesBack(source, start)),
    );
    if (tags.length === 0 || !runs.every((run) => run.endsLine && !mayBeInValue(sheet, run))) return [];
    return [
      {
        proof: "data",
        splices: tags.map(({ start }) => ({ start: start + 1, end: start + 2, text: "%-" })),
        effects: tags.map(({ start }) => ({ kind: "trim", tag: start })),
      },
    ];
  });
}

function mayBeInValue({ document, nodes, printers }: Sheet, run: TagRun): boolean {
  if (document.sectionAt(run.start)?.content.unseen.length) return true;
  const last = nodeBefore(nodes, run.start);
  const value = last && valueAt(last, run.start);
  if (value && value.start !== last.flow?.start) return true;
  const printer = printers[firstIndex(printers, ({ start }) => start > run.start) - 1];
  if (printer && skipSpace(document.source, printer.end) === run.start) return true;
  const isBeforePrinter = spanAt(printers, skipSpace(document.source, run.end)) !== undefined;
  return isBeforePrinter && last?.scalars.some(({ style }) => style === "block") === true;
}

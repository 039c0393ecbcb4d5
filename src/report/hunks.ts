import { diffArrays, type StructuredPatchHunk } from "diff";
import type { Splice } from "../edit/splice.ts";

const CONTEXT = 3;
/** Past this many differing lines in one spliced run, the search for the shortest diff is not worth it. */
const MAX_SEARCH = 1000;

/** Lines `from` up to `to` of the old text, counted from 0, give way to `added`. */
interface Block {
  readonly from: number;
  to: number;
  readonly added: string[];
}

/** The hunks of a unified diff. Only the lines that the splices touch are compared. */
export function hunks(before: string, splices: readonly Splice[]): StructuredPatchHunk[] {
  const old = splitLines(before);
  const groups: Block[][] = [];
  for (const block of changedBlocks(before, old, splices)) {
    const group = groups.at(-1);
    if (group && block.from - (group.at(-1) as Block).to <= 2 * CONTEXT) group.push(block);
    else groups.push([block]);
  }

  let shift = 0;
  return groups.map((group) => {
    const start = Math.max(0, (group[0] as Block).from - CONTEXT);
    const end = Math.min(old.length, (group.at(-1) as Block).to + CONTEXT);
    const lines: string[] = [];
    const print = (sign: string, texts: readonly string[]): void => {
      for (const text of texts) {
        if (text.endsWith("\n")) lines.push(sign + text.slice(0, -1));
        else lines.push(sign + text, "\\ No newline at end of file");
      }
    };
    let at = start;
    let growth = 0;
    for (const { from, to, added } of group) {
      print(" ", old.slice(at, from));
      print("-", old.slice(from, to));
      print("+", added);
      growth += added.length - (to - from);
      at = to;
    }
    print(" ", old.slice(at, end));
    const newStart = start + 1 + shift;
    shift += growth;
    return { oldStart: start + 1, oldLines: end - start, newStart, newLines: end - start + growth, lines };
  });
}

function changedBlocks(before: string, old: readonly string[], splices: readonly Splice[]): Block[] {
  const blocks: Block[] = [];
  for (const run of splicedRuns(before, old, splices)) {
    let at = run.from;
    for (const { added, removed, value } of compare(old.slice(run.from, run.to), run.added)) {
      if (added || removed) {
        if (blocks.at(-1)?.to !== at) blocks.push({ from: at, to: at, added: [] });
        const block = blocks.at(-1) as Block;
        if (removed) block.to += value.length;
        else for (const line of value) block.added.push(line);
      }
      if (!added) at += value.length;
    }
  }
  return blocks;
}

/** Widens the splices to whole lines, joining those that share one. */
function splicedRuns(before: string, old: readonly string[], splices: readonly Splice[]): Block[] {
  let line = 0;
  let lineStart = 0;
  const lineEnd = (): number => lineStart + (old[line]?.length ?? 0);
  const isOnLine = (offset: number): boolean => offset < lineEnd() || !old[line]?.endsWith("\n");
  const seek = (offset: number): void => {
    for (; !isOnLine(offset); line++) lineStart = lineEnd();
  };

  const runs: Block[] = [];
  let index = 0;
  for (let splice = splices[0]; splice; ) {
    seek(splice.start);
    const from = line;
    let text = "";
    let at = lineStart;
    for (; splice && isOnLine(splice.start); splice = splices[++index]) {
      text += before.slice(at, splice.start) + splice.text;
      at = splice.end;
      seek(at);
    }
    const added = splitLines(text + before.slice(at, lineEnd()));
    runs.push({ from, to: Math.min(line + 1, old.length), added });
  }
  return runs;
}

function compare(old: string[], now: string[]): { added?: boolean; removed?: boolean; value: string[] }[] {
  const shortest = old.length > 0 && now.length > 0 && diffArrays(old, now, { maxEditLength: MAX_SEARCH });
  const wholesale = [
    { removed: true, value: old },
    { added: true, value: now },
  ];
  return shortest || wholesale.filter(({ value }) => value.length > 0);
}

/** Each with its line feed. As in git, a lone carriage return ends no line. */
function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

import { join, relative } from "node:path";
import { type Paint, painter, type TextStyle } from "../report/paint.ts";
import { visible, visibleLines } from "../report/words.ts";
import { within } from "../run/disk/root.ts";

const PROGRESS_DELAY_MS = 300;
const PROGRESS_INTERVAL_MS = 80;
const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

let progressShown = false;

/** The product of a command goes to standard output. */
export function print(text: string): void {
  clearProgress();
  process.stdout.write(text);
}

/** Words for the person who runs it go to standard error. */
export function tell(text: string): void {
  clearProgress();
  process.stderr.write(text);
}

export function warn(message: string | undefined): void {
  if (message) tell(`${paintFor(process.stderr)("yellow", "warning:")} ${visible(message)}\n`);
}

export function paintFor(stream: NodeJS.WriteStream): Paint {
  return painter(isCapable(stream) && !process.env.NO_COLOR);
}

/** Inside the tree, paths are shown from the working folder, so that an editor can open them. */
export function styleFor(stream: NodeJS.WriteStream, root: string): TextStyle {
  const cwd = process.cwd();
  const shown = within(root, cwd)
    ? (path: string) => relative(cwd, join(root, path))
    : (path: string) => path;
  return { paint: paintFor(stream), shown };
}

/** Draws when it is called, not on a timer: planning seldom yields to the event loop. */
export function progressBar(): ((done: number, total: number) => void) | undefined {
  if (!isCapable(process.stderr)) return undefined;
  let next = performance.now() + PROGRESS_DELAY_MS;
  return (done, total) => {
    if (performance.now() < next) return;
    next = performance.now() + PROGRESS_INTERVAL_MS;
    const bar = "#".repeat(Math.round((BAR_WIDTH * done) / Math.max(done, total, 1))).padEnd(BAR_WIDTH, "-");
    process.stderr.write(`${CLEAR_LINE}[${bar}] ${done}/${total} files`);
    progressShown = true;
  };
}

/** Rows with their columns lined up. */
export function table(rows: readonly (readonly string[])[], indent = ""): string {
  const cells = rows.map((row) => row.map(visible));
  const widths: number[] = [];
  for (const row of cells)
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  return cells
    .map(
      (row) =>
        `${indent}${row
          .map((cell, at) => cell.padEnd(widths[at] ?? 0))
          .join("  ")
          .trimEnd()}\n`,
    )
    .join("");
}

function clearProgress(): void {
  if (progressShown) process.stderr.write(CLEAR_LINE);
  progressShown = false;
}

function isCapable(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== "dumb";
}

export function indented(text = ""): string {
  return text && `${visibleLines(text.trimEnd()).replace(/^(?=.)/gm, "  ")}\n`;
}

/** A body under its title, or nothing if it is empty. */
export function section(title: string, body: string): string {
  return body && `${paintFor(process.stdout)("bold", title)}\n${body}`;
}

import { createInterface } from "node:readline";
import { renderDiff } from "../report/text.ts";
import { visible } from "../report/words.ts";
import type { ProposedChange, Reviewer } from "../run/plan.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { paintFor, tell } from "./terminal.ts";

const HELP = `y - make this change, and those it brings along
n - leave it
a - make this change and all that remain
q - quit: leave this change and all that remain, and keep those accepted
? - show this help
Nothing is written before this tree's last answer. Ctrl-C leaves its files as they were.
`;

/** Asks about each change, in the manner of `git add -p`. */
export function terminalReviewer(): Reviewer {
  const paint = paintFor(process.stderr);
  let forTheRest: boolean | undefined;

  return async (change, index, total) => {
    if (forTheRest !== undefined) return forTheRest;
    tell(`\n${renderDiff(change.files, paint)}${describe(change)}`);
    for (;;) {
      tell(paint("cyan", `(${index + 1}/${total}) Make this change [y,n,a,q,?]? `));
      const answer = (await readLine()).trim().toLowerCase();
      const choice = answer && ["yes", "no", "all", "quit"].find((word) => word.startsWith(answer));
      if (choice === "all" || choice === "quit") forTheRest = choice === "all";
      if (choice) return choice === "yes" || choice === "all";
      tell(HELP);
    }
  };

  function describe({ transform, description, unsafe, brings }: ProposedChange): string {
    const title =
      paint("bold", visible(`${transform}: ${description}`)) + (unsafe ? paint("yellow", " (unsafe)") : "");
    return `${[title, ...brings.map((other) => `  brings along: ${visible(other)}`)].join("\n")}\n`;
  }
}

let lines: AsyncIterator<string> | undefined;

/** The terminal edits the line and turns Ctrl-C into a signal. One reader keeps answers that are typed ahead. */
async function readLine(): Promise<string> {
  lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
  process.stdin.ref();
  const { done, value } = await lines.next();
  process.stdin.unref();
  if (!done) return value;
  tell("\n");
  throw new UsageError("the input ended before the last answer, so nothing was written");
}

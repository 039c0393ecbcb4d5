import type { TemplateNode, Text } from "../jinja/ast.ts";
import type { Chooser } from "./choices.ts";
import {
  armsTo,
  type Body,
  type BranchTree,
  type Context,
  type Fork,
  isInline,
  printsUnknownText,
} from "./context.ts";
import { Answers } from "./logic.ts";

/** The arms that a render has taken since its last line break, or the latest of them. */
type Route = readonly Context[];

/** For each thing that may stand on the current line, one way to get there: so many spaces, or `TEXT`. */
type Margins = Map<number, Route>;

const TEXT = -1;
const MOST_MARGINS = 8;
const MOST_STEPS = 16;
const MOST_VIEWS = 16;
/** At the left edge, this is the start of the key that follows, as in `{% if a %}/opt{% endif %}/etc/motd:`. */
const KEY_PREFIX = /^[^\s:#-][^\s:]*$/;

/** Whitespace control can leave a key at the left edge under some conditions, and run it into the line above under others. */
interface Shifts {
  /** Where such keys start. */
  readonly offsets: Set<number>;
  /** These show them at each of their margins, which no view of one state alone can. */
  readonly choosers: Chooser[];
}

export function shiftsIn(body: Body, outline: BranchTree, source: string): Shifts {
  const shifts: Shifts = { offsets: new Set(), choosers: [] };

  function after(nodes: readonly TemplateNode[], context: Context, before: Margins): Margins {
    let margins = before;
    for (const node of nodes) {
      if (node.type === "Text") margins = afterText(node, context, margins);
      else if (node.type === "If" || node.type === "For")
        margins = afterFork(outline.forks.get(node) as Fork, margins);
      else if (node.type === "Scope" && isInline(node)) margins = after(node.body, context, margins);
      else if (printsUnknownText(node)) margins = moved(margins, afterPrefix);
    }
    return margins;
  }

  function afterFork({ arms }: Fork, before: Margins): Margins {
    const margins: Margins = new Map();
    for (const arm of arms) {
      for (const [margin, earlier] of after(arm.nodes, arm, before))
        if (!margins.has(margin) && margins.size < MOST_MARGINS)
          margins.set(margin, [...earlier.slice(1 - MOST_STEPS), arm]);
    }
    return margins;
  }

  function afterText({ printed }: Text, context: Context, before: Margins): Margins {
    const text = source.slice(printed.start || Number(source.startsWith("\ufeff")), printed.end);
    if (before.size > 1 && before.has(0) && /^[^\s#]/.test(text)) {
      const choosers = [...before.values()].flatMap((route) => following(route, context));
      if (choosers.length > 1) shifts.offsets.add(printed.start);
      if (shifts.choosers.length < MOST_VIEWS) shifts.choosers.push(...choosers);
    }
    const lineStart = text.lastIndexOf("\n") + 1 || text.lastIndexOf("\r") + 1;
    const line = text.slice(lineStart);
    const margins = lineStart > 0 ? only(0) : before;
    if (line.trim()) return KEY_PREFIX.test(line) ? moved(margins, afterPrefix) : only(TEXT);
    return line ? moved(margins, (margin) => (margin === TEXT ? TEXT : margin + line.length)) : margins;
  }

  if (outline.forks.size > 0) after(body.context.nodes, body.context, only(0));
  return shifts;
}

const only = (margin: number): Margins => new Map([[margin, []]]);
const afterPrefix = (margin: number): number => (margin === 0 ? 0 : TEXT);

function moved(margins: Margins, move: (margin: number) => number): Margins {
  const result: Margins = new Map();
  for (const [margin, route] of margins) result.set(move(margin), route);
  return result;
}

/** A chooser that takes a route to a context, unless their conditions contradict each other. */
function following(route: Route, context: Context): Chooser[] {
  const arms = [context, ...route].flatMap(armsTo);
  const answers = new Answers();
  const taken = new Map<Fork, number>();
  for (const { fork, index } of arms) {
    if (!answers.allows(fork, index)) return [];
    answers.take(fork, index);
    taken.set(fork, index);
  }
  return [(fork) => taken.get(fork) ?? answers.takeNearest(fork, fork.arms.length - 1)];
}

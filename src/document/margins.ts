import type { TemplateNode, Text } from "../jinja/ast.ts";
import type { Chooser } from "./choices.ts";
import {
  armsTo,
  type Body,
  type Context,
  type Fork,
  isInline,
  type Outline,
  printsUnknownText,
} from "./context.ts";
import { Answers } from "./logic.ts";

/** The arms that a render has taken since its last line break, latest first. */
type Route = { readonly arm: Context; readonly earlier: Route } | undefined;

/** For each thing that may stand on the current line, one way to get there: so many spaces, or `TEXT`. */
type Margins = Map<number, Route>;

const TEXT = -1;
const MOST_MARGINS = 8;
const MOST_VIEWS = 16;

/** Whitespace control can leave a key at the left edge under some conditions, and run it into the line above under others. */
interface Shifts {
  /** Where such keys start. */
  readonly offsets: Set<number>;
  /** These show them at each of their margins, which no view of one state alone can. */
  readonly choosers: Chooser[];
}

export function shiftsIn(body: Body, outline: Outline, source: string): Shifts {
  const shifts: Shifts = { offsets: new Set(), choosers: [] };

  function after(nodes: readonly TemplateNode[], context: Context, before: Margins): Margins {
    let margins = before;
    for (const node of nodes) {
      if (node.type === "Text") margins = afterText(node, context, margins);
      else if (node.type === "If" || node.type === "For")
        margins = afterFork(outline.forks.get(node) as Fork, margins);
      else if (node.type === "Scope" && isInline(node)) margins = after(node.body, context, margins);
      else if (printsUnknownText(node)) margins = only(TEXT);
    }
    return margins;
  }

  function afterFork({ arms }: Fork, before: Margins): Margins {
    const margins: Margins = new Map();
    for (const arm of arms) {
      for (const [margin, earlier] of after(arm.nodes, arm, before))
        if (!margins.has(margin) && margins.size < MOST_MARGINS) margins.set(margin, { arm, earlier });
    }
    return margins;
  }

  function afterText({ printed }: Text, context: Context, before: Margins): Margins {
    const text = source.slice(printed.start, printed.end);
    if (before.size > 1 && before.has(0) && /^[^\s#]/.test(text)) {
      const choosers = [...before.values()].flatMap((route) => following(route, context));
      if (choosers.length > 1) shifts.offsets.add(printed.start);
      if (shifts.choosers.length < MOST_VIEWS) shifts.choosers.push(...choosers);
    }
    const lineStart = text.lastIndexOf("\n") + 1;
    const spaces = text.length - lineStart;
    if (text.trimEnd().length > lineStart) return only(TEXT);
    if (lineStart > 0) return only(spaces);
    return new Map([...before].map(([margin, route]) => [margin === TEXT ? TEXT : margin + spaces, route]));
  }

  if (outline.forks.size > 0) after(body.context.nodes, body.context, only(0));
  return shifts;
}

const only = (margin: number): Margins => new Map([[margin, undefined]]);

/** A chooser that takes a route to a context, unless their conditions contradict each other. */
function following(route: Route, context: Context): Chooser[] {
  const arms = armsTo(context);
  for (let step = route; step; step = step.earlier) arms.push(...armsTo(step.arm));
  const answers = new Answers();
  const taken = new Map<Fork, number>();
  for (const { fork, index } of arms) {
    if (!answers.allows(fork, index)) return [];
    answers.take(fork, index);
    taken.set(fork, index);
  }
  return [(fork) => taken.get(fork) ?? answers.takeNearest(fork, fork.arms.length - 1)];
}

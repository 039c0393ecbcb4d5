import type { Branch } from "../jinja/ast.ts";
import { firstEndingAfter } from "../jinja/source.ts";
import type { Fork } from "./context.ts";
import { type Rendering, render, type Section } from "./section.ts";
import type { YamlTemplate } from "./template.ts";
import { View } from "./view.ts";

/** How many such loops are tried for one section. */
const MOST_LOOPS = 4;

/** Whether one turn of a loop can run into the next: it opens with no line break, or ends in a `|+` scalar. */
function turnsJoin(loop: Branch, source: string): boolean {
  const first = loop.arms[0]?.body[0];
  const opensLine =
    first?.type === "Text" && /^ *\r?\n/.test(source.slice(first.printed.start, first.printed.end));
  return !opensLine || /[|>]\+/.test(source.slice(loop.start, loop.end));
}

/** Views in which a loop that ends in or just after a section, and whose turns can join, takes two turns. */
export function loopJoins(
  file: YamlTemplate,
  section: Section,
  isEdited: (loop: Branch) => boolean,
): Rendering[] {
  const { loops } = file.outline;
  const candidates = loops
    .slice(firstEndingAfter(loops, section.start), firstEndingAfter(loops, section.limit))
    .filter((loop) => isEdited(loop) && turnsJoin(loop, file.source));
  if (candidates.length === 0) return [];
  const chunks = [
    ...section.chunks,
    ...section.content.combinations.flatMap((each) => each.chunks.slice(0, 1)),
  ];
  return candidates.slice(-MOST_LOOPS).flatMap((loop) =>
    chunks.flatMap(({ view, head, column }) => {
      if (head < 0 || view.choices.get(loop.start) !== 0) return [];
      const start = Math.min(loop.start, view.sourceStart(head));
      const window = {
        start,
        end: section.limit,
        column: start === loop.start ? 0 : column,
        repeated: loop.start,
      };
      return [
        render(new View(file, view.body, ({ branch }: Fork) => view.choices.get(branch.start) ?? 0, window)),
      ];
    }),
  );
}

import type { YamlTemplate } from "../document/template.ts";

export interface Hole {
  readonly path: string;
  readonly start: number;
}

/** The lines of Jinja above a body's first entry, which are among the roots of no section. */
export function leadingHoles(file: YamlTemplate, body = file.main): Hole[] {
  const starts = file
    .layoutOf(body)
    .renderings.flatMap(({ view, chunks: [first] }) =>
      first && first.head < 0 ? first.holes.map(({ start }) => view.sourceStart(start)) : [],
    );
  return [...new Set(starts)].map((start) => ({ path: file.path, start }));
}

/** Where Jinja prints top-level entries that cannot be seen. */
export function topLevelHoles(file: YamlTemplate): Hole[] {
  const holes = [...leadingHoles(file), ...file.roots().filter(({ kind }) => kind === "hole")];
  return [...new Map(holes.map((hole) => [hole.start, hole])).values()];
}

// Cuts a file that Jinja or YAML reads into the places that hold text.
import {
  headerEnd,
  holds,
  isImportedIntoScalar,
  printsBare,
  printsYaml,
  type SaltDocument,
  type SaltTree,
  type Span,
  spanAt,
} from "salt-codemod/internal";
import type { TextPlace } from "./place.ts";
import { scalarPlaces } from "./scalars.ts";
import { stringPlaces } from "./strings.ts";
import { afterMark, commentPlace, printedPlace } from "./text.ts";

/** What `outer` has that is in none of `inner`. */
function outside(outer: Span, inner: readonly Span[]): Span[] {
  const gaps: Span[] = [];
  let at = outer.start;
  for (const { start, end } of [
    ...inner.toSorted((a, b) => a.start - b.start),
    { start: outer.end, end: outer.end },
  ]) {
    if (Math.min(start, outer.end) > at) gaps.push({ start: at, end: Math.min(start, outer.end) });
    at = Math.max(at, end);
  }
  return gaps;
}

export function placesIn(
  tree: SaltTree,
  document: SaltDocument,
  isYaml: boolean,
  mention: RegExp,
  isLimited: boolean,
): TextPlace[] {
  const { source, template, outline } = document;
  const start = isYaml || source.startsWith("#jinja2:") ? headerEnd(source) : afterMark(source);
  const inBodies = (): TextPlace[] =>
    outline.bodies.flatMap((body) => {
      if (!mention.test(document.textOf(body))) return [];
      const nested = outline.bodies.filter((each) => each !== body && holds(body, each));
      const own = outside({ start: Math.max(start, body.start), end: body.end }, nested);
      if (!printsYaml(tree, document, body)) {
        const isPrintedBare = body.scope?.name !== undefined && printsBare(source, body.scope.name);
        return own.map((span) => printedPlace(document, span, isPrintedBare ? "scalar" : undefined));
      }
      const nodes = [...new Set(document.roots(body).flatMap((root) => root.descendants()))];
      const scalars = scalarPlaces(tree, document, nodes, isLimited);
      const unread = document.unseen(body).flatMap((span) => outside(span, [...scalars, ...nested]));
      const rest = own.flatMap((span) =>
        outside(span, [...scalars.map((each) => withoutHeading(source, each)), ...unread]),
      );
      return [
        ...scalars,
        ...unread.map((span) => printedPlace(document, span, "unread")),
        ...rest.flatMap((span) => commentsIn(document, span)),
      ];
    });
  return [
    ...(isYaml
      ? inBodies()
      : [
          printedPlace(
            document,
            { start, end: source.length },
            isImportedIntoScalar(tree, document.path) ? "scalar" : undefined,
          ),
        ]),
    ...stringPlaces(document),
    ...template.tags.flatMap((tag) => (tag.kind === "comment" ? commentPlace(document, tag) : [])),
  ].sort((a, b) => a.start - b.start);
}

/** The first line of a block scalar may have a comment. */
function withoutHeading(source: string, { start, end }: Span): Span {
  return {
    start: /[|>]/.test(source.charAt(start)) ? Math.min(end, source.indexOf("\n", start) + 1 || end) : start,
    end,
  };
}

/** The YAML comments in a span that has no scalar. */
function commentsIn(document: SaltDocument, span: Span): TextPlace[] {
  const { source, template } = document;
  const places: TextPlace[] = [];
  const marks = /[#\n]/g;
  const next = (from: number, wanted: string): number => {
    marks.lastIndex = from;
    for (let found = marks.exec(source); found && found.index < span.end; found = marks.exec(source)) {
      const tag = spanAt(template.tags, found.index);
      if (tag) marks.lastIndex = tag.end;
      else if (found[0] === wanted) return found.index;
    }
    return span.end;
  };
  for (let at = next(span.start, "#"); at < span.end; at = next(at, "#")) {
    const start = at + 1;
    at = next(at, "\n");
    places.push(printedPlace(document, { start, end: source[at - 1] === "\r" ? at - 1 : at }, "comment"));
  }
  return places;
}

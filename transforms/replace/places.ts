// Cuts a file that Jinja or YAML reads into the places that hold text.
import { printsYaml, type SaltDocument, type SaltTree, type Span, spanAt } from "salt-codemod/internal";
import type { TextPlace } from "./place.ts";
import { scalarPlaces } from "./scalars.ts";
import { stringPlaces } from "./strings.ts";
import { commentPlace, printedPlace } from "./text.ts";

/** The lines that tell Salt how to read a file. */
const HEADER = /^\ufeff?(?:#!(?!\/).*\n)?(?:#jinja2:.*\n)?/;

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
  const start =
    isYaml || source.startsWith("#jinja2:")
      ? (HEADER.exec(source)?.[0].length ?? 0)
      : Number(source.startsWith("\ufeff"));
  const inBodies = (): TextPlace[] =>
    outline.bodies.flatMap((body) => {
      if (!mention.test(document.textOf(body))) return [];
      const nested = outline.bodies.filter(
        (each) => each !== body && body.start <= each.start && each.end <= body.end,
      );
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

/** Whether some YAML prints a variable into a scalar, with no filter to quote it. */
const printsBare = (source: string, name: string): boolean =>
  new RegExp(String.raw`[:-] [^\n]*\{\{-?\s*${name}\s*-?\}\}`).test(source);

function isImportedIntoScalar(tree: SaltTree, path: string): boolean {
  const { prefilters, loads } = tree.index;
  return (prefilters.isNamedInJinja(path) ? loads.slsLoadersOf(path) : [])
    .flatMap(({ trace }) =>
      trace.loads.filter(({ tag, files }) => tag === "import_text" && files.includes(path)),
    )
    .some(({ at }) => {
      const source = tree.read(at.path);
      const name = /^\s*as\s+(\w+)/.exec(source.slice(at.end))?.[1];
      return name !== undefined && printsBare(source, name);
    });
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

import { fitted } from "../edit/lines.ts";
import { insertAt, placement, refusal } from "../edit/operation.ts";
import { placeAndProve } from "../edit/place-and-prove.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit } from "../salt/edit.ts";
import { startsInFlow } from "./includes.ts";
import { untrimmed } from "./moved-text.ts";

/** The lines that say how a file is rendered. */
const headerOf = ({ source }: SaltDocument): string =>
  /^\ufeff?((?:#(?:!|jinja2:).*\r?\n)*)/.exec(source)?.[1] ?? "";

/** Why more states cannot follow those of a file, if they cannot. */
function obstacleAtEnd(from: SaltDocument, text: string, document: SaltDocument): string | undefined {
  const columnOf = (file: SaltDocument): number | undefined =>
    file.roots().find(({ kind }) => kind === "entry")?.column;
  if (/^\.\.\.\s*(?:#.*)?$/m.test(document.source)) return "ends its document with `...`";
  if (startsInFlow(document)) return "has its top level in `{ }`";
  if ((columnOf(document) ?? columnOf(from)) !== columnOf(from)) return "has its IDs in another column";
  const anchors = document
    .roots()
    .flatMap((root) => root.descendants().flatMap(({ occurrences }) => occurrences[0].syntax.anchor ?? []));
  const written = new Set(text.match(/(?<=&)[\w-]+/g));
  const anchor = anchors.find((name) => written.has(name));
  return anchor && `has the anchor &${anchor} too`;
}

/** Writes text from the file `from` as a new file, or at the end of one that is rendered in the same way. */
export function appendStates(
  from: SaltDocument,
  text: string,
  path: string,
  document: SaltDocument | undefined,
): Edit {
  const header = headerOf(from);
  if (!document)
    return edit.createFile(path, (header + (header ? untrimmed(text) : text)).replaceAll("\r\n", "\n"));
  const { source } = document;
  const start = source.length;
  const refuse = (code: string, reason: string): Edit => ({ path, start, operation: refusal(code, reason) });
  if (header.replace(/\s/g, "") !== headerOf(document).replace(/\s/g, ""))
    return refuse("other-renderer", `${path} has another renderer line`);
  const obstacle = obstacleAtEnd(from, text, document);
  if (obstacle) return refuse("cannot-append", `${path} ${obstacle}`);
  const ending = /(?:^\ufeff?|\n\r?\n)$/.test(source.slice(-4))
    ? [""]
    : source.endsWith("\n")
      ? ["\n", ""]
      : ["\n\n", "\n"];
  // A line break at the end of a file is data if a block scalar ends there.
  const ways = ending.map((breaks) => [insertAt(start, fitted(breaks, 0, source, start))]);
  const [outcome] = placeAndProve(document, [[placement([], ...ways)]]);
  if (outcome?.kind !== "proved")
    return refuse("unproved", `a line break at the end of ${path} would change its last value`);
  const lines = fitted(
    untrimmed(text).replaceAll("\r\n", "\n"),
    0,
    source.includes("\n") ? source : from.source,
    start,
  );
  const splices = [insertAt(start, (outcome.splices[0]?.text ?? "") + lines)];
  return {
    path,
    start,
    operation: { kind: "placement", attempts: [{ proof: "tags", keepsYaml: true, splices, effects: [] }] },
  };
}

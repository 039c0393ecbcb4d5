import { posix } from "node:path";
import type { Span } from "../../jinja/ast.ts";
import { searchableText } from "../../salt/files.ts";
import { GAP } from "../../salt/globs.ts";
import type { Answer } from "../answer.ts";
import { occurrencesOfKey } from "../keys/occurrences.ts";
import { pillarEntries } from "../keys/pillar-entries.ts";
import { locationOfUrl } from "../tree/location.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { NameValue } from "../values/name-value.ts";
import { type Site, sourceFileOf } from "../values/text.ts";
import { occurrencesOfVariable } from "../variables/occurrences.ts";
import { variableAt } from "../variables/symbols.ts";
import { occurrencesOfFile } from "./file-occurrences.ts";
import { occurrencesOfId } from "./id-occurrences.ts";
import type { Occurrence } from "./occurrences.ts";
import { occurrencesOfSls } from "./sls-occurrences.ts";

/** Something that has a name, and can be looked for. */
export interface Subject {
  readonly kind: "id" | "sls" | "pillar-sls" | "key" | "grain" | "file" | "var";
  readonly name: string;
}

/** The one that is written at a place. The span is that of its name there, or for a key of its last part. */
export interface WrittenSubject extends Subject, Span {
  /** Those that this place means, where several have the name. */
  readonly definitions: readonly Site[];
  /** Its name has a value from pillar in it, and is not to be shown. */
  readonly isFromPillar?: boolean;
  /** Absent where they are all those of its name. */
  readonly occurrences?: readonly Occurrence[];
}

export function occurrencesOf(tree: SaltTree, { kind, name }: Subject): Answer<Occurrence> {
  if (kind === "id") return occurrencesOfId(tree, name);
  if (kind === "sls" || kind === "pillar-sls") return occurrencesOfSls(tree, name, kind === "pillar-sls");
  if (kind === "var") return occurrencesOfVariable(tree, name);
  if (kind !== "file") return occurrencesOfKey(tree, kind === "key" ? "pillar" : "grains", name.split(":"));
  const answers = filesNamed(tree, name).map((path) => occurrencesOfFile(tree, path));
  return {
    certain: answers.flatMap(({ certain }) => certain),
    possible: answers.flatMap(({ possible }) => possible),
    complete: answers.every(({ complete }) => complete),
  };
}

/** The file that each root serves under a name, or else the one with that path in the tree. */
export function filesNamed(tree: SaltTree, name: string): string[] {
  const location = locationOfUrl(name.replace(/^salt:/, ""));
  const found = [tree.stateRoots, tree.pillarRoots, ["."]].map((roots) =>
    roots.flatMap((root) => tree.find(posix.join(root, location)) ?? []),
  );
  return [...new Set(found.find((files) => files.length > 0))];
}

export const hasPillarValue = (tree: SaltTree, { texts }: NameValue): boolean =>
  texts.some(({ pieces }) =>
    pieces
      .map(sourceFileOf)
      .some(
        (path) =>
          path !== undefined && (tree.pillarRootOf(path) !== undefined || tree.roleOf(path) === "pillar"),
      ),
  );

const touches = (site: Site, path: string, offset: number): boolean =>
  site.path === path && site.start <= offset && offset <= site.end;

/** The innermost: a variable before the key that it is part of, and that before a reference that is built from it. */
export function subjectAt(tree: SaltTree, path: string, offset: number): WrittenSubject | undefined {
  const variable = variableAt(tree, path, offset);
  const word = variable?.occurrences.find((each) => touches(each, path, offset));
  if (variable?.definitions.length && word) {
    const { name, definitions, occurrences } = variable;
    return { kind: "var", name, start: word.start, end: word.end, definitions, occurrences };
  }
  return keyAt(tree, path, offset) ?? referenceAt(tree, path, offset) ?? idAt(tree, path, offset);
}

function keyAt(tree: SaltTree, path: string, offset: number): WrittenSubject | undefined {
  const text = searchableText(tree, path);
  const word =
    (/[\w-]*$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[0] ?? "") +
    /^[\w-]*/.exec(text.slice(offset))?.[0];
  const traces = new Set(tree.index.rendersWith(path).flatMap(({ trace }) => trace.parts));
  const read = [...traces].flatMap(({ keys }) =>
    keys.filter((each) => touches(each, path, offset)).map(({ key }) => key),
  );
  const keys = [
    ...read.map(({ kind, path: parts }) => ({ kind, parts: parts.slice(0, parts.lastIndexOf(word) + 1) })),
    ...pillarEntries(tree).entries.flatMap(({ parts }) =>
      parts.at(-1) === word ? { kind: "pillar", parts } : [],
    ),
  ];
  const names = keys
    .filter(({ parts }) => parts.length > 0)
    .map(
      ({ kind, parts }) =>
        [
          kind === "grains" ? "grain" : "key",
          parts.map((part) => (part?.includes(GAP) ? "*" : (part ?? "*"))).join(":"),
        ] as const,
    );
  for (const [kind, name] of new Map(names.map((each) => [each.join(" "), each])).values()) {
    const { certain } = occurrencesOf(tree, { kind, name });
    const here = certain.find((each) => touches(each, path, offset));
    if (here)
      return {
        kind,
        name,
        start: here.start,
        end: here.end,
        definitions: certain.filter(({ role }) => role === "definition"),
      };
  }
  return undefined;
}

function referenceAt(tree: SaltTree, path: string, offset: number): WrittenSubject | undefined {
  const { index } = tree;
  const source = searchableText(tree, path);
  const uses = index.usesIn(path).filter((use) => touches(use, path, offset));
  const written = uses.map((use) => {
    const start = source.indexOf(use.name.text, use.start);
    const end = start + use.name.text.length;
    return start >= 0 && end <= use.end ? { use, start, end } : { use, start: use.start, end: use.end };
  });
  // A scalar may hold several, as a command line does.
  for (const { use, start, end } of written.sort(
    (a, b) => Number(offset < a.start || offset > a.end) - Number(offset < b.start || offset > b.end),
  )) {
    if (use.kind === "state") {
      const states = index.definitionsOf(use).certain;
      const definitions = states.flatMap(({ id }) => id ?? []);
      const name = states.find(({ id }) => id?.known === use.name.text)?.id?.known ?? states[0]?.id?.known;
      const isFromPillar = definitions.some((id) => hasPillarValue(tree, id));
      if (name !== undefined) return { kind: "id", name, start, end, definitions, isFromPillar };
      continue;
    }
    const files = index.filesOf(use).certain;
    const [file = ""] = files;
    const name =
      use.kind === "sls"
        ? tree.slsNameOf(file)
        : files.length === 1
          ? tree.locationOf(file)
          : locationOfUrl(use.name.text);
    const kind = use.kind === "file" ? "file" : use.inPillar ? "pillar-sls" : "sls";
    if (file && name !== undefined)
      return { kind, name, start, end, definitions: files.map((each) => ({ path: each, start: 0, end: 0 })) };
  }
  return undefined;
}

function idAt(tree: SaltTree, path: string, offset: number): WrittenSubject | undefined {
  const states = tree.index.rendersWith(path).flatMap((render) => render.states);
  const id = states.find((state) => state.id?.known !== undefined && touches(state.id, path, offset))?.id;
  if (id?.known === undefined) return undefined;
  const start = Math.max(id.start, searchableText(tree, path).indexOf(id.source, id.start));
  return {
    kind: "id",
    name: id.known,
    start,
    end: start + id.source.length,
    definitions: [id],
    isFromPillar: hasPillarValue(tree, id),
  };
}

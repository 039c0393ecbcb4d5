import {
  brief,
  bulkOptions,
  checkBulkOptions,
  defineTransform,
  describePlace,
  type Format,
  type Intent,
  Limits,
  lookUpOf,
  memoized,
  type OptionValues,
  type Proposal,
  prefilter,
  type SaltDocument,
  type Span,
  siteKey,
  spanAt,
  submit,
  TAG,
  type TransformContext,
  UsageError,
  visitFiles,
} from "salt-codemod/internal";
import { Finder } from "./finder.ts";
import { KINDS, type Kind, type Replacement, type TextPlace } from "./place.ts";
import { placesIn } from "./places.ts";
import { pythonPlaces } from "./python.ts";
import { warnOfSplits } from "./splits.ts";
import { numbersIn } from "./strings.ts";
import { afterMark, plainPlace } from "./text.ts";

const options = {
  from: {
    type: "string",
    required: true,
    placeholder: "TEXT",
    description: "The text to find, without quotes or escapes",
  },
  to: { type: "string", required: true, placeholder: "TEXT", description: "The text to write" },
  regex: {
    type: "boolean",
    description:
      "`--from` is a regular expression of JavaScript, and `--to` may have `$1`, `$<name>` and `$&`",
  },
  whole: { type: "boolean", description: "Only where it is all of a scalar or a string" },
  in: {
    type: "list",
    placeholder: "KIND",
    description: `Only in these, with commas between: ${KINDS.join(", ")}`,
  },
  jinja: { type: "boolean", description: "`{{ }}` in `--to` is Jinja, and not text" },
  ...bulkOptions,
} as const;

type Context = TransformContext<OptionValues<typeof options>>;

export default defineTransform({
  name: "replace",
  summary: "Replace text, quoted and escaped for where it stands",
  description:
    "It replaces in states, pillar, data, templates, served files and SLS files in Python, and never in Jinja's code " +
    "or YAML's syntax. The new text gets the quotes and escapes that its place needs, and a string stays a string. " +
    "It warns of an occurrence that Jinja puts together from parts, or has as a number. The manual's page on patterns has the rules.",
  example: {
    command: "salt-codemod apply replace --from 'old.example.com' --to 'new: example'",
    before: "motd:\n  file.managed:\n    - contents: Welcome to old.example.com\n",
    after: "motd:\n  file.managed:\n    - contents: 'Welcome to new: example'\n",
  },
  limits: [
    "It does not rename files, anchors or Jinja's variables. A change that would leave a reference dangling is withheld.",
    "It does not see text that Python's adjacent strings split.",
    "It does not know the language of a template or a copied file, so the new text is not escaped for that.",
  ],
  options,
  check(given) {
    new Finder(given);
    kindsOf(given.in);
    checkBulkOptions(given);
  },
  plan(_, context) {
    const { tree, info } = context;
    const finder = new Finder(context.options);
    const limits = new Limits(context, (text) =>
      context.options.regex ? finder.matchesIn(text).length > 0 : finder.mention.test(text),
    );
    const files: FileChanges[] = [];
    visitFiles(context, limits, finder.mention, (path, formatOf) => {
      const format = formatOf();
      finder.where = path;
      finder.prepare([]);
      const [first] = format ? [] : finder.matchesIn(tree.read(path));
      if (format) files.push(changesIn(context, path, format, finder, limits));
      else if (first)
        info(
          { path, start: first.index },
          "not-served",
          "this file has the text, and was left alone: Salt has no use for it",
        );
    });
    const spanning = new Map(files.map(({ path, spanning }) => [path, spanning]));
    const unsafeFor = strandedKeys(context, files);
    for (const { path, format, found } of files.filter((each) => each.found.length > 0)) {
      const proposals = found.map(
        ({ start, old, operation, unsafe, isName, intents }): Proposal => ({
          description: `replace text in ${brief(old)}`,
          edits: [{ path, start, operation, intents }],
          unsafe: unsafe ?? (isName ? unsafeFor(old) : undefined),
        }),
      );
      submit(
        context,
        format.jinja === true && format.language !== "python" ? tree.document(path) : undefined,
        format,
        proposals,
      );
    }
    if (kindsOf(context.options.in).some((kind) => kind !== "comments"))
      warnOfSplits(
        context,
        finder,
        limits,
        ({ path, start }) => spanAt(spanning.get(path) ?? [], start) !== undefined,
      );
    if (files.every(({ found }) => found.length === 0))
      info({ path: "." }, "no-match", `nothing has the text ${context.options.from}`);
  },
});

function kindsOf(given: readonly string[]): readonly Kind[] {
  const names = given.flatMap((each) => each.split(",").map((name) => name.trim()));
  const stray = names.find((name) => !KINDS.some((kind) => kind === name));
  if (stray !== undefined) throw new UsageError(`--in takes ${KINDS.join(", ")}, not "${stray}"`);
  return names.length > 0 ? KINDS.filter((kind) => names.includes(kind)) : KINDS;
}

interface FileChanges {
  readonly path: string;
  readonly format: Format;
  /** The places where a match has Jinja in it. */
  readonly spanning: readonly Span[];
  /** `isName` where it could spell out a key, and `key` where it is one. */
  readonly found: readonly (Replacement & {
    readonly isName: boolean;
    readonly key: string | undefined;
    readonly intents: readonly Intent[];
  })[];
}

function changesIn(
  context: Context,
  path: string,
  format: Format,
  finder: Finder,
  limits: Limits,
): FileChanges {
  const {
    tree,
    options: { whole, in: given },
    warn,
  } = context;
  const source = tree.read(path);
  const kinds = kindsOf(given);
  let places: TextPlace[];
  if (format.language === "python") {
    const python = pythonPlaces(source);
    places = python.places;
    finder.prepare(python.code.map(({ start, end }) => source.slice(start, end)));
    const code =
      kinds.includes("text") &&
      !whole &&
      python.code.find(({ start, end }) => finder.substitutions(source.slice(start, end)).length > 0);
    if (code)
      context.info(
        { path, start: code.start + (finder.matchesIn(source.slice(code.start, code.end))[0]?.index ?? 0) },
        "python-code",
        "Python's code has the text too, and only its strings and comments are changed",
      );
  } else if (format.language === "text" && !format.jinja)
    places = [plainPlace(source, { start: afterMark(source), end: source.length }, "text")];
  else {
    const document: SaltDocument = format.jinja ? tree.document(path) : tree.parse(path, false);
    places = placesIn(tree, document, format.language === "yaml", finder.mention, limits.exist);
    for (const number of kinds.includes("strings") ? numbersIn(document) : [])
      if (document.textOf(number) === context.options.from && limits.hold(path, number))
        warn(
          { path, start: number.start },
          "jinja-number",
          "this is a number in Jinja's code, and was left. Change it by hand if it should follow",
        );
  }
  const wanted = places.filter((place) => (!whole || place.isString) && limits.hold(path, place));
  finder.prepare(wanted.flatMap(({ texts }) => texts));
  const found = wanted.flatMap((place) => {
    if (
      !place.texts.some((text) => finder.matchesIn(text).length > 0) ||
      (kinds !== KINDS && !kinds.includes(place.kind()))
    )
      return [];
    if (place.texts.some((text) => finder.crossesJinja(text)))
      warn(
        { path, start: place.start },
        "split-occurrence",
        "a match here has Jinja in it that `--to` would lose or move, so it was not replaced. Edit it by hand",
      );
    if (!place.texts.some((text) => finder.substitutions(text).length > 0)) return [];
    const isName = place.key !== undefined || place.isCode === true;
    const intents = place.texts.flatMap((text) =>
      finder.substitutions(text).map(
        ({ start, end, pieces }): Intent => ({
          kind: "replace",
          from: text.slice(start, end),
          to: pieces.map((piece) => (typeof piece === "string" ? piece : piece.tag)).join(""),
        }),
      ),
    );
    return place
      .replace((text) => finder.substitutions(text))
      .map((each, index) => ({ ...each, isName, key: place.key, intents: index === 0 ? intents : [] }));
  });
  const spanning = wanted.filter(({ texts }) =>
    texts.some((text) => finder.matchesIn(text).some(([match]) => match.includes(TAG))),
  );
  return { path, format, found, spanning: spanning.map(({ start, end }) => ({ start, end })) };
}

/** Why a text must not change, if it has a key that would change while Jinja's code still reads it. */
function strandedKeys({ tree }: Context, files: readonly FileChanges[]): (old: string) => string | undefined {
  const keys = [...new Set(files.flatMap(({ found }) => found.flatMap(({ key }) => key ?? [])))];
  const changed = new Set(
    files.flatMap(({ path, found }) => found.map(({ start }) => siteKey({ path, start }))),
  );
  const stranded = keys.flatMap((key) => {
    const place = lookUpOf(tree, key, (at) => changed.has(siteKey(at)));
    return place
      ? {
          word: prefilter.word(key),
          reason: `Jinja reads the key \`${key}\` at ${describePlace(tree, place)}, which would not change`,
        }
      : [];
  });
  return memoized((old: string) => stranded.find(({ word }) => word.test(old))?.reason);
}

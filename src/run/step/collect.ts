import type { Section } from "../../document/section.ts";
import { SourceError } from "../../jinja/source.ts";
import { PRINTS_LINES } from "../../model/arguments.ts";
import type { SaltTree } from "../../model/tree.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { CompiledSelector } from "../../salt/selector.ts";
import { UsageError } from "../../transform/diagnostic.ts";
import type { OptionSpecs, OptionValues } from "../../transform/options.ts";
import { passedOver, select, unreadableNotes } from "../../transform/selection.ts";
import type { Change, Note, Place, Transform, TransformContext } from "../../transform/transform.ts";

export type Options = OptionValues<OptionSpecs>;

export interface Finding extends Note {
  readonly transform: string;
}

interface Collector {
  readonly tree: SaltTree;
  /** Whether the paths that the user gave take a file in. It is a target if it may also be written. */
  isGiven(path: string): boolean;
  isTarget(path: string): boolean;
  /** A file in the given paths could hold a target, and must not be written. */
  onProtected(path: string): void;
  /** False makes every file and state be parsed, which must change nothing but the time taken. */
  readonly prefilter: boolean;
  isIgnored(at: Place, rule: string): boolean;
  /** A `select` picked a call, or met one that it could not decide on. */
  onMatch(): void;
  onChange(change: Change): void;
  onFinding(finding: Finding): void;
  /** Called while the file is still parsed, so that its changes can be proved without parsing it again. */
  onFileDone(path: string, done: number, total: number): void;
}

/** A transform, or one of its rules, ready to visit files. */
interface Part {
  readonly transform: Transform;
  readonly selector: CompiledSelector | undefined;
  readonly mention: RegExp | undefined;
  readonly context: TransformContext<Options>;
  readonly facts: unknown[];
}

/** Runs a transform's hooks over the tree, or only those that asked for the changes to get `again`. Returns the target files that it searched. */
export function collect(
  transform: Transform,
  options: Options,
  collector: Collector,
  again?: readonly Change[],
): string[] {
  const { tree } = collector;
  const rules = transform.rules?.filter((rule) => transform.usesRule?.(rule, options) ?? true) ?? [];
  const mendsIntegers = [transform, ...rules].some((each) => each.mendsLegacyIntegers);
  const parts = [transform, ...rules]
    .filter(({ name }) => again?.some((change) => change.transform === name) ?? true)
    .map((each) => partOf(each, options, collector));
  const visitors = parts.filter((part) => part.transform.file || part.transform.scan);
  const looksAcrossFiles = parts.some((part) => part.transform.plan);
  const picksFiles = visitors.some((part) => part.transform.files);
  const scans = visitors.some((part) => part.transform.scan);
  const searched: string[] = [];
  const askers =
    again?.every((change) => change.visited) &&
    !looksAcrossFiles &&
    new Set(again.map((change) => change.visited));
  const visited =
    visitors.length === 0 ? [] : askers ? tree.paths.filter((path) => askers.has(path)) : tree.paths;

  let done = 0;
  for (const path of visited) {
    done++;
    const isGiven = collector.isGiven(path);
    if (!isGiven && !scans) continue;
    const byDefault = mayHoldStates(path, tree);
    if (!byDefault && !picksFiles) continue;
    const interested = visitors.filter(
      (part) => (isGiven || part.transform.scan) && (part.transform.files?.(path, tree) ?? byDefault),
    );
    if (interested.length === 0) continue;
    if (isGiven) searched.push(path);
    const facts = countFacts(interested);
    try {
      const source = interested.some(({ mention }) => mention) ? tree.read(path) : "";
      for (const part of interested)
        if (mayConcern(part, path, source, collector)) visit(part, path, mendsIntegers, collector);
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      const { code, offset, message } = error;
      if (
        collector.isTarget(path) &&
        (path.endsWith(".sls") || code !== "not-utf8" || tree.isImportedByStates(path))
      ) {
        const at = { path, start: offset };
        collector.onFinding({
          at,
          severity: "error",
          code,
          message: `the file was left alone: ${message}`,
          transform: transform.name,
        });
      }
    }
    collector.onFileDone(path, done, visited.length);
    // A plan is likely to come back to a file that gave it facts.
    if (countFacts(interested) === facts) tree.release(path);
  }
  for (const { transform: each, facts, context } of parts)
    guarded(each, "while planning", () => each.plan?.(facts, context));
  return visitors.length === 0
    ? tree.paths.filter((path) => path.endsWith(".sls") && collector.isGiven(path))
    : searched;
}

const countFacts = (parts: readonly Part[]): number =>
  parts.reduce((sum, { facts }) => sum + facts.length, 0);

/** Most files are plainly not templates, which spares a search for imports in a run on one file. */
function mayHoldStates(path: string, tree: SaltTree): boolean {
  return !/\.(?:md|rst|py|png|svg|json|js|ts|go|rb)$/.test(path) && tree.mayBeTemplate(path);
}

function mayConcern(
  { mention }: Part,
  path: string,
  source: string,
  { tree, prefilter }: Collector,
): boolean {
  if (!mention || mention.test(source)) return true;
  return (
    !prefilter && tree.tryDocument(path, ({ template }) => template.legacyIntegers.length === 0) === true
  );
}

function visit(
  { transform, selector, mention, context, facts }: Part,
  path: string,
  mendsIntegers: boolean,
  collector: Collector,
): void {
  const { tree } = collector;
  const isTarget = collector.isTarget(path);
  if (!isTarget && collector.isGiven(path)) collector.onProtected(path);
  if (!isTarget && !transform.scan) return;
  const report = (notes: readonly Note[]): void => {
    if (isTarget) for (const note of notes) collector.onFinding({ ...note, transform: transform.name });
  };
  if ((selector || !transform.files) && !tree.holdsStates(path)) {
    if (selector && isTarget) report(passedOver(tree, path, selector));
    return;
  }

  const document = tree.document(path);
  if (!mendsIntegers) rejectLegacyIntegers(document);
  const selection = selector && select(tree, document, selector, collector.prefilter ? mention : undefined);
  // Without the prefilter, broken states that the transform has no interest in are met too.
  const concerns = ({ at, code }: Note): boolean =>
    collector.prefilter ||
    code !== "invalid-yaml" ||
    document
      .sections(document.bodyAt(at.start ?? 0), mention)
      .includes(document.sectionAt(at.start ?? 0) as Section);
  report(selection?.notes.filter(concerns) ?? []);
  if (!selector && !transform.files && mention) report(unreadableNotes(document, mention));
  if (isTarget && (selection?.calls.length || selection?.notes.some(({ severity }) => severity !== "info")))
    collector.onMatch();
  if (selection?.calls.length === 0) return;
  document.selected = selection?.calls ?? [];
  guarded(transform, `on ${path}`, () => {
    if (isTarget) transform.file?.(document, context);
    for (const fact of transform.scan?.(document, context) ?? []) facts.push(fact);
  });
}

export function rejectLegacyIntegers({ template, source }: SaltDocument): void {
  const [integer] = template.legacyIntegers;
  if (!integer) return;
  const written = source.slice(integer.start, integer.end);
  throw new SourceError(
    `Jinja rejects the integer ${written} for its leading zero. Put it in quotes, or run \`salt-codemod apply upgrade\``,
    integer.start,
  );
}

function guarded(transform: Transform, where: string, run: () => void): void {
  try {
    run();
  } catch (error) {
    if (error instanceof UsageError || (error instanceof SourceError && where.startsWith("on "))) throw error;
    const reason = error instanceof Error ? error.message : String(error);
    throw new UsageError(`${transform.name} failed ${where}: ${reason}`, { cause: error });
  }
}

function partOf(transform: Transform, options: Options, collector: Collector): Part {
  const selects = transform.select;
  const filter = transform.mentions ?? transform.prefilter;
  const selector =
    selects && new CompiledSelector(typeof selects === "function" ? selects(options) : selects);
  const noter =
    (severity: Note["severity"]): TransformContext["warn"] =>
    ({ path, start = 0 }, code, message, topic) =>
      collector.onFinding({ at: { path, start }, severity, code, message, topic, transform: transform.name });
  const context: TransformContext<Options> = {
    options,
    tree: collector.tree,
    index: collector.tree.index,
    isTarget: collector.isTarget,
    isIgnored: (at) => collector.isIgnored(at, transform.name),
    info: noter("info"),
    warn: noter("warning"),
    refuse: noter("error"),
    change(description, edits, settings = {}) {
      const [first, ...rest] = [edits].flat();
      // A note's place may be a node, which would keep its whole file in memory.
      const notes = settings.notes?.map((note) => ({
        ...note,
        at: { path: note.at.path, start: note.at.start ?? 0 },
      }));
      if (first)
        collector.onChange({
          ...settings,
          notes: notes ?? [],
          transform: transform.name,
          description,
          edits: [first, ...rest],
        });
    },
  };
  const own = typeof filter === "function" ? filter(options) : filter;
  // What a macro prints into a call is not in the call's own text.
  const mention =
    own && selector?.selector.whole
      ? prefilter.any(own, prefilter.all(selector.mention, PRINTS_LINES))
      : (own ?? selector?.mention);
  return { transform, selector, mention, context, facts: [] };
}

import { PRINTS_LINES } from "../../model/states/arguments.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { CompiledSelector } from "../../salt/selector.ts";
import { UsageError } from "../../transform/diagnostic.ts";
import type { OptionSpecs, OptionValues } from "../../transform/options.ts";
import type { Change, Note, Place, Transform, TransformContext } from "../../transform/transform.ts";

export type Options = OptionValues<OptionSpecs>;

export interface StepNote extends Note {
  readonly transform: string;
}

export interface Collector {
  readonly tree: SaltTree;
  /** Whether the paths that the user gave take a file in. It is a target if it may also be written. */
  isGiven(path: string): boolean;
  isTarget(path: string): boolean;
  /** A file in the given paths could hold a target, and must not be written. */
  onProtected(path: string): void;
  /** False makes every file and state be parsed, which must change nothing but the time taken. */
  readonly prefilter: boolean;
  readonly unsafe: boolean;
  isIgnored(at: Place, rule: string): boolean;
  /** A `select` picked a call, or met one that it could not decide on. */
  onMatch(isSure: boolean): void;
  onChange(change: Change): void;
  onFinding(finding: StepNote): void;
  /** Called while the file is still parsed, so that its changes can be proved without parsing it again. */
  onFileDone(path: string, done: number, total: number): void;
}

/** A transform, or one of its rules, ready to visit files. */
export interface Part {
  readonly transform: Transform;
  readonly selector: CompiledSelector | undefined;
  /** Text that does not match is not parsed. */
  readonly filter: RegExp | undefined;
  readonly context: TransformContext<Options>;
  readonly facts: unknown[];
}

export function partOf(transform: Transform, options: Options, collector: Collector): Part {
  const selects = transform.select;
  const given = transform.mentions ?? transform.prefilter;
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
    isGiven: collector.isGiven,
    mayEdit(path) {
      if (!collector.isTarget(path) && collector.isGiven(path)) collector.onProtected(path);
      return collector.isTarget(path);
    },
    isUnsafe: collector.unsafe,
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
  const own = typeof given === "function" ? given(options) : given;
  // What a macro prints into a call is not in the call's own text.
  const filter =
    own && selector?.selector.whole
      ? prefilter.any(own, prefilter.all(selector.mention, PRINTS_LINES))
      : (own ?? selector?.mention);
  return { transform, selector, filter, context, facts: [] };
}

/** What to throw for a hook that threw. `when` is as in "while planning". */
export function hookFailure({ name }: Transform, when: string, error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  const reason = error instanceof Error ? error.message : String(error);
  return new UsageError(`${name} failed ${when}: ${reason}`, { cause: error });
}

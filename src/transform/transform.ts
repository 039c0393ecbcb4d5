import type { SaltTree } from "../model/tree/tree.ts";
import type { TreeIndex } from "../model/tree-index.ts";
import type { SaltDocument } from "../salt/document.ts";
import type { Edit } from "../salt/edit.ts";
import type { Selector } from "../salt/selector.ts";
import type { Diagnostic, Severity, Topic } from "./diagnostic.ts";
import type { OptionSpecs, OptionValues } from "./options.ts";

/** A file and an offset in it. Calls, arguments, nodes and edits are all places. */
export interface Place {
  readonly path: string;
  readonly start?: number;
}

/** A diagnostic, before it has a line. */
export interface Note {
  readonly at: Place;
  readonly severity: Severity;
  readonly code: string;
  readonly message: string;
  readonly topic?: Topic | undefined;
}

export interface ChangeSettings {
  /** Why it may change behaviour. It is then made only under `--unsafe`. */
  readonly unsafe?: string | undefined;
  /** The name that other changes need it by. Of several with one key, the first counts. */
  readonly key?: string;
  /** The keys of changes that it must not be made without. */
  readonly needs?: readonly string[];
  /** It is made only if a change that needs it is. */
  readonly supporting?: boolean;
  /** Diagnostics that hold only if it is made. */
  readonly notes?: readonly Note[];
  /** @internal It writes what the user typed. It is held to the rules of `check` too, and what it writes is never changed again. */
  readonly isFreeform?: boolean;
}

/** Edits that stand or fall together. Reports place it at its first edit. */
export interface Change extends ChangeSettings {
  readonly transform: string;
  /** Starts with a verb: "gate web_crt on the CA". */
  readonly description: string;
  readonly edits: readonly [Edit, ...Edit[]];
  /** The file that was being visited when it was asked for, which need not be one that it edits. */
  visited?: string;
}

/** What a transform is given to read the tree and to answer with. */
export interface TransformContext<Options = Record<string, unknown>> {
  readonly options: Options;
  readonly tree: SaltTree;
  /** What the tree means. The same as `tree.index`. */
  readonly index: TreeIndex;
  /** Whether the paths that the user gave take a file in, and it may be written. */
  isTarget(path: string): boolean;
  /** @internal Whether the paths that the user gave take a file in. */
  isGiven(path: string): boolean;
  /** @internal As `isTarget`, for a file that could hold a target. It reports one that is given and protected. */
  mayEdit(path: string): boolean;
  /** @internal Whether unsafe changes are made. */
  readonly isUnsafe: boolean;
  /** Whether an ignore comment for this transform covers a place. */
  isIgnored(at: Place): boolean;
  change(description: string, edits: Edit | readonly Edit[], settings?: ChangeSettings): void;
  /** Left alone on purpose. */
  info(at: Place, code: string, message: string): void;
  /** To be read before deploying. */
  warn(at: Place, code: string, message: string, topic?: Topic): void;
  /** A target that needs a person. The run exits with 3. */
  refuse(at: Place, code: string, message: string): void;
}

/** What one step did, for a transform's closing lines. */
export interface StepReport {
  readonly changes: readonly {
    readonly transform: string;
    readonly path: string;
    readonly unsafe: boolean;
  }[];
  readonly diagnostics: readonly Diagnostic[];
}

type FromOptions<Options, T> = T | { bivariant(options: Options): T }["bivariant"];

export interface Transform<Specs extends OptionSpecs = OptionSpecs, Fact = unknown> {
  readonly name: string;
  /** One line, in the imperative. */
  readonly summary: string;
  /** Markdown: what it does, and why. */
  readonly description?: string;
  readonly example?: { readonly command: string; readonly before: string; readonly after: string };
  readonly limits?: readonly string[];
  /** The Salt release from which it applies. */
  readonly since?: string;
  /** Each becomes a flag: `pingTimeout` is `--ping-timeout`. */
  readonly options?: Specs;
  /** Throws a `UsageError` for options that make no sense, before any file is read. */
  check?(options: OptionValues<Specs>): void;

  /** The calls that `document.selected` holds. Files that cannot have one are skipped unparsed. */
  readonly select?: FromOptions<OptionValues<Specs>, Selector>;
  /** Only files, and with `select` only states, whose text matches are parsed. */
  readonly prefilter?: FromOptions<OptionValues<Specs>, RegExp>;
  /** @deprecated Use `prefilter`. */
  readonly mentions?: FromOptions<OptionValues<Specs>, RegExp>;
  /** Without `select`: which files to visit. By default, those that hold states. */
  files?(path: string, tree: SaltTree): boolean;

  /** Visits each target file. */
  file?(document: SaltDocument, context: TransformContext<OptionValues<Specs>>): void;
  /** Visits each file of the whole tree, and returns plain data for `plan`. */
  scan?(document: SaltDocument, context: TransformContext<OptionValues<Specs>>): readonly Fact[];
  /** Runs once, last, with all that `scan` returned. It may change any file. */
  plan?(facts: readonly Fact[], context: TransformContext<OptionValues<Specs>>): void;

  /** Transforms that run as part of this one, in one pass over the files and with its options. */
  readonly rules?: readonly Transform[];
  usesRule?(rule: Transform, options: OptionValues<Specs>): boolean;
  /** An unsafe change that is withheld is a warning, and not a refusal. */
  readonly unsafeIsOptional?: boolean;
  /** It takes files with integers such as `0600`, which are broken for every other transform. */
  readonly mendsLegacyIntegers?: boolean;
  /** @internal It reports on keys of pillar. The value is on the same line and may be a secret, so no line is quoted. */
  readonly pointsAtSecrets?: boolean;
  /** @internal It gives calls the arguments or the function that the user typed. What `check` then finds anew is reported. */
  readonly isCheckedAfter?: boolean;
  /** Closing lines for the text report. */
  epilogue?(report: StepReport, options: OptionValues<Specs>): readonly string[];
}

/** Gives a transform its types: the values of `options` follow from their declarations. */
export function defineTransform<const Specs extends OptionSpecs = Record<never, never>, Fact = never>(
  transform: Transform<Specs, Fact>,
): Transform {
  return transform as unknown as Transform;
}

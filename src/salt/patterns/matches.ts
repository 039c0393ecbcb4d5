import type { Body } from "../../document/context.ts";
import type { YamlTemplate } from "../../document/template.ts";
import { eraseNodes } from "../../edit/erase.ts";
import { foldExactly } from "../../edit/fold-exactly.ts";
import { foldBranch } from "../../edit/jinja.ts";
import { skipSpacesBack } from "../../edit/lines.ts";
import { type Attempt, type Operation, type Placement, ROOT, refusal } from "../../edit/operation.ts";
import type { Splice } from "../../edit/splice.ts";
import type { Branch, Span } from "../../jinja/ast.ts";
import { parseTemplate } from "../../jinja/parse.ts";
import { type Binding, Bindings } from "../../jinja/scopes.ts";
import { firstIndex, holds, locator, MAX_DEPTH, SourceError } from "../../jinja/source.ts";
import { tagsOf } from "../../jinja/walk.ts";
import type { Edit } from "../edit.ts";
import type { Parsed } from "./parse.ts";
import type { CodePattern, Fit } from "./pattern.ts";
import { SPACE_CHANGES } from "./restructure.ts";
import { JinjaRewriter, type Rewrite, withRewrites } from "./rewrite-jinja.ts";
import { YamlRewriter } from "./rewrite-yaml.ts";
import { asVariable, CannotRewrite } from "./source.ts";
import { areNeighbours, interfere, isInScalar, isLayoutAt, keepsSurroundings } from "./spacing.ts";

/** A place where a pattern matches. */
export interface Match extends Span {
  readonly path: string;
  /** As it is written in the file. */
  readonly text: string;
  /** The text of each capture, by its name without dollar signs. */
  readonly captures: Readonly<Record<string, string>>;
  /**
   * The edits that make it the template, or with `""` delete it. There are none if it is that already. A capture that
   * moves has the matches inside it rewritten too, and replacing one of those afterwards gives no edits.
   */
  replace(template: string): Edit[];
  /** @internal The variables that `replace` has left without this binding. */
  readonly unbinds: readonly Binding[];
  /** @internal Why the edits of `replace` are unsafe, if they are. */
  readonly doubts: readonly string[];
}

/** The matches of one pattern in one file. `isYaml` if Salt loads what the file prints. `accept` leaves some out. */
export function matchesIn(
  file: YamlTemplate,
  pattern: CodePattern,
  isYaml: () => boolean,
  accept: (place: Span) => boolean = () => true,
  holdsStates?: (body: Body) => boolean,
): Match[] {
  const fits = pattern.prefilter.test(file.source) ? pattern.fitsIn(file, holdsStates).filter(accept) : [];
  const rewriter = new FileRewriter(file, pattern, fits, isYaml);
  return fits.map((fit) => {
    const unbinds: Binding[] = [];
    const doubts: string[] = [];
    return {
      path: file.path,
      start: fit.start,
      end: fit.end,
      text: file.textOf(fit),
      captures: Object.fromEntries(pattern.names.map((name) => [name, fit.found.capture(name)?.text ?? ""])),
      unbinds,
      doubts,
      replace: (template) => rewriter.edits(fit, pattern.template(template), unbinds, doubts),
    };
  });
}

class FileRewriter {
  readonly #file: YamlTemplate;
  readonly #pattern: CodePattern;
  readonly #fits: readonly Fit[];
  readonly #isYaml: () => boolean;
  /** The matches that an outer one has moved or removed. */
  readonly #taken = new Set<Fit>();
  /** Why the match that is being rewritten, or one inside it, may not print as it did. */
  #doubt: string | undefined;
  /** What the matches so far write in the place of whole tags. */
  #written: (Splice & { readonly fit: Fit })[] = [];

  constructor(file: YamlTemplate, pattern: CodePattern, fits: readonly Fit[], isYaml: () => boolean) {
    this.#file = file;
    this.#pattern = pattern;
    this.#fits = fits;
    this.#isYaml = isYaml;
  }

  /** The matches inside a span, other than `own`. */
  #inside(span: Span, own: Fit): Fit[] {
    const from = (offset: number): number => firstIndex(this.#fits, ({ start }) => start >= offset);
    return this.#fits
      .slice(from(span.start), from(span.end))
      .filter((fit) => fit !== own && holds(span, fit));
  }

  /** The matches inside one that are in none of its captures go with it, and so do those in a span that it writes anew. */
  #take(fit: Fit, written: readonly Span[], taken: Set<Fit>): void {
    const captures = this.#pattern.names.flatMap((name): readonly Span[] => {
      const capture = fit.found.capture(name);
      return !capture || capture.kind === "text"
        ? []
        : "span" in capture
          ? [capture.span]
          : "node" in capture
            ? [capture.node]
            : capture.nodes;
    });
    for (const inner of this.#inside(fit, fit)) {
      const isCaptured = fit.yaml !== undefined || captures.some((span) => holds(span, inner));
      if (
        written.some(
          (span) => holds(span, inner) || (!isCaptured && inner.start < span.end && span.start < inner.end),
        )
      )
        taken.add(inner);
    }
  }

  edits(fit: Fit, template: Parsed, unbinds: Binding[], doubts: string[]): Edit[] {
    this.#doubt = undefined;
    const edits = this.#edits(fit, template, unbinds);
    if (this.#doubt) doubts.push(this.#doubt);
    return edits;
  }

  #edits(fit: Fit, template: Parsed, unbinds: Binding[]): Edit[] {
    if (this.#taken.has(fit)) return [];
    const at = (operation: Operation): Edit => ({ path: this.#file.path, start: fit.start, operation });
    try {
      const { parsed } = this.#pattern;
      if (parsed.kind !== "yaml" || template.kind !== "yaml" || !fit.yaml)
        return this.#operations(fit, template, unbinds).map((each) => at(this.#inTurn(fit, each)));
      const { edits, taken } = new YamlRewriter(fit.yaml, template.source.text, fit.found).rewrite(
        parsed.roots[0] as NonNullable<Fit["yaml"]>,
        template.roots,
      );
      const moved = template.roots.length > 0 ? taken.flatMap((span) => this.#inside(span, fit)) : [];
      if (moved.length > 0)
        throw new CannotRewrite("another match is inside a part that it moves or removes");
      this.#take(fit, taken, this.#taken);
      return edits;
    } catch (error) {
      if (error instanceof CannotRewrite) return [at(refusal("cannot-rewrite", error.message))];
      throw error;
    }
  }

  /** Makes an edit to whole tags wait for the next pass if it is only right without that of its neighbour. */
  #inTurn(fit: Fit, operation: Operation): Operation {
    const attempt = operation.kind === "placement" ? operation.attempts[0] : undefined;
    if (
      operation.kind !== "placement" ||
      !attempt ||
      fit.nodes.length === 0 ||
      attempt.proof === "data" ||
      this.#doubt
    )
      return operation;
    const { source } = this.#file;
    const earlier = this.#written.filter((each) => each.fit !== fit);
    const neighbour = earlier.findLast((other) =>
      attempt.splices.some((own) => areNeighbours(source, own, other)),
    );
    // Of the edits with one claim, a pass makes the first. These are below the ids of nodes.
    const claimOf = ({ start }: Fit): number => ROOT - 1 - start;
    if (neighbour && interfere(this.#file, earlier, attempt.splices))
      return { ...operation, claims: claimOf(neighbour.fit) };
    this.#written = [...earlier, ...attempt.splices.map((splice) => ({ ...splice, fit }))];
    return { ...operation, claims: claimOf(fit) };
  }

  #rewrites(fit: Fit, template: Parsed, depth: number): Rewrite[] {
    const { parsed } = this.#pattern;
    if (parsed.kind === "yaml" || template.kind === "yaml") return [];
    if (depth > MAX_DEPTH) throw new CannotRewrite(`more than ${MAX_DEPTH} matches are inside each other`);
    const known = new Map<string, string>();
    const rewritten = (span: Span): string => {
      const key = `${span.start} ${span.end}`;
      const text = known.get(key) ?? this.#rewritten(span, fit, template, depth + 1);
      known.set(key, text);
      return text;
    };
    const rewriter = new JinjaRewriter(this.#file, parsed, template, fit.found, rewritten);
    const rewrites = rewriter.rewrites(fit.nodes, () => this.#isLayout(fit));
    this.#doubt ??= rewrites.find(({ doubt }) => doubt)?.doubt;
    return rewrites;
  }

  /** A span, with the matches inside it rewritten. One that is all of it has no brackets, as its new place decides on those. */
  #rewritten(span: Span, outer: Fit, template: Parsed, depth: number): string {
    const taken = new Set<Fit>();
    const rewrites: Rewrite[] = [];
    for (const fit of this.#inside(span, outer)) {
      if (taken.has(fit)) continue;
      const own = this.#rewrites(fit, template, depth);
      this.#take(fit, own, taken);
      if (interfere(this.#file, rewrites, own)) this.#doubt = SPACE_CHANGES;
      rewrites.push(...own);
    }
    const [only] = rewrites;
    return only?.bare !== undefined && holds(only, span)
      ? only.bare
      : withRewrites(this.#file.source, span, rewrites);
  }

  #operations(fit: Fit, template: Parsed, unbinds: Binding[]): Operation[] {
    const file = this.#file;
    const isDeletion = template.source.text === "";
    const kept = this.#keptArm(fit, template);
    const rewrites = isDeletion || kept ? [] : this.#rewrites(fit, template, 0);
    const written = isDeletion
      ? [fit]
      : kept
        ? [
            { start: fit.start, end: kept.start },
            { start: kept.end, end: fit.end },
          ]
        : rewrites;
    unbinds.push(
      ...this.#lostBindings(
        fit,
        isDeletion ? "" : kept ? file.textOf(kept) : withRewrites(file.source, fit, rewrites),
        isDeletion,
      ),
    );
    this.#take(fit, written, this.#taken);
    if (isDeletion) return [this.#erased(fit)];
    const [branch] = fit.nodes;
    if (kept && branch?.type === "If") {
      const index = branch.arms.findIndex(({ start }) => start === kept.start);
      const outcomes = branch.arms.slice(0, -1).map((_, at) => at === index);
      return [this.#folded(branch, outcomes)];
    }
    const changed = rewrites.filter(({ start, end, text }) => text !== file.source.slice(start, end));
    const effects = changed.flatMap(({ expression, bare = "" }) =>
      expression
        ? ({
            kind: "expression",
            span: { start: expression.start, end: expression.end },
            code: bare,
          } as const)
        : [],
    );
    const splices = changed.map(({ start, end, text }) => ({ start, end, text }));
    return splices.length > 0
      ? [{ kind: "placement", attempts: [{ proof: "tags", keepsYaml: this.#isYaml(), splices, effects }] }]
      : [];
  }

  readonly #isLayout = (span: Span): boolean => this.#isYaml() && isLayoutAt(this.#file, span);

  /** Where whitespace is printed as text, a line that a block or a statement leaves empty stays. */
  #erased(fit: Fit): Placement {
    const file = this.#file;
    const erased = eraseNodes(file, fit.nodes, this.#isYaml());
    const printsItsLine = fit.nodes.some((node) =>
      tagsOf(node).some(({ kind, name }) => kind === "output" || name === "include"),
    );
    if (printsItsLine || this.#isLayout(fit)) return erased;
    const [branch, other] = fit.nodes;
    if (branch?.type === "If" && !other && !branch.arms.at(-1)?.tag && this.#isInScalar(fit)) {
      const { attempts } = foldBranch(
        file,
        branch,
        branch.arms.slice(0, -1).map(() => false),
        false,
      );
      const emptied = { start: skipSpacesBack(file.source, fit.start), end: fit.end, text: "" };
      const blank = attempts.slice(0, 1).map((each) => ({ ...each, splices: [emptied] }));
      return { kind: "placement", attempts: attempts.toSpliced(1, 0, ...blank) };
    }
    const attempts = erased.attempts.filter(
      ({ proof, splices }) =>
        (proof === "data" && this.#isInScalar(fit)) ||
        splices.every((splice) => keepsSurroundings(file, fit, splice)),
    );
    if (attempts.length === 0) this.#doubt = SPACE_CHANGES;
    return attempts.length > 0 ? { ...erased, attempts } : erased;
  }

  #folded(branch: Branch, outcomes: readonly boolean[]): Placement {
    const file = this.#file;
    const proved = ({ attempts }: Placement, proof: Attempt["proof"]): Placement => ({
      kind: "placement",
      attempts: attempts.map((each) => ({ ...each, proof })),
    });
    const folded = foldBranch(file, branch, outcomes, false);
    if (this.#isLayout(branch) || this.#isInScalar(branch)) return folded;
    const exact = foldExactly(file, new Map([[branch, outcomes]])).get(branch);
    if (!exact) this.#doubt = SPACE_CHANGES;
    return proved(exact ?? folded, "text");
  }

  #isInScalar(span: Span): boolean {
    return this.#isYaml() && isInScalar(this.#file, span);
  }

  /** The arm of an `if` that the template is, if it is nothing else. */
  #keptArm({ nodes: [node, other], found }: Fit, template: Parsed): Span | undefined {
    const capture = found.capture(asVariable(template.source.text)?.name);
    if (node?.type !== "If" || other || capture?.kind !== "body") return undefined;
    return node.arms.find(({ start, end }) => start === capture.span.start && end === capture.span.end);
  }

  /** The variables that a match binds and its new text does not. It throws if the file still reads one. */
  #lostBindings(fit: Fit, text: string, isDeletion: boolean): Binding[] {
    const { bindings, source, templating } = this.#file;
    for (const node of isDeletion ? fit.nodes : []) {
      const { object, name } = node.type === "Set" && node.target.type === "Attribute" ? node.target : {};
      const isRead = ({ start, end }: Span): boolean =>
        start !== object?.start &&
        !this.#fits.some((other) => other.start <= start && end <= other.end) &&
        !new RegExp(String.raw`^\.(?!${name}\b)`).test(source.slice(end, end + 200));
      const read = object?.type === "Name" && bindings.readsOf(object.name).find(isRead);
      if (read)
        throw new CannotRewrite(
          `line ${locator(source)(read.start).line} still reads \`${read.name}.${name}\``,
        );
    }
    const own = fit.nodes.length > 0 ? bindings.outliving(fit) : [];
    if (own.length === 0) return [];
    let now: Bindings;
    try {
      now = new Bindings(parseTemplate(text, templating || {}));
    } catch (error) {
      throw error instanceof SourceError
        ? new CannotRewrite(`the result would not parse (${error.message})`)
        : error;
    }
    const lost = own.filter(({ name }) => !now.at(name, text.length).bindings.length);
    const goes = (read: Span): boolean =>
      holds(fit, read) ||
      (isDeletion &&
        this.#fits.some((other) => other.start > fit.start && holds(other, read) && this.#canDelete(other)));
    for (const { name, node } of lost) {
      // A macro reads its variables when it is called, so one above the binding counts too.
      const reaches = ({ start }: Span): boolean =>
        bindings.at(name, start).bindings.some((each) => each.node === node) ||
        (this.#file.bodyAt(start).scope?.tag.name === "macro" && !bindings.at(name, start).isCertain);
      const read = bindings.readsOf(name).find((each) => reaches(each) && !goes(each));
      if (read) throw new CannotRewrite(`line ${locator(source)(read.start).line} still reads \`${name}\``);
    }
    return lost;
  }

  readonly #deletable = new Map<Fit, boolean>();

  #canDelete(fit: Fit): boolean {
    if (!this.#deletable.has(fit)) {
      try {
        this.#lostBindings(fit, "", true);
        this.#deletable.set(fit, true);
      } catch (error) {
        if (!(error instanceof CannotRewrite)) throw error;
        this.#deletable.set(fit, false);
      }
    }
    return this.#deletable.get(fit) === true;
  }
}

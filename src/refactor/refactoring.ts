import { addTo, groupBy } from "../base/maps.ts";
import type { Span } from "../jinja/ast.ts";
import type { Mention } from "../model/occurrences/mentions.ts";
import { pillarKeysOver } from "../model/readers/readers.ts";
import { builtFrom } from "../model/references/built-paths.ts";
import type { Use } from "../model/references/uses.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { isMadeFrom } from "../model/values/fingerprint.ts";
import type { NameValue } from "../model/values/name-value.ts";
import { type Site, saysSomething, siteKey } from "../model/values/text.ts";
import { type Edit, edit } from "../salt/edit.ts";
import type { Intent } from "../salt/intent.ts";
import { describePlace } from "../transform/reading.ts";
import type { Note, Place, TransformContext } from "../transform/transform.ts";
import { type ReferenceRewrite, rewriteReferences } from "./rewrite.ts";

export type Reporter = Pick<TransformContext, "change" | "info" | "warn" | "refuse"> &
  Partial<Pick<TransformContext, "isIgnored" | "tree">>;

/** How many places the warning about unknown references lists. */
const LISTED = 10;

/** One change across the whole tree, as it is gathered. Any doubt makes all of it unsafe. */
export class Refactoring {
  readonly #reporter: Reporter;
  readonly #edits: Edit[] = [];
  readonly #intents: Intent[] = [];
  readonly #notes: Note[] = [];
  readonly #doubts = new Set<string>();
  readonly #warned = new Set<string>();
  /** The references of which nothing is known, by place. */
  readonly #unknown = new Map<string, Use>();
  /** The text that is accounted for, by file. */
  readonly #covered = new Map<string, Span[]>();
  readonly #notedFiles = new Set<string>();
  #isRefused = false;

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
  }

  add(made: Edit): void {
    this.#edits.push(made);
  }

  /**
   * @internal Adds the edits that make references say their new values. Gives the places that cannot be made to.
   * `onFixed` is told of each that no longer follows a loop's variable or a macro's parameter.
   */
  repoint(
    tree: SaltTree,
    rewrites: readonly ReferenceRewrite[],
    onFixed?: (at: NameValue) => void,
  ): readonly NameValue[] {
    const { edits, pillarValues, failed, fixed } = rewriteReferences(tree, rewrites);
    for (const at of fixed) onFixed?.(at);
    for (const made of edits) this.add(made);
    const values = pillarValues.flatMap((at) =>
      pillarKeysOver(tree, at).map((key) => ({ at, key: key.join(":") })),
    );
    for (const [key, [first]] of groupBy(values, (value) => value.key)) {
      const message = `the value of \`${key}\` changes, since a reference is built from it. Change what reads it outside the tree, such as \`salt -I\``;
      this.#intents.push({ kind: "pillar", key });
      if (first) this.#notes.push({ at: first.at, severity: "warning", code: "pillar-changes", message });
    }
    return failed;
  }

  /** An ignore comment at the place settles the doubt. */
  doubt({ path, start = 0 }: Place, code: string, message: string): void {
    const place = siteKey({ path, start });
    if (!this.#reporter.isIgnored?.({ path, start })) this.#doubts.add(place);
    if (this.#warned.has(`${code} ${place}`)) return;
    this.#warned.add(`${code} ${place}`);
    this.#reporter.warn({ path, start }, code, message);
  }

  get hasDoubts(): boolean {
    return this.#doubts.size > 0;
  }

  /** @internal Weighs a reference that Jinja could make into `name`: a doubt if some of its words fit, or else only unknown. */
  weigh(use: Use, name: string): void {
    if (
      saysSomething(use.name) ||
      // The dot of a relative include stands for the words of its folder.
      (use.via === "include" && use.name.text.startsWith(".")) ||
      isMadeFrom(use.name, name) ||
      (use.kind === "file" && builtFrom(use.name)?.(name))
    )
      this.doubt(use, "templated-reference", couldGive(use, name));
    else if (!this.#reporter.isIgnored?.(use)) this.#unknown.set(siteKey(use), use);
  }

  /** @internal */
  get hasUnknown(): boolean {
    return this.#unknown.size > 0;
  }

  /** @internal The tree's data spells the old name, so each unknown reference of that kind may well be given it. */
  doubtUnknown(kind: Use["kind"], name: string, data: Place): void {
    const { tree } = this.#reporter;
    const where = tree ? `, and ${describePlace(tree, data)} has that name` : "";
    for (const [place, use] of this.#unknown) {
      if (use.kind !== kind) continue;
      this.doubt(use, "templated-reference", couldGive(use, name, where));
      this.#unknown.delete(place);
    }
  }

  refuse(at: Place, code: string, message: string): void {
    this.#isRefused = true;
    this.#reporter.refuse(at, code, message);
  }

  /** Marks text as understood, so that a search for the old name passes over it. */
  cover({ path, start, end }: Site): void {
    addTo(this.#covered, path, { start, end });
  }

  /** @internal As `cover`, for a reference and the literals that it is built from. */
  coverUse(use: Pick<Use, "at" | "name">): void {
    this.cover(use.at);
    for (const { literal } of use.name.pieces) if (literal) this.cover(literal);
  }

  /** The mentions that are not covered. */
  unsettled(mentions: readonly Mention[]): Mention[] {
    const masks = new Map<string, Uint8Array>();
    return mentions.filter(({ path, start }) => {
      const mask = masks.get(path) ?? maskOf(this.#covered.get(path) ?? []);
      masks.set(path, mask);
      return !mask[start];
    });
  }

  /** Points out the first place in each file where the old name is left, though Salt does not follow it there. */
  note(mention: Mention, name: string): void {
    if (this.#notedFiles.has(mention.path) || /changelog/i.test(mention.path)) return;
    this.#notedFiles.add(mention.path);
    const message = `\`${name}\` is written here, though not as a reference, and was left. Change it if it should follow`;
    this.#reporter.info(mention, "mention-left", message);
  }

  /** Asks for the change, which reports place in the file `first`. */
  submit(description: string, first: string, ...intents: readonly Intent[]): void {
    const [head, ...rest] = this.#edits.toSorted(
      (a, b) => Number(b.path === first) - Number(a.path === first),
    );
    if (this.#isRefused || !head) return;
    this.#warnOfUnknown();
    const { size } = this.#doubts;
    const unsafe = `${size === 1 ? "1 place needs" : `${size} places need`} checking by hand, as the warnings say`;
    this.#reporter.change(description, [edit.intending(head, ...intents, ...this.#intents), ...rest], {
      notes: this.#notes,
      unsafe: size > 0 ? unsafe : undefined,
    });
  }

  #warnOfUnknown(): void {
    const { tree, warn } = this.#reporter;
    const unknown = [...this.#unknown.values()].filter((use) => !this.#doubts.has(siteKey(use)));
    if (!tree || unknown.length === 0) return;
    const places = unknown.slice(0, LISTED).map((use) => describePlace(tree, use));
    const more = unknown.length > LISTED ? `, and ${unknown.length - LISTED} more` : "";
    const subject =
      unknown.length === 1 ? "1 reference gets its value" : `${unknown.length} references get their values`;
    warn(
      { path: "." },
      "unknown-references",
      `${subject} from outside the tree, as from pillar. If that has the old name, change it there: ${places.join(", ")}${more}`,
    );
  }
}

const couldGive = ({ at }: Use, name: string, where = ""): string =>
  `Jinja could make \`${name}\` of \`${at.source}\`, which was left${where}. Check what it gives`;

function maskOf(spans: readonly Span[]): Uint8Array {
  const mask = new Uint8Array(spans.reduce((last, { end }) => Math.max(last, end), 0));
  for (const { start, end } of spans) mask.fill(1, start, end);
  return mask;
}

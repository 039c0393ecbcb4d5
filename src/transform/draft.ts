import { addTo } from "../base/maps.ts";
import type { Span } from "../jinja/ast.ts";
import { type Edit, edit } from "../salt/edit.ts";
import type { Intent } from "../salt/intent.ts";
import type { References } from "../salt/references/index.ts";
import type { Mention } from "../salt/references/mentions.ts";
import type { Reference } from "../salt/references/phrase.ts";
import { rewrite, type Wish } from "../salt/references/rewrite.ts";
import type { Place, TransformContext } from "./transform.ts";

type Reporter = Pick<TransformContext, "change" | "info" | "warn" | "refuse"> &
  Partial<Pick<TransformContext, "isIgnored">>;

/** One change across the whole tree, as it is gathered. Any doubt makes all of it unsafe. */
export class Draft {
  readonly #reporter: Reporter;
  readonly #edits: Edit[] = [];
  readonly #doubts = new Set<string>();
  /** The text that is accounted for, by file. */
  readonly #settled = new Map<string, Span[]>();
  readonly #notedFiles = new Set<string>();
  #isRefused = false;

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
  }

  add(made: Edit): void {
    this.#edits.push(made);
  }

  doubt({ path, start = 0 }: Place, code: string, message: string): void {
    if (!this.#reporter.isIgnored?.({ path, start })) this.#doubts.add(`${path}:${start}`);
    this.#reporter.warn({ path, start }, code, message);
  }

  get hasDoubts(): boolean {
    return this.#doubts.size > 0;
  }

  refuse(at: Place, code: string, message: string): void {
    this.#isRefused = true;
    this.#reporter.refuse(at, code, message);
  }

  /** Marks references as understood, so that a search for the old name passes over them. */
  settle(references: readonly Reference[]): void {
    for (const { site, target } of references)
      this.#cover(target.path, "scalar" in site ? site.scalar : site.expression);
  }

  #cover(path: string, { start, end }: Span): void {
    addTo(this.#settled, path, { start, end });
  }

  rewrite(references: References, wishes: readonly Wish[], location?: string): ReturnType<typeof rewrite> {
    const rewriting = rewrite(references, wishes, location);
    for (const made of rewriting.edits) this.add(made);
    for (const span of rewriting.strings) this.#cover(references.document.path, span);
    return rewriting;
  }

  /** The mentions that are in no reference. */
  unsettled(mentions: readonly Mention[]): Mention[] {
    const masks = new Map<string, Uint8Array>();
    return mentions.filter(({ path, start }) => {
      const mask = masks.get(path) ?? maskOf(this.#settled.get(path) ?? []);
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
    const { size } = this.#doubts;
    const unsafe = `${size === 1 ? "1 place needs" : `${size} places need`} checking by hand, as the warnings say`;
    this.#reporter.change(description, [edit.intending(head, ...intents), ...rest], {
      unsafe: size > 0 ? unsafe : undefined,
    });
  }
}

function maskOf(spans: readonly Span[]): Uint8Array {
  const mask = new Uint8Array(spans.reduce((last, { end }) => Math.max(last, end), 0));
  for (const { start, end } of spans) mask.fill(1, start, end);
  return mask;
}

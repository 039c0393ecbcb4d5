// What Jinja does with a `salt://` URL that it holds as a value, other than hand it on.
import { addTo } from "../../base/maps.ts";
import { spanAt } from "../../jinja/source.ts";
import { walkExpression } from "../../jinja/walk.ts";
import { searchableText } from "../../salt/files.ts";
import type { Use } from "../references/uses.ts";
import type { Read, Render } from "../render/render.ts";
import { contentsIn } from "../states/contents.ts";
import type { SaltTree } from "../tree/tree.ts";
import { BLIND, holdsShape } from "../values/fingerprint.ts";
import { isWithin, type Literal, type PartialString, type Site, siteKey } from "../values/text.ts";
import { onlyText, type Shape, type Value, withPillar } from "../values/value.ts";
import { isReadElsewhere } from "./readers.ts";

/** A reference, and another path for it. */
export interface UrlChange {
  readonly use: Use;
  readonly newValue: string;
}

/** A range of a literal's text that spells a URL's path, or a part of that. */
interface Spelling extends UrlChange {
  readonly from: number;
  readonly to: number;
}

/** Those that look into a text. A function such as `cp.get_file_str` takes a URL for what it is. */
const LOOKS_INTO =
  /^(?:[|.%<>]|is |[=!]=|(?:not )?in$|slice$|file\.(?:basename|dirname|join|normpath)\b|hashutil\.)/;
const HANDS_ON = /^(?:\|(?:quote|indent)|\.(?:append|extend|update|insert|format))\b/;
const GOES_ON = /^[.-]*(?:[\w\0]|\{\{)/;

const TESTS = new Map<string, (left: string, right: string) => boolean>([
  [".startswith", (text, head) => text.startsWith(head)],
  [".endswith", (text, tail) => text.endsWith(tail)],
  ...["in", "not in"].map((name) => [name, (part: string, text: string) => text.includes(part)] as const),
  ...["==", "!="].map((name) => [name, (a: string, b: string) => a === b] as const),
]);

const liveReadsIn = (renders: readonly Render[]): Read[] =>
  [...new Set(renders.flatMap(({ trace }) => trace.parts))].flatMap(({ reads }) =>
    reads.filter(({ isDead }) => !isDead),
  );

/** The places that would come out otherwise if some URLs had other paths. */
export class UrlReaders {
  readonly #tree: SaltTree;
  readonly #spellings = new Map<string, Spelling[]>();
  readonly #references = new Map<string, Use[]>();

  constructor(tree: SaltTree, changes: readonly UrlChange[]) {
    this.#tree = tree;
    for (const change of changes) {
      const { use } = change;
      addTo(this.#references, use.path, use);
      for (const { literal, offset: from = 0, text } of use.via === "url" ? use.name.pieces : [])
        if (literal && isWithin(literal, use))
          addTo(this.#spellings, siteKey(literal), { ...change, from, to: from + text.length });
    }
  }

  /** The expressions that test one, take it apart, or make a longer URL of it. */
  get derived(): Read[] {
    if (this.#spellings.size === 0) return [];
    const { pillar, renders } = this.#tree.index;
    const derives = holdsShape(
      (shape) => (shape.kind === "text" ? this.#isAltered(shape, "") : this.#looksInto(shape)),
      pillar,
    );
    return liveReadsIn(renders).filter((read) => {
      const texts = this.#urlsIn(read.value);
      if (read.use !== "print")
        return (
          derives(read.value) || (read.use === "decide" && texts.some((text) => this.#decides(read, text)))
        );
      // What a reference that follows the URL is to give is worked out on its own.
      if (this.#references.get(read.path)?.some((use) => isWithin(read, use))) return false;
      const after = (): string =>
        /^\s*-?\}\}(.*)/.exec(this.#tree.read(read.path).slice(read.end, read.end + 80))?.[1] ?? "";
      return derives(read.value) || texts.some((text) => this.#isAltered(text, after()));
    });
  }

  /** The arguments and the tags of templates that put one into a file on minions. */
  get printed(): Site[] {
    if (this.#spellings.size === 0) return [];
    const templates = this.#tree.index.renders.filter(({ path }) => this.#tree.index.loads.isTemplate(path));
    return [
      ...contentsIn(this.#tree).flatMap(({ at, text }) => (this.#spelt(text).length > 0 ? at : [])),
      ...liveReadsIn(templates).filter(({ use, value }) => use === "print" && this.#urlsIn(value).length > 0),
    ];
  }

  /** The spellings that a text has some of, each with the offset in the text at which its literal would start. */
  #spelt({ pieces }: PartialString): (Spelling & { shift: number; isWhole: boolean })[] {
    let end = 0;
    return pieces.flatMap(({ literal, offset = 0, text: { length } }) => {
      end += length;
      return ((literal && this.#spellings.get(siteKey(literal))) || [])
        .filter(({ from, to }) => from < offset + length && offset < to)
        .map((each) => ({
          ...each,
          shift: end - length - offset,
          isWhole: offset <= each.from && each.to <= offset + length,
        }));
    });
  }

  #urlsIn(value: Value): PartialString[] {
    return withPillar(value, this.#tree.index.pillar).flatMap((shape) =>
      shape.kind === "text" && this.#spelt(shape).length > 0 ? shape : [],
    );
  }

  /** Whether a text has only a part of a URL, or goes on with its last word. `after` is printed next. */
  #isAltered(whole: PartialString, after: string): boolean {
    return this.#spelt(whole).some(({ use: { name }, from, to, shift, isWhole }) => {
      if (!isWhole || !whole.text.slice(0, shift + from).includes("salt://")) return true;
      const rest = whole.text.slice(shift + to);
      const isLast = whole.text.slice(0, shift + to).endsWith(name.text) && !name.text.endsWith("/");
      return isLast && GOES_ON.test(rest + after);
    });
  }

  #looksInto(shape: Shape): boolean {
    if (shape.kind !== "unknown") return false;
    const { operation, operands } = shape;
    if (!LOOKS_INTO.test(operation) || HANDS_ON.test(operation) || BLIND.test(operation)) return false;
    // `map` applies a filter to each item.
    const isMapping = operation === "|map";
    return operands.some((operand, side) =>
      this.#urlsIn(
        isMapping
          ? withPillar(operand, this.#tree.index.pillar).flatMap((each) =>
              each.kind === "list" ? each.items.flat() : [],
            )
          : operand,
      ).some(
        (text) =>
          operands.length !== 2 ||
          !this.#answersAlike(operation, text, side, onlyText(operands[1 - side] ?? [])),
      ),
    );
  }

  /** Whether a text is a key, or one side of a comparison whose answer may change. */
  #decides(read: Read, text: PartialString): boolean {
    const tag = this.#tree.tryDocument(read.path, ({ template }) => spanAt(template.tags, read.start));
    let isAlike = false;
    for (const root of tag?.expressions ?? [])
      walkExpression(root, (node) => {
        const [only, more] = node.type === "Compare" ? node.comparisons : [];
        if (node.type !== "Compare" || !only || more) return;
        const sides = [node.left, only.right];
        const side = sides.findIndex(({ start, end }) => start === read.start && end === read.end);
        const other = sides[1 - side];
        if (other?.type === "Literal")
          isAlike = this.#answersAlike(only.operator, text, side, String(other.value));
      });
    return !isAlike;
  }

  /** As a test of the scheme does. `side` is 0 where the URL is the first operand. */
  #answersAlike(operation: string, url: PartialString, side: number, other: string | undefined): boolean {
    const test = TESTS.get(operation);
    if (!test || other === undefined) return false;
    const answer = (text: string): boolean => (side === 0 ? test(text, other) : test(other, text));
    return this.#spelt(url).every(
      ({ use, newValue }) =>
        answer(url.text) === answer(url.text.replace(`//${use.name.text}`, () => `//${newValue}`)),
    );
  }
}

/** Whether the URL of a folder serves only as the start of other references, as in `{{ base }}/a.conf`. */
export function isOnlyBase(tree: SaltTree, base: Use): boolean {
  const literal = base.whole.pieces[0]?.literal;
  if (!literal || !isWithin(literal, base)) return false;
  const isOwn = (other: Literal | undefined): boolean =>
    other !== undefined && siteKey(other) === siteKey(literal);
  const renders =
    tree.pillarRootOf(literal.path) === undefined ? tree.index.rendersWith(literal.path) : tree.index.renders;
  const built = renders.flatMap(({ uses }) =>
    uses.filter(
      (use) =>
        use.kind === "file" && !isWithin(use, base) && use.whole.pieces.some((piece) => isOwn(piece.literal)),
    ),
  );
  // A call whose result is not used leaves no read.
  const copiesFolder = (path: string): boolean =>
    /\bcp\.(?:cache|get)_dir\b/.test(searchableText(tree, path));
  return (
    built.length > 0 &&
    ![...new Set(renders.flatMap(({ trace }) => [...trace.files]))].some(copiesFolder) &&
    !isReadElsewhere(tree, literal, (place) => [base, ...built].some((use) => isWithin(place, use)))
  );
}

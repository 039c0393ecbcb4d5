import { groupBy } from "../base/maps.ts";
import type { Use } from "../model/references/uses.ts";
import type { Read, Render, Variant } from "../model/render/render.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { fingerprint } from "../model/values/fingerprint.ts";
import { isWithin, siteKey, slice } from "../model/values/text.ts";
import { onlyText } from "../model/values/value.ts";
import { searchableText } from "../salt/files.ts";
import type { ReferenceRewrite } from "./rewrite.ts";

/** Text that a file's own location, or its loader's, has a say in. */
const READS_LOCATION =
  /\{[{%][^}]*?(?:\b(?:tpl(?:dir|dot|file|path|root)|sls(?:path|_path|dotpath|colonpath)?)\b|["']\.\.?\/)/;
const READS_FOLDER = /tpl(?:dir|dot)|["']\.\.?\//;

/** A file that is loaded by a relative path takes its loader's folder for its own. One that reads that must be named from the root. */
export const readsOwnFolder = (tree: SaltTree, path: string): boolean =>
  READS_FOLDER.test(searchableText(tree, path));

/** A render, beside what it would be if some of its files stood elsewhere and nothing in them changed. */
export class Relocation {
  readonly before: Render;
  readonly after: Render;
  readonly #render: (variant: Variant, isAfter: boolean) => Render;

  /** `locate` gives each file's new path under its root. */
  constructor(tree: SaltTree, render: Render, locate: NonNullable<Variant["moved"]>["locate"]) {
    const files = [...render.trace.files];
    const isMoved = files.some((path) => {
      const location = tree.locationOf(path);
      return location !== undefined && locate(path, location) !== location;
    });
    const matters = isMoved && files.some((path) => READS_LOCATION.test(searchableText(tree, path)));
    this.before = render;
    this.#render = (variant, isAfter) => {
      const like = variant.isLiveOnly ? tree.index.rerender(render, variant) : render;
      const isMadeAbsolute = (path: string): boolean => readsOwnFolder(tree, path);
      return isAfter
        ? tree.index.rerender(render, { ...variant, moved: { locate, like, isMadeAbsolute } })
        : like;
    };
    this.after = this.#render({}, matters);
  }

  /** Each use, with what it becomes. That is absent where the move changes which branches or turns print it. */
  get uses(): [before: Use, after: Use | undefined][] {
    if (this.after === this.before) return this.before.uses.map((use) => [use, use]);
    const keyOf = (use: Use): string => `${use.via} ${siteKey(use)}`;
    const moved = groupBy(this.after.uses, keyOf);
    const textsOf = (uses: readonly Use[]): string =>
      [...new Set(uses.map(({ name }) => name.text))].sort().join();
    return [...groupBy(this.before.uses, keyOf)].flatMap(([key, uses]) => {
      const now = moved.get(key);
      // Renders share an import, so one may have fewer copies of a use than the other.
      const isSame = now !== undefined && textsOf(now) === textsOf(uses);
      return uses.map((use, index): [Use, Use | undefined] => [
        use,
        now?.length === uses.length
          ? now[index]
          : now?.find(({ name }) => isSame && name.text === use.name.text),
      ]);
    });
  }

  /** The expressions that give something else afterwards, other than in references, which are rewritten or proved. */
  get changedReads(): Read[] {
    if (this.after === this.before || this.#differences(this.before, this.after).length === 0) return [];
    const variant = { isLiveOnly: true };
    return this.#differences(this.#render(variant, false), this.#render(variant, true));
  }

  #differences(before: Render, after: Render): Read[] {
    const keyOf = ({ path, start, end }: Read): string => `${path}:${start}:${end}`;
    const live = (render: Render): Map<string, Read[]> =>
      groupBy(
        render.reads.filter(({ isDead }) => !isDead),
        keyOf,
      );
    const valuesOf = (reads: readonly Read[] = []): string =>
      [...new Set(reads.map(({ value }) => fingerprint(value)))].sort().join();
    const isUrl = ({ value }: Read): boolean =>
      value.every((shape) => shape.kind === "text" && /^[\s-]*salt:\/\//.test(shape.text));
    const references = groupBy(this.before.uses, ({ path }) => path);
    const isReference = (read: Read): boolean =>
      read.use === "print" &&
      (isUrl(read) ||
        (references.get(read.path)?.some((use) => isWithin(read, use) && printsInto(use, read)) ?? false));
    const now = live(after);
    return [...live(before)].flatMap(([key, reads]) =>
      valuesOf(reads) === valuesOf(now.get(key)) || reads.every(isReference) ? [] : (reads[0] ?? []),
    );
  }
}

/**
 * The rewrite that makes a relocated use say `newValue`. At the root `slspath` is empty, and `file.recurse` finds
 * nothing at the `salt:///a` that is left, so the extra slash counts as part of the name.
 */
export function relocatedRewrite(before: Use, after: Use, newValue: string): ReferenceRewrite {
  const hasExtraSlash = ({ whole, offset }: Use): boolean => whole.text.endsWith("salt:///", offset);
  const emptyParts = ({ at }: Use): number =>
    at.parts?.filter(({ value }) => onlyText(value) === "").length ?? 0;
  const { at, whole, name } = after;
  const offset = after.offset - Number(hasExtraSlash(after) && !hasExtraSlash(before));
  return {
    at,
    whole,
    offset,
    name: offset === after.offset ? name : slice(whole, offset, after.offset + name.text.length),
    newValue,
    hasEmptiedTag: at.style !== "block" && emptyParts(after) > emptyParts(before),
  };
}

/** Whether a tag prints into a name, and not into the command or text around it. */
function printsInto({ at, name, offset }: Use, read: Read): boolean {
  const parts = at.parts ?? [];
  const index = parts.findIndex(({ code }) => code && code.start <= read.start && read.end <= code.end);
  const lengths = parts
    .slice(0, index)
    .map(({ value: [shape] }) => (shape?.kind === "text" ? shape.text.length : 1));
  const position = lengths.reduce((sum, length) => sum + length, 0);
  return index < 0 || parts.length === 1 || (position >= offset && position <= offset + name.text.length);
}

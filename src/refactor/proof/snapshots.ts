import { memoized } from "../../base/maps.ts";
import { OffsetMap, type Splice } from "../../edit/splice.ts";
import { spansOver } from "../../jinja/source.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import type { Site } from "../../model/values/text.ts";
import type { Edit } from "../../salt/edit.ts";

/** What happens to one file. */
export interface FileEdit {
  readonly path: string;
  /** Where the file ends up. Absent if it is deleted. */
  readonly to: string | undefined;
  readonly created: boolean;
  readonly splices: readonly Splice[];
  /** The changes that make them. */
  readonly changes?: readonly { readonly change: { readonly edits: readonly Edit[] } }[];
}

/** A tree before and after some edits, and where each place of the one is in the other. */
export class Snapshots {
  readonly before: SaltTree;
  readonly after: SaltTree;
  readonly edits: readonly FileEdit[];
  readonly #byOld = new Map<string, FileEdit>();
  readonly #byNew = new Map<string, FileEdit>();
  readonly #offsets = memoized(({ splices }: FileEdit) => new OffsetMap(splices));

  constructor(before: SaltTree, after: SaltTree, edits: readonly FileEdit[]) {
    this.before = before;
    this.after = after;
    this.edits = edits;
    for (const each of edits) {
      if (!each.created) this.#byOld.set(each.path, each);
      if (each.to !== undefined) this.#byNew.set(each.to, each);
    }
  }

  /** The path that a file had. A new file keeps its own. */
  oldPath(path: string): string {
    return this.#byNew.get(path)?.path ?? path;
  }

  /** Whether the edits write into a file of the new tree. */
  writesInto(path: string): boolean {
    return (this.#byNew.get(path)?.splices.length ?? 0) > 0;
  }

  /** Where a place was. New text goes to the start of what it replaced. */
  oldPlace({ path, start }: Pick<Site, "path" | "start">): Pick<Site, "path" | "start"> {
    const edit = this.#byNew.get(path);
    return edit ? { path: edit.path, start: this.#offsets(edit).backward(start) } : { path, start };
  }

  /** Whether an edit wrote the character at an offset of the new tree. */
  isWritten({ path, start }: Pick<Site, "path" | "start">): boolean {
    const edit = this.#byNew.get(path);
    return edit !== undefined && this.#offsets(edit).isWritten(start);
  }

  /** Whether a span of the new tree was put in whole, and replaces nothing. */
  isInserted(site: Site): boolean {
    const last = { path: site.path, start: site.end - 1 };
    if (!this.isWritten(site) || !this.isWritten(last)) return false;
    const { path, start } = this.oldPlace(site);
    const edit = this.#byOld.get(path);
    return !edit || (start === this.oldPlace(last).start && !this.#offsets(edit).isReplaced(start));
  }

  /** Whether an edit changes any of a span of the old tree. */
  isEdited({ path, start, end }: Site): boolean {
    return spansOver(this.#byOld.get(path)?.splices ?? [], { start: start - 1, end: end + 1 }).some(
      (splice) =>
        splice.start === splice.end
          ? start < splice.start && splice.start < end
          : splice.start < end && start < splice.end,
    );
  }
}

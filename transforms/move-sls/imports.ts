import { posix } from "node:path";
import type { Pattern, SaltTree } from "salt-codemod/internal";
import type { Move } from "./move.ts";
import { followFile, type Outcome, relativeFile } from "./targets.ts";

interface Folder {
  readonly before: string;
  readonly after: string;
}

const RELATIVE = /^\.\.?\//;
const READS_FOLDER = /tpl(?:dir|dot)|["']\.\.?\//;

/**
 * Follows the imports of one file, in order. Salt takes a relative import from the folder of the last
 * import that was not relative, and the file so imported sees that folder as its `tpldir`.
 */
export class Imports {
  readonly #move: Move;
  readonly #tree: SaltTree;
  readonly #own: Folder | undefined;
  #last: Folder | undefined;

  /** `from` and `to` are the importing file's locations, if its root is known. */
  constructor(move: Move, tree: SaltTree, from: string | undefined, to: string | undefined) {
    this.#move = move;
    this.#tree = tree;
    this.#own = from && to ? { before: posix.dirname(from), after: posix.dirname(to) } : undefined;
  }

  /** How to follow the next import. `value` is its path, if that is known. */
  next(value: string | undefined): (path: Pattern) => Outcome {
    const last = this.#last;
    const follow = (path: Pattern): Outcome => this.#follow(path, last);
    const [now = ""] = value === undefined ? [] : follow([value]).value;
    if (value !== undefined && !RELATIVE.test(now)) {
      const before = RELATIVE.test(value) ? (last ?? this.#own)?.before : undefined;
      this.#last = { before: before ?? posix.dirname(value), after: posix.dirname(now) };
    }
    return follow;
  }

  #follow(value: Pattern, last: Folder | undefined): Outcome {
    const move = this.#move;
    const [head = "", ...rest] = value;
    if (!RELATIVE.test(head)) return followFile(move, value);
    // The last import may have been in a branch that is not taken.
    const base = last && (rest.length > 0 || move.has(posix.join(last.before, head))) ? last : this.#own;
    if (!base) return { value };
    const location = posix.join(base.before, head);
    const outcome = followFile(move, [location, ...rest]);
    if (posix.join(base.after, head) === outcome.value[0]) return { ...outcome, value };
    const path = this.#tree.find(move.pathOf(location));
    const readsFolder = path && this.#tree.tryDocument(path, ({ source }) => READS_FOLDER.test(source));
    return last || readsFolder ? outcome : { ...outcome, value: relativeFile(outcome.value, base.after) };
  }
}

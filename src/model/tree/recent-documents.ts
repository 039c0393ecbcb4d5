import type { SaltDocument } from "../../salt/document.ts";

/** So many files are kept, and past the latest few, only so much source. */
const KEPT = { files: 64, always: 4, characters: 2 ** 18 };

/** The files that were parsed last. They are few enough that memory stays flat. */
export class RecentDocuments {
  /** Latest first. With a Map, dropped files lived until a full collection. */
  readonly #documents: SaltDocument[] = [];

  keep(document: SaltDocument): void {
    this.#documents.unshift(document);
    let characters = 0;
    const excess = this.#documents.findIndex(({ source }, index) => {
      characters += source.length;
      return index === KEPT.files || (index >= KEPT.always && characters > KEPT.characters);
    });
    if (excess >= 0) this.#documents.length = excess;
  }

  /** Removes a file, and gives it if it was there. */
  take(path: string): SaltDocument | undefined {
    const index = this.#documents.findIndex((document) => document.path === path);
    return index < 0 ? undefined : this.#documents.splice(index, 1)[0];
  }
}

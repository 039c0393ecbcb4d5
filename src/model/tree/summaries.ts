import type { Templating } from "../../document/template.ts";
import { SourceError } from "../../jinja/source.ts";
import { type FileSummary, outlineBody, summarize, type YamlOutline } from "./summary.ts";
import type { SaltTree } from "./tree.ts";

const UNREADABLE: YamlOutline = {
  printables: [],
  inScalars: new Set(),
  sharedHoles: new Map(),
  blindSpots: [{ start: 0, end: 0 }],
};

/** The summaries of a tree's files. Every snapshot of a tree shares them, so only a file that changed is read again. */
export class Summaries {
  readonly #known = new Map<
    string,
    { source: string; templating: Templating; summary: FileSummary | undefined }
  >();

  /** Absent for a file that is broken. */
  of(tree: SaltTree, path: string, templating: Templating): FileSummary | undefined {
    const key = keyOf(path, templating);
    try {
      const source = tree.read(path);
      const known = this.#known.get(key);
      if (known?.source === source) return known.summary;
      this.#known.set(key, { source, templating, summary: undefined });
      const summary = summarize(tree.parse(path, templating));
      this.#known.set(key, { source, templating, summary });
      return summary;
    } catch (error) {
      if (error instanceof SourceError) return undefined;
      throw error;
    }
  }

  outline(tree: SaltTree, file: FileSummary, templating: Templating, start: number): YamlOutline {
    let outline = file.outlines.get(start);
    if (outline) return outline;
    try {
      const document = tree.parse(file.path, templating);
      outline = outlineBody(document, start === 0 ? document.main : document.bodyAt(start));
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      outline = UNREADABLE;
    }
    file.outlines.set(start, outline);
    return outline;
  }
}

export function keyOf(path: string, templating: Templating): string {
  return `${templating ? Number(Boolean(templating.trimBlocks)) + 2 * Number(Boolean(templating.lstripBlocks)) : "-"}${path}`;
}

import { SourceError } from "../jinja/source.ts";
import type { Occurrence } from "../model/occurrences/occurrences.ts";
import { filesOfSls } from "../model/occurrences/sls-occurrences.ts";
import { filesNamed, occurrencesOf, type Subject } from "../model/occurrences/subjects.ts";
import { type Graph, includeGraph, requisiteGraph } from "../model/references/graph.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { isWholeFile, unusedIn } from "../model/unused/index.ts";
import type { Unused, UnusedKind } from "../model/unused/unused.ts";
import { siteKey } from "../model/values/text.ts";
import { searchableText } from "../salt/files.ts";
import { type Diagnostic, type Severity, UsageError } from "../transform/diagnostic.ts";
import type { Note } from "../transform/transform.ts";
import { unusedNotes } from "../transform/unused.ts";
import { Overlay } from "./overlay.ts";
import { diagnosticOf, distinct, requireSaltFiles, treeOf } from "./planner.ts";
import type { SurveySettings } from "./survey.ts";

interface Located {
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

export interface FoundOccurrence extends Located, Pick<Occurrence, "role" | "via"> {
  readonly certain: boolean;
}

export interface FoundUnused extends Located, Pick<Unused, "kind" | "name" | "doubt"> {}

/** A tree, and what the three commands share. */
export class Inquiry {
  readonly #tree: SaltTree;
  readonly #overlay: Overlay;
  readonly #isWanted: (path: string) => boolean;

  constructor(settings: SurveySettings) {
    const { store } = settings;
    requireSaltFiles(store);
    this.#tree = treeOf({ ...store, glance: store.read }, settings);
    this.#overlay = new Overlay(this.#tree);
    this.#isWanted = (path) => store.isTarget(path) && store.protection(path) === undefined;
  }

  uses(subject: Subject): { occurrences: FoundOccurrence[]; complete: boolean; diagnostics: Diagnostic[] } {
    if (subject.kind === "file" && filesNamed(this.#tree, subject.name).length === 0)
      throw new UsageError(
        `found no file ${subject.name}. Name one file as in salt://, or by its path from ${this.#tree.root}`,
      );
    const { certain, possible, complete } = occurrencesOf(this.#tree, subject);
    const byPlace = new Map<string, FoundOccurrence>();
    for (const [all, isCertain] of [
      [certain, true],
      [possible, false],
    ] as const) {
      for (const each of all) {
        const { path, role, via } = each;
        const key = `${siteKey(each)} ${role}`;
        if (this.#isWanted(path) && !byPlace.has(key))
          byPlace.set(key, { ...this.#overlay.locate(each), role, via, certain: isCertain });
      }
    }
    const occurrences = [...byPlace.values()].sort((a, b) =>
      a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1,
    );
    const lastWord = subject.name.match(/[\p{L}\p{N}_-]+/gu)?.at(-1) ?? "";
    const broken = this.#broken(
      "error",
      (path) => this.#isWanted(path) && searchableText(this.#tree, path).includes(lastWord),
    );
    return {
      occurrences,
      complete: complete && broken.length === 0,
      diagnostics: this.#diagnostics("uses", broken),
    };
  }

  unused(kinds: readonly UnusedKind[]): { unused: FoundUnused[]; diagnostics: Diagnostic[] } {
    const found = unusedIn(this.#tree, kinds).filter(({ path }) => this.#isWanted(path));
    // What is in an unused file goes with it.
    const whole = new Set(found.flatMap((each) => (isWholeFile(each) && !each.doubt ? each.path : [])));
    const unused = found
      .filter((each) => isWholeFile(each) || !whole.has(each.path))
      .map((each) => ({
        ...this.#overlay.locate(each),
        kind: each.kind,
        name: each.name,
        doubt: each.doubt,
      }));
    const notes = [...this.#broken("warning", (path) => !whole.has(path)), ...unusedNotes(this.#tree, found)];
    return { unused, diagnostics: this.#diagnostics("unused", notes) };
  }

  graph(
    kind: "includes" | "requisites",
    inPillar: boolean,
    sls?: string,
  ): { graph: Graph; diagnostics: Diagnostic[] } {
    const tree = this.#tree;
    const around = sls === undefined ? undefined : filesOfSls(tree, sls, inPillar);
    if (around?.length === 0) {
      const hint = inPillar ? "--pillar-root" : "--state-root. For pillar, pass --pillar";
      throw new UsageError(`found no SLS ${sls}. Check the name, or give the root with ${hint}`);
    }
    const graph =
      kind === "includes"
        ? includeGraph(tree, inPillar, this.#isWanted, around)
        : requisiteGraph(tree, this.#isWanted, around);
    const drawn = new Set([...(around ?? []), ...graph.nodes.map(({ path }) => path)]);
    const isMissed = (path: string): boolean =>
      around ? drawn.has(path) : this.#isWanted(path) && (tree.pillarRootOf(path) !== undefined) === inPillar;
    return { graph, diagnostics: this.#diagnostics("graph", this.#broken("error", isMissed)) };
  }

  /** A note for each file that Jinja renders and rejects, since its references cannot be followed. */
  #broken(severity: Severity, accept: (path: string) => boolean): Note[] {
    const tree = this.#tree;
    return tree.paths.flatMap((path) => {
      if (!tree.index.isBroken(path) || !accept(path) || !tree.index.isRendered(path)) return [];
      try {
        tree.document(path);
        return [];
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
        const message = `${error.message}. What this file refers to was not followed`;
        return { at: { path, start: error.offset }, severity, code: error.code, message };
      }
    });
  }

  #diagnostics(transform: string, notes: readonly Note[]): Diagnostic[] {
    return distinct(notes.map((note) => diagnosticOf({ ...note, transform }, this.#overlay)));
  }
}

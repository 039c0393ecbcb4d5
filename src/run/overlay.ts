import { applySplices, composeSplices, OffsetMap, type Splice } from "../edit/splice.ts";
import { locator, type Position } from "../jinja/source.ts";
import { type Files, searchableText } from "../salt/files.ts";
import type { Place } from "../transform/transform.ts";
import type { PlannedFile } from "./plan.ts";
import type { FileDelta } from "./step/prover.ts";

/** All that has happened to one file. Offsets are into the file that it was in the base. */
interface History {
  readonly origin: string | undefined;
  readonly splices: readonly Splice[];
  readonly changes: readonly Pick<FileDelta["changes"][number], "start" | "transform" | "message">[];
}

/** A tree with proved changes laid over it in memory. */
export class Overlay implements Files {
  readonly root: string;
  readonly links: ReadonlyMap<string, string>;
  readonly unlisted: Files["unlisted"];
  paths: readonly string[];
  readonly #base: Files;
  readonly #texts = new Map<string, string>();
  readonly #histories = new Map<string, History>();
  readonly #deleted = new Map<string, History>();
  readonly #locators = new Map<string, (offset: number) => Position>();
  readonly #moves = new WeakMap<History, OffsetMap>();

  /** `base` must not change while this is in use. */
  constructor(base: Files) {
    ({ root: this.root, links: this.links, unlisted: this.unlisted, paths: this.paths } = base);
    this.#base = base;
  }

  read(path: string): string {
    return this.#textAfter(this.#histories.get(path), path);
  }

  #textAfter(history: History | undefined, path: string): string {
    if (!history) return this.#readBase(path);
    return applySplices(history.origin === undefined ? "" : this.#readBase(history.origin), history.splices);
  }

  /** Each file is read once, so that all steps and the plan agree on what it held. */
  #readBase(path: string): string {
    const text = this.#texts.get(path) ?? this.#base.read(path);
    this.#texts.set(path, text);
    return text;
  }

  /** The path that a file had in the base, unless it is new. */
  originOf(path: string): string | undefined {
    return this.#histories.has(path) ? this.#histories.get(path)?.origin : path;
  }

  apply(deltas: readonly FileDelta[]): void {
    const updated = deltas.map((delta): [FileDelta, History] => {
      const { path, created } = delta;
      const old = this.#histories.get(path) ?? {
        origin: created ? undefined : path,
        splices: [],
        changes: [],
      };
      const moves = new OffsetMap(old.splices);
      const changes = [
        ...old.changes,
        ...delta.changes.map(({ start, transform, message }) => ({
          start: moves.backward(start),
          transform,
          message,
        })),
      ];
      const splices =
        old.splices.length === 0
          ? delta.splices
          : composeSplices(old.splices, delta.splices, this.read(path));
      return [delta, { origin: old.origin, splices, changes }];
    });
    for (const [{ path }] of updated) this.#histories.delete(path);
    for (const [{ to }, history] of updated) {
      if (to !== undefined) this.#histories.set(to, history);
      else if (history.origin !== undefined) this.#deleted.set(history.origin, history);
    }
    const placed = deltas.filter(({ path, to, created }) => created || to !== path);
    if (placed.length === 0) return;
    const gone = new Set(placed.map(({ path }) => path));
    this.paths = [
      ...this.paths.filter((path) => !gone.has(path)),
      ...placed.flatMap(({ to }) => to ?? []),
    ].sort();
  }

  /** A place in the tree as it is now, as a line of the file as it was. */
  locate({ path, start = 0 }: Place): Position & { path: string } {
    const history = this.#histories.get(path);
    if (!history) return { path, ...this.#position(path, start) };
    const moves = this.#moves.get(history) ?? new OffsetMap(history.splices);
    this.#moves.set(history, moves);
    return { path: history.origin ?? path, ...this.#position(history.origin, moves.backward(start)) };
  }

  #position(path: string | undefined, offset: number): Position {
    if (path === undefined || offset === 0) return { line: 1, column: 1 };
    const locate =
      this.#locators.get(path) ?? locator(searchableText({ read: (each) => this.#readBase(each) }, path));
    this.#locators.set(path, locate);
    return locate(offset);
  }

  /** The net difference from the base. */
  get files(): PlannedFile[] {
    const changesOf = ({ origin, changes }: History): PlannedFile["changes"] =>
      changes
        .map(({ start, transform, message }) => ({
          line: this.#position(origin, start).line,
          transform,
          message,
        }))
        .sort((a, b) => a.line - b.line);
    const vacated = new Set([
      ...this.#deleted.keys(),
      ...[...this.#histories].flatMap(([path, { origin }]) =>
        origin !== undefined && origin !== path ? [origin] : [],
      ),
    ]);
    const deletion = (path: string, changes: PlannedFile["changes"]): PlannedFile => {
      const before = this.#readBase(path);
      return {
        path,
        kind: "delete",
        before,
        after: "",
        splices: [{ start: 0, end: before.length, text: "" }],
        changes,
      };
    };
    const rewrite = (
      path: string,
      before: string,
      kind: "edit" | "create",
      changes: PlannedFile["changes"],
    ): PlannedFile => {
      const after = this.read(path);
      return { path, kind, before, after, splices: [{ start: 0, end: before.length, text: after }], changes };
    };

    const files: PlannedFile[] = [];
    for (const [path, history] of this.#deleted)
      if (!this.#histories.has(path)) files.push(deletion(path, changesOf(history)));
    for (const [path, history] of this.#histories) {
      const { origin, splices } = history;
      const changes = changesOf(history);
      const isMoved = origin !== undefined && origin !== path;
      // A path that one file left and another took is written as an edit, so that no write waits on another.
      if (origin === undefined || (isMoved && (vacated.has(path) || this.#histories.has(origin)))) {
        files.push(
          vacated.has(path)
            ? rewrite(path, this.#readBase(path), "edit", changes)
            : rewrite(path, "", "create", changes),
        );
        if (isMoved && !this.#histories.has(origin)) files.push(deletion(origin, []));
        continue;
      }
      const before = splices.length > 0 ? this.#readBase(origin) : "";
      const contents = { before, after: applySplices(before, splices), splices, changes };
      files.push(
        isMoved ? { path, kind: "rename", from: origin, ...contents } : { path, kind: "edit", ...contents },
      );
    }
    return files
      .filter(({ kind, before, after }) => kind !== "edit" || before !== after)
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** The tree as it is now, which later changes to this overlay do not reach. */
  snapshot(): Files {
    const histories = new Map(this.#histories);
    const read = (path: string): string => this.#textAfter(histories.get(path), path);
    const glance = (path: string): string =>
      histories.has(path) || this.#texts.has(path) ? read(path) : this.#base.read(path);
    return { root: this.root, links: this.links, unlisted: this.unlisted, paths: this.paths, read, glance };
  }
}

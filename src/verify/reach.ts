import { groupBy, memoized } from "../base/maps.ts";
import { type Affected, affectedBy } from "./affected.ts";
import { type ChangedFile, type ChangedLine, changedLines } from "./changes.ts";
import { Coverage, type UnreachedGoal } from "./coverage.ts";
import type { NotVerified, Verification } from "./report.ts";
import type { Side } from "./side.ts";

type Summary = Pick<Verification, "notVerified" | "changedFiles" | "changedLines" | "changedStates">;

/** How much of a change Salt rendered, over all profiles. */
export class Reach {
  /** The keys that the tree read before, and that the change tests for. */
  readonly guardedKeys: ReadonlySet<string>;
  readonly #sides: readonly [Side, Side];
  readonly #lines: ReadonlyMap<ChangedFile, readonly ChangedLine[]>;
  readonly #affected: readonly Affected[];
  readonly #coverages: ReadonlyMap<Side, Coverage>;

  constructor(files: readonly ChangedFile[], before: Side, after: Side) {
    this.#sides = [before, after];
    // Deleting what nothing loads changes no line that could be rendered.
    const isIdle = ({ before: old, after: now }: ChangedFile): boolean =>
      now === undefined &&
      old !== undefined &&
      !before.tree.holdsStates(old) &&
      before.tree.roleOf(old) !== "top" &&
      before.tree.index.loadersOf(old).certain.length === 0;
    this.#lines = new Map(
      files.filter((file) => !isIdle(file)).map((file) => [file, changedLines(file, before, after)]),
    );
    this.#affected = affectedBy(this.#lines, this.#sides);
    this.guardedKeys = new Set(this.#affected.flatMap(({ guards = [] }) => guards));
    const watchedOn = (side: Side): string[] => [
      ...files.flatMap((file) => (side === before ? file.before : file.after) ?? []),
      ...this.#affected.flatMap((each) => (each.side === side ? each.path : [])),
    ];
    this.#coverages = new Map(this.#sides.map((side) => [side, new Coverage(side, watchedOn(side))]));
  }

  coverageOf(side: Side): Coverage {
    return this.#coverages.get(side) as Coverage;
  }

  /** What is left to reach. A file that has no changed line, such as a moved one, has only to be read. */
  gaps(): UnreachedGoal[] {
    const own = [...this.#lines].flatMap(([file, lines]) =>
      lines.length > 0 ? lines.flatMap((line) => this.#gapsIn(line)) : this.#unread(file),
    );
    return [...own, ...this.#affected.flatMap((goal) => this.coverageOf(goal.side).gapAt(goal) ?? [])];
  }

  summary(isPlan: boolean): Summary {
    const gapsIn = memoized((line: ChangedLine) => this.#gapsIn(line));
    const isRendered = (line: ChangedLine): boolean => gapsIn(line).length === 0;
    const files = [...this.#lines];
    const lines = files.flatMap(([, own]) => own);
    const isSeen = ([file, own]: (typeof files)[number]): boolean =>
      own.length > 0 ? own.some(isRendered) : this.#unread(file).length === 0;
    const notVerified = files.flatMap(([file, own]): NotVerified[] =>
      own.length > 0
        ? this.#ranges(
            own.filter((line) => !isRendered(line)),
            gapsIn,
          )
        : this.#unread(file).map((gap) => ({ path: gap.path, reason: this.#reasonFor(gap) })),
    );
    notVerified.push(...this.#otherPlaces(notVerified));
    const states = isPlan ? files.flatMap(([, own]) => this.#byCall(own)) : [];
    return {
      notVerified: notVerified.sort(
        (a, b) => Number(a.path > b.path) - Number(a.path < b.path) || (a.line ?? 0) - (b.line ?? 0),
      ),
      changedLines: { rendered: lines.filter(isRendered).length, total: lines.length },
      changedFiles: { compiled: files.filter(isSeen).length, total: files.length },
      ...(isPlan && {
        changedStates: {
          compiled: states.filter((own) => own.some(isRendered)).length,
          total: states.length,
        },
      }),
    };
  }

  /** The first affected place of each file that was not reached, unless the file is listed already. */
  #otherPlaces(listed: readonly NotVerified[]): NotVerified[] {
    const paths = new Set(listed.map(({ path }) => path));
    return this.#affected.flatMap((goal) => {
      const { side, path, start, cause } = goal;
      const gap = paths.has(path) ? undefined : this.coverageOf(side).gapAt(goal);
      if (!gap) return [];
      paths.add(path);
      const line = this.coverageOf(side).lineOf(path, start);
      const isOld = side === this.#sides[0] && [...this.#lines.keys()].some(({ before }) => before === path);
      return {
        path,
        line,
        endLine: line,
        ...(isOld && { removed: true }),
        reason: `${cause}, and ${this.#reasonFor(gap)}`,
      };
    });
  }

  #gapsIn(line: ChangedLine): UnreachedGoal[] {
    return this.coverageOf(line.side).gapsIn(line);
  }

  #reasonFor(gap: UnreachedGoal): string {
    return this.coverageOf(gap.side).reasonFor(gap);
  }

  #unread({ before, after }: ChangedFile): UnreachedGoal[] {
    const [side, path] = after === undefined ? [this.#sides[0], before ?? ""] : [this.#sides[1], after];
    return this.coverageOf(side).isRead(path) ? [] : [{ side, path, start: 0, rows: [] }];
  }

  /** Lines that were replaced are named by those that took their place. */
  #ranges(
    lines: readonly ChangedLine[],
    gapsIn: (line: ChangedLine) => readonly UnreachedGoal[],
  ): NotVerified[] {
    const [before, after] = this.#sides;
    const replaced = new Set(lines.filter(({ side }) => side === after).map(({ block }) => block));
    const ranges: (NotVerified & { endLine: number })[] = [];
    for (const changed of lines.filter(({ side, block }) => side === after || !replaced.has(block))) {
      const { path, line, side } = changed;
      const range = {
        path,
        line,
        endLine: line,
        ...(side === before && { removed: true }),
        reason: this.#reasonFor(gapsIn(changed)[0] as UnreachedGoal),
      };
      const last = ranges.at(-1);
      const goesOn = last?.endLine === line - 1 || !this.coverageOf(side).isRead(path);
      if (last && goesOn && last.reason === range.reason && last.removed === range.removed)
        last.endLine = line;
      else ranges.push(range);
    }
    return ranges;
  }

  /** The changed lines of each call, on both sides. */
  #byCall(lines: readonly ChangedLine[]): ChangedLine[][] {
    const [before, after] = this.#sides.map((side) => {
      const own = lines.filter((line) => line.side === side);
      const path = own[0]?.path;
      const calls =
        path && side.tree.holdsStates(path) ? side.tree.tryDocument(path, (file) => file.calls) : [];
      const callOf = ({ start, end }: ChangedLine): unknown =>
        calls?.find(({ node }) => node.start < end && start < node.end);
      return [...groupBy(own, callOf)].flatMap(([call, some]) => (call ? [some] : []));
    }) as [ChangedLine[][], ChangedLine[][]];
    return after.length >= before.length ? after : before;
  }
}

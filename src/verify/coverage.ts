import { addTo, groupBy, memoized } from "../base/maps.ts";
import { conditionsAt, macroAt } from "../jinja/conditions.ts";
import { locator } from "../jinja/source.ts";
import { type Row, rowsIn } from "../model/readers/rows.ts";
import { isMasterConfig, masterSettings } from "../salt/settings.ts";
import type { Goal } from "./affected.ts";
import type { ChangedLine } from "./changes.ts";
import type { Choice, Notes } from "./run-driver.ts";
import type { Side } from "./side.ts";

/** A goal that no render has reached. */
export interface UnreachedGoal extends Goal {
  /** The rows of tables that it stands in, each with a table that passed it over at least once. */
  readonly rows: readonly { readonly row: Row; readonly choice: Choice; readonly isTaken: boolean }[];
}

/** The settings that the driver reads from a master config itself. */
export const MASTER_SETTINGS = [
  "nodegroups",
  "pillar_includes_override_sls",
  "pillar_merge_lists",
  "pillar_source_merging_strategy",
];

const USED_SETTINGS = [
  "jinja_env",
  "jinja_sls_env",
  "jinja_trim_blocks",
  "jinja_lstrip_blocks",
  "file_roots",
  "pillar_roots",
  ...MASTER_SETTINGS,
];

/** Which parts of one side's files were rendered, by the renders that were compared. */
export class Coverage {
  readonly #side: Side;
  /** The files that were read without Jinja. */
  readonly #whole = new Set<string>();
  readonly #passed = new Map<string, Set<number>>();
  readonly #choices = new Map<string, Map<string, Choice>>();
  readonly #emptyTables = new Map<string, Map<string, Choice>>();
  readonly #failures = new Map<string, string>();
  readonly watched: ReadonlySet<string>;
  #isCompiled = false;

  constructor(side: Side, watched: Iterable<string>) {
    this.#side = side;
    this.watched = new Set(watched);
  }

  add({ files, probes, choices }: Notes): void {
    const probed = new Map(probes);
    this.#isCompiled ||= files.length > 0;
    for (const path of new Set(files.map(([, path]) => path).filter((path) => this.watched.has(path)))) {
      const passed = probed.get(path);
      if (passed) this.#passed.set(path, new Set([...(this.#passed.get(path) ?? []), ...passed]));
      else this.#whole.add(path);
      const known = this.#choices.get(path) ?? new Map<string, Choice>();
      for (const choice of choices) known.set(JSON.stringify(choice), choice);
      this.#choices.set(path, known);
    }
  }

  /** Notes why Salt could not compile what reads these files, before the change. */
  addFailure(paths: readonly string[], reason: string, choices: readonly Choice[] = []): void {
    const empty = choices.filter(({ by, taken }) => by === "grains" && taken.length === 0);
    for (const path of paths.filter((each) => this.watched.has(each))) {
      if (!this.#failures.has(path)) this.#failures.set(path, reason);
      const known = this.#emptyTables.get(path) ?? new Map<string, Choice>();
      for (const choice of empty) known.set(JSON.stringify(choice), choice);
      this.#emptyTables.set(path, known);
    }
  }

  /** The tables that had no row for the minion in renders of a file that failed, as they were met. */
  emptyTablesOf(path: string): Choice[] {
    return [...(this.#emptyTables.get(path)?.values() ?? [])];
  }

  isRead(path: string): boolean {
    return this.#whole.has(path) || this.#passed.has(path);
  }

  isRendered(path: string, offset: number): boolean {
    const probe = this.#side.probesOf(path)?.at(offset);
    return (
      (probe !== undefined && this.#passed.get(path)?.has(probe)) ||
      (this.#whole.has(path) && !this.#passed.has(path))
    );
  }

  gapsIn(line: ChangedLine): UnreachedGoal[] {
    const { side, path } = line;
    if (this.#isCompiled && this.#isUsedSetting(line)) return [];
    return (side.probesOf(path)?.partsOf(line) ?? [line.start]).flatMap(
      (start) => this.gapAt({ side, path, start }) ?? [],
    );
  }

  gapAt(goal: Goal): UnreachedGoal | undefined {
    const { side, path, start, fails, misses } = goal;
    const rows = this.#rowsAt(path, start);
    const isMissed = ({ by, rows: [target], taken }: Choice): boolean =>
      by === "top" && target === misses?.node.name && taken.length === 0;
    const isReached = misses
      ? [...(this.#choices.get(path)?.values() ?? [])].some(isMissed)
      : fails
        ? this.#passed.get(path)?.has(-(side.probesOf(path)?.at(start) ?? 0))
        : this.isRendered(path, start) && rows.every(({ isTaken }) => isTaken);
    return isReached ? undefined : { ...goal, rows };
  }

  /** Why a file was not read, or a part of it not rendered. */
  reasonFor({ path, start, rows, fails, misses }: UnreachedGoal): string {
    const failure = this.#failures.get(path);
    if (!this.isRead(path)) {
      if (isMasterConfig(path)) return "verify does not apply this setting";
      return (
        failure ??
        (this.#side.isUnderRoot(path)
          ? "Salt reads it for no profile"
          : "it is under no root, so Salt compiles nothing from it. If it should, name its root with --state-root or --pillar-root")
      );
    }
    const template = this.#side.templateOf(path);
    if (!template) return "its Jinja cannot be followed";
    const also = failure ? `. Salt could not compile all that uses it: ${failure}` : "";
    if (misses) return `it needs a minion that \`${misses.text}\` does not match${also}`;
    if (fails) return `it needs a profile where \`${fails.text}\` is false${also}`;
    const macro = macroAt(template, start);
    if (macro && !this.isRendered(path, macro.start))
      return `no profile calls the macro \`${macro.name}\`${also}`;
    const unmet = conditionsAt(template, start).filter(
      ({ witness = start }) => !this.isRendered(path, witness),
    );
    const hider = unmet.findLast(({ witness }) => witness === unmet[0]?.witness);
    const row = rows.find(({ isTaken }) => !isTaken)?.row.key;
    if (!hider) return (row === undefined ? "no render gets this far" : `no profile picks \`${row}\``) + also;
    const { test, holds } = hider;
    const outcome = test.isLoop ? (holds ? "takes a turn" : "is empty") : `is ${holds}`;
    return `it needs a profile where \`${test.text}\` (line ${this.lineOf(path, test.tag.start)}) ${outcome}${also}`;
  }

  lineOf(path: string, offset: number): number {
    return this.#locatorOf(path)(offset).line;
  }

  readonly #locatorOf = memoized((path: string) => locator(this.#side.text(path)));

  #isUsedSetting({ path, start }: ChangedLine): boolean {
    return (
      isMasterConfig(path) &&
      masterSettings(this.#side.tree, USED_SETTINGS).some(
        (node) => node.path === path && node.start <= start && start <= node.end,
      )
    );
  }

  #rowsAt(path: string, offset: number): UnreachedGoal["rows"] {
    const isTop = this.#side.tree.roleOf(path) === "top";
    const choices = [...(this.#choices.get(path)?.values() ?? [])].filter(({ by }) => by !== "top" || isTop);
    if (choices.length === 0) return [];
    const around = new Map<Row, Choice[]>();
    for (const choice of choices)
      for (const row of choice.rows.flatMap((key) => this.#rowsOf(path).get(key) ?? []))
        if (
          row.start <= offset &&
          offset <= row.end &&
          (choice.by === "top" || row.siblings.every((key) => choice.rows.includes(key)))
        )
          addTo(around, row, choice);
    return [...around].flatMap(([row, offers]) => {
      const choice = offers.find(({ taken }) => !taken.includes(row.key));
      return choice ? { row, choice, isTaken: offers.some(({ taken }) => taken.includes(row.key)) } : [];
    });
  }

  readonly #rowsOf = memoized((path: string) =>
    groupBy(rowsIn(this.#side.tree, path, this.#side.templateOf(path)), ({ key }) => key),
  );
}

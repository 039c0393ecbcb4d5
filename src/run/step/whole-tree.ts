import { groupBy } from "../../base/maps.ts";
import { mayBearOnReferences } from "../../model/references/reference-arguments.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { siteKey } from "../../model/values/text.ts";
import type { Problem } from "../../refactor/proof/problem.ts";
import { proveTree } from "../../refactor/proof/prove-tree.ts";
import { Snapshots } from "../../refactor/proof/snapshots.ts";
import { describePlace } from "../../transform/reading.ts";
import type { Change, Note } from "../../transform/transform.ts";
import { Overlay } from "../overlay.ts";
import { editsTo } from "./edits-to.ts";
import { mayMakeMistake, newMistakes, newMistakesInCalls } from "./new-mistakes.ts";
import { overriddenEdits } from "./overridden-edits.ts";
import type { FileDelta, Proved, Prover } from "./prover.ts";
import type { Screen, ScreenSettings } from "./screen.ts";

/** After this many rounds of withholding what is to blame, every change that is left in doubt is withheld. */
const MOST_ROUNDS = 8;

type Made = FileDelta["changes"][number];

/** Whether a change's edits to a file touch no name, reference or Jinja, so that the tree means what it did. */
function isInert({ path, to, created }: FileDelta, { change, splices }: Made, tree: SaltTree): boolean {
  if (created || to !== path) return false;
  const texts = splices.map(({ start, end, text }) => ({ text, old: tree.read(path).slice(start, end) }));
  const edits = editsTo(change, path);
  const isLayout = edits.every(
    ({ operation }) =>
      operation.kind === "placement" &&
      operation.attempts[0]?.proof !== "syntax" &&
      operation.attempts[0]?.effects.length === 0,
  );
  if (isLayout && texts.every(({ text, old }) => !/\S/.test(text + old))) return true;
  const isPlain = edits.every(
    ({ intents = [] }) =>
      intents.length > 0 &&
      intents.every((intent) =>
        intent.kind === "arguments"
          ? !intent.names.some((name) => mayBearOnReferences(name))
          : intent.kind === "function" && intent.from.split(".")[0] === intent.to.split(".")[0],
      ) &&
      edits.every(
        ({ operation }) => operation.kind !== "placement" || operation.attempts[0]?.proof === "data",
      ),
  );
  return (
    isPlain &&
    texts.every(
      ({ text, old }) =>
        !/\{[{%]|salt:\/\//.test(text) && !/\{%[-+]?\s*(?:set|do|from|import|include|load|macro)/.test(old),
    )
  );
}

/** Holds the changes of one pass to the proof of the whole tree. */
export class TreeProver {
  readonly notes: [Change, Note][] = [];
  readonly #settings: ScreenSettings;
  readonly #prover: Prover;
  readonly #screen: Screen;

  constructor(settings: ScreenSettings, prover: Prover, screen: Screen) {
    this.#settings = settings;
    this.#prover = prover;
    this.#screen = screen;
  }

  /** Withholds the changes that would break the tree, with those that need them. */
  prove(first: Proved): Proved {
    let proved = first;
    const withheld: Change[] = [];
    for (let round = 1; ; round++) {
      const unreaching = overriddenEdits(this.#settings.tree, proved.deltas)
        .filter(({ problem, change }) => !this.#screen.isIgnored(problem.at, change.transform))
        .map(({ problem, change }) => ({ problem, blamed: [change], suspects: [change] }));
      const found = [...this.#problemsOf(proved.deltas), ...unreaching];
      const errors = this.#settings.unsafe ? [] : found.filter(({ problem }) => !problem.isDoubt);
      if (errors.length === 0) {
        for (const [first, ...more] of groupBy(found, ({ problem }) => problem.subject ?? problem).values())
          if (first) this.#warn(first.blamed[0] as Change, first.problem, more.length);
        return { ...proved, deferred: [...new Set([...first.deferred, ...proved.deferred])] };
      }
      for (const { problem, blamed, suspects } of errors) {
        for (const change of round < MOST_ROUNDS ? blamed : suspects) {
          this.#withhold(change, problem);
          withheld.push(change);
        }
      }
      const gone = new Set(withheld);
      proved = this.#prover.prove(
        proved.made.filter((change) => !gone.has(change)),
        withheld,
      );
      this.notes.push(...proved.refused);
    }
  }

  #warn(change: Change, { at, code, reason }: Problem, more: number): void {
    const others = more > 0 ? `. So it is in ${more} more ${more === 1 ? "place" : "places"}` : "";
    this.notes.push([
      change,
      { at, severity: "warning", code, message: `after this run, ${reason}${others}` },
    ]);
  }

  #withhold(change: Change, { at, code, reason }: Problem): void {
    const { transform, tree } = this.#settings;
    const severity = transform.unsafeIsOptional ? "warning" : "error";
    const [own] = change.edits;
    if (own.path !== at.path && tree.has(own.path) && tree.has(at.path)) {
      const message = `did not ${change.description}, because of ${describePlace(tree, at)}`;
      this.notes.push([change, { at: own, severity: "info", code: "withheld", message }]);
    }
    this.notes.push([
      change,
      {
        at,
        severity,
        code,
        message: `did not ${change.description}: ${reason}. Pass --unsafe to make this change`,
      },
    ]);
  }

  #problemsOf(deltas: readonly FileDelta[]): { problem: Problem; blamed: Change[]; suspects: Change[] }[] {
    const { tree, transform } = this.#settings;
    const all = deltas.flatMap((delta) => delta.changes.map((made) => ({ delta, ...made })));
    const touching = new Set(all.filter((made) => !isInert(made.delta, made, tree)));
    const doubted = new Set(
      transform.isCheckedAfter ? all.filter(({ change }) => mayMakeMistake(change)) : [],
    );
    const active = all.filter((made) => touching.has(made) || doubted.has(made));
    if (active.length === 0) return [];
    const overlay = new Overlay(tree);
    overlay.apply(deltas);
    const touched = new Set(deltas.flatMap(({ path, to }) => [path, to ?? path]));
    const snapshots = new Snapshots(tree, tree.updated(overlay.snapshot(), touched), deltas);
    const suspects = [...new Set(active.map(({ change }) => change))];
    const keepsMeaning = suspects.some(({ edits }) =>
      edits.some(({ intents }) =>
        intents?.some(({ kind }) => ["rename-id", "move-sls", "move-file"].includes(kind)),
      ),
    );
    const byPath = groupBy(active, ({ delta }) => delta.path);
    const nearest = ({ path, start }: Problem["at"]): { change: Change; distance: number }[] =>
      (byPath.get(path) ?? []).map(({ change, splices }) => ({
        change,
        distance: splices.reduce(
          (least, splice) => Math.min(least, Math.max(0, splice.start - start, start - splice.end)),
          splices.length > 0 ? Number.POSITIVE_INFINITY : 0,
        ),
      }));
    const edited = [...new Set([...touching].map(({ delta }) => delta))];
    const isFreeform = suspects.some((change) => change.isFreeform);
    const problems = edited.length > 0 ? proveTree(snapshots, edited, keepsMeaning, isFreeform) : [];
    const told = new Set(problems.flatMap(({ at, isDoubt }) => (isDoubt ? [] : siteKey(at))));
    const errors = isFreeform
      ? newMistakes(
          snapshots,
          edited.map(({ path }) => path),
        )
      : newMistakesInCalls(snapshots, [...new Set([...doubted].map(({ delta }) => delta.path))]);
    return [...problems, ...errors.filter(({ at }) => !told.has(siteKey(at)))]
      .map((problem) => {
        const [closest] = [problem.at, ...problem.related]
          .flatMap(nearest)
          .sort((a, b) => a.distance - b.distance);
        return { problem, blamed: closest ? [closest.change] : suspects, suspects };
      })
      .filter(({ problem, blamed }) => !this.#screen.isIgnored(problem.at, blamed[0]?.transform ?? ""));
  }
}

import type { Operation } from "../../edit/operation.ts";
import { type Outcome, placeAndProve } from "../../edit/place-and-prove.ts";
import { type Splice, sorted } from "../../edit/splice.ts";
import { SourceError } from "../../jinja/source.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import type { Edit } from "../../salt/edit.ts";
import type { Change, Note } from "../../transform/transform.ts";
import { editsTo } from "./edits-to.ts";
import { refusalOf } from "./screen.ts";

/** One file's part in a set of proved changes. Offsets are into the text before them. */
export interface FileDelta {
  readonly path: string;
  /** Where the file ends up. Absent if it is deleted. */
  readonly to: string | undefined;
  readonly created: boolean;
  readonly splices: readonly Splice[];
  readonly changes: readonly {
    readonly start: number;
    readonly transform: string;
    readonly message: string;
    readonly change: Change;
    /** Its own, of the file's. */
    readonly splices: readonly Splice[];
  }[];
}

export interface Proved {
  readonly made: readonly Change[];
  /** Changes that collide with one that is made, and get another pass. */
  readonly deferred: readonly Change[];
  readonly refused: ReadonlyMap<Change, Note>;
  readonly deltas: readonly FileDelta[];
}

const isTextual = (edit: Edit): edit is Edit & { operation: Operation } =>
  !["create", "delete", "move"].includes(edit.operation.kind);

/** Those of an edit to plain text, which need not parse as anything. */
function plainSplices(operation: Operation): readonly Splice[] | undefined {
  const [attempt] = operation.kind === "placement" ? operation.attempts : [];
  return attempt?.proof === "none" ? attempt.splices : undefined;
}

function byPath(changes: Iterable<Change>): Map<string, Change[]> {
  const files = new Map<string, Change[]>();
  for (const change of changes) {
    for (const { path } of change.edits) {
      const inFile = files.get(path) ?? [];
      files.set(path, inFile);
      if (inFile.at(-1) !== change) inFile.push(change);
    }
  }
  return files;
}

/** Finds the largest set of changes in which each is proved and has all that it needs. */
export class Prover {
  readonly #tree: SaltTree;
  /** The keys of changes that earlier passes made. */
  readonly #madeKeys: ReadonlySet<string>;
  readonly #settled = new Map<string, { changes: readonly Change[]; outcomes: Outcome[] }>();

  constructor(tree: SaltTree, madeKeys: ReadonlySet<string>) {
    this.#tree = tree;
    this.#madeKeys = madeKeys;
  }

  /** Proves these changes' edits to one file, unless that was the last thing asked about the file. */
  proveFile(path: string, changes: readonly Change[]): Outcome[] {
    const known = this.#settled.get(path);
    if (
      known?.changes.length === changes.length &&
      known.changes.every((change, index) => change === changes[index])
    )
      return known.outcomes;
    const editsByChange = changes.map((change) => editsTo(change, path));
    const groups = editsByChange.map((edits) => edits.filter(isTextual).map(({ operation }) => operation));
    let outcomes: Outcome[];
    try {
      const plain = groups.map((group) => group.map(plainSplices));
      outcomes = plain.flat().includes(undefined)
        ? placeAndProve(this.#tree.document(path), groups)
        : plain.map((splices) => ({ kind: "proved", splices: splices.flatMap((each) => each ?? []) }));
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      outcomes = groups.map(() => ({ kind: "refusal", code: error.code, reason: error.message }));
    }
    const placer = editsByChange.findIndex((edits) => !edits.every(isTextual));
    editsByChange.forEach((edits, index) => {
      if (index > placer && !edits.every(isTextual))
        outcomes[index] = {
          kind: "refusal",
          code: "file-conflict",
          reason: `another change creates, moves or deletes ${path}`,
        };
    });
    // The proof of those that passed holds without those that did not.
    const passed = changes.filter((_, index) => outcomes[index]?.kind === "proved");
    this.#settled.set(path, { changes: passed, outcomes: outcomes.filter(({ kind }) => kind === "proved") });
    return outcomes;
  }

  /** `withheld` holds changes already ruled out, whose dependants must go too. */
  prove(changes: readonly Change[], withheld: readonly Change[] = []): Proved {
    const live = new Set(changes);
    const deferred = new Set<Change>();
    const refused = new Map<Change, Note>();
    const providers = new Map(
      [...withheld, ...changes].flatMap((change) => (change.key ? [[change.key, change]] : [])),
    );
    for (let size = -1; size !== live.size; ) {
      size = live.size;
      const needed = new Set([...live].flatMap(({ needs }) => needs ?? []));
      for (const change of live) {
        const key = change.needs?.find(
          (each) => !this.#madeKeys.has(each) && !live.has(providers.get(each) as Change),
        );
        const provider = providers.get(key ?? "");
        if (provider && deferred.has(provider)) deferred.add(change);
        else if (key)
          refused.set(
            change,
            refusalOf(
              change,
              change.edits[0],
              "needs-refused",
              `it depends on a change that is not made (${provider?.description ?? key})`,
            ),
          );
        if (key || (change.supporting && !needed.has(change.key ?? ""))) live.delete(change);
      }
      if (size !== live.size) continue;
      for (const [path, inFile] of byPath(live)) {
        this.proveFile(path, inFile).forEach((outcome, index) => {
          const change = inFile[index] as Change;
          if (outcome.kind === "proved" || !live.delete(change)) return;
          const at = editsTo(change, path)[0] ?? { path };
          if (outcome.kind === "deferred") deferred.add(change);
          else refused.set(change, refusalOf(change, at, outcome.code, outcome.reason));
        });
      }
    }
    const deltas = [...byPath(live)].map(([path, inFile]) => this.#deltaOf(path, inFile));
    return { made: [...live], deferred: [...deferred], refused, deltas };
  }

  #deltaOf(path: string, inFile: readonly Change[]): FileDelta {
    const byChange = this.proveFile(path, inFile).map((outcome) =>
      outcome.kind === "proved" ? outcome.splices : [],
    );
    const splices = sorted([...new Set(byChange.flat())]);
    const edits = inFile.map((change) => editsTo(change, path));
    const changes = inFile.map((change, index) => ({
      start: edits[index]?.[0]?.start ?? 0,
      transform: change.transform,
      message: change.description,
      change,
      splices: byChange[index] ?? [],
    }));
    const operation = edits.flat().find((edit) => !isTextual(edit))?.operation;
    if (operation?.kind === "create")
      return {
        path,
        to: path,
        created: true,
        splices: [{ start: 0, end: 0, text: operation.text }],
        changes,
      };
    const to = operation?.kind === "delete" ? undefined : operation?.kind === "move" ? operation.to : path;
    return { path, to, created: false, splices, changes };
  }
}

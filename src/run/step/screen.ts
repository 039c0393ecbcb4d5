import { posix } from "node:path";
import { memoized } from "../../base/maps.ts";
import { firstIndex } from "../../jinja/source.ts";
import { isPrintedAsText } from "../../model/states/printed-as-text.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { siteKey } from "../../model/values/text.ts";
import type { Edit } from "../../salt/edit.ts";
import { readingError, searchableText } from "../../salt/files.ts";
import { ignoreComments } from "../../salt/ignore-comments.ts";
import { foldersOf } from "../../salt/paths.ts";
import { describePlace } from "../../transform/reading.ts";
import type { Change, Note, Place, Transform } from "../../transform/transform.ts";
import { editsTo } from "./edits-to.ts";

export interface ScreenSettings {
  readonly tree: SaltTree;
  readonly transform: Transform;
  readonly unsafe: boolean;
  protection(path: string): string | undefined;
}

/** Decides which changes may be tried at all. */
export class Screen {
  readonly #rules: ScreenSettings;
  readonly #ignores = new Map<string, ReturnType<typeof ignoreComments>>();

  constructor(rules: ScreenSettings) {
    this.#rules = rules;
  }

  isIgnored({ path, start = 0 }: Place, rule: string): boolean {
    const { tree, transform } = this.#rules;
    const ignores =
      this.#ignores.get(path) ?? ignoreComments(tree.has(path) ? searchableText(tree, path) : "");
    this.#ignores.set(path, ignores);
    return ignores(start, [rule, transform.name]);
  }

  /** Why a change is not made, if it is not. */
  reasonToSkip(change: Change): Note | undefined {
    const { description, edits, unsafe, supporting } = change;
    const [at] = edits;
    if (
      !supporting &&
      [at, at.sharing?.owner].some((place) => place && this.isIgnored(place, change.transform))
    ) {
      return {
        at,
        severity: "info",
        code: "ignored",
        message: `did not ${description}: an ignore comment covers it`,
      };
    }
    for (const edit of edits) {
      const obstacle = this.#obstacleTo(edit, change);
      if (obstacle) return refusalOf(change, edit, obstacle.code, obstacle.reason);
    }
    const inText = edits.find((edit) => this.#takesTextForYaml(edit));
    if (inText) {
      const message = `did not ${description}: Jinja prints these lines as text, and not as states. Edit them by hand if they need it`;
      return { at: inText, severity: "warning", code: "captured-states", message };
    }
    if (!unsafe || this.#rules.unsafe) return undefined;
    const severity = this.#rules.transform.unsafeIsOptional ? "warning" : "error";
    return {
      at,
      severity,
      code: "unsafe",
      message: `did not ${description}: ${unsafe}. Pass --unsafe to make this change`,
    };
  }

  #takesTextForYaml({ operation, path, start }: Edit): boolean {
    const { tree } = this.#rules;
    const isYamlEdit =
      operation.kind === "insert" ||
      operation.kind === "remove" ||
      (operation.kind === "placement" &&
        operation.attempts[0]?.proof === "data" &&
        operation.attempts[0].effects.length > 0);
    return (
      isYamlEdit &&
      this.#hasBodies(path) &&
      tree.tryDocument(path, (document) => isPrintedAsText(tree, document, document.bodyAt(start))) === true
    );
  }

  readonly #hasBodies = memoized((path: string) =>
    /\{%[-+]?\s*(?:macro|block|call)\b/.test(searchableText(this.#rules.tree, path)),
  );

  #isFolder(path: string): boolean {
    const { paths } = this.#rules.tree;
    return paths[firstIndex(paths, (each) => each >= `${path}/`)]?.startsWith(`${path}/`) ?? false;
  }

  #obstacleTo(edit: Edit, change: Change): { code: string; reason: string } | undefined {
    const { tree, protection } = this.#rules;
    const { operation, path, sharing } = edit;
    if (operation.kind === "refusal") return operation;
    const added = operation.kind === "create" ? path : operation.kind === "move" ? operation.to : undefined;
    if (added !== undefined) {
      if (posix.isAbsolute(added) || posix.normalize(added) !== added || added.startsWith("../")) {
        return { code: "bad-path", reason: `${added} is not a plain path inside the tree` };
      }
      const inTheWay =
        [added, ...foldersOf(added)].find((each) => tree.has(each)) ?? (this.#isFolder(added) && added);
      if (inTheWay) return { code: "file-exists", reason: `${inTheWay} exists already` };
    }
    if (operation.kind !== "create" && !tree.has(path))
      return { code: "no-such-file", reason: `${path} does not exist` };
    // A patch must hold all that it deletes.
    const unreadable = operation.kind === "delete" && readingError(tree, path);
    if (unreadable) return { code: unreadable.code, reason: `${path} is not text that a patch can hold` };
    for (const each of added === undefined ? [path] : [path, added]) {
      const why = protection(each);
      if (why) return { code: "protected-file", reason: `it needs to write ${each}, which ${why}` };
    }
    if (this.isIgnored(edit, change.transform))
      return {
        code: "protected-file",
        reason: `an ignore comment covers what it needs to change in ${path}`,
      };
    if (!sharing) return undefined;
    const key = sharedKey(edit);
    const askers = new Set(
      editsTo(change, path).flatMap((other) =>
        other.sharing && sharedKey(other) === key ? siteKey(other.sharing.owner) : [],
      ),
    );
    const other = sharing.owners.find((owner) => !askers.has(siteKey(owner)));
    if (!other) return undefined;
    const reason = sharing.isPrinted
      ? `these lines are also printed into the state at ${describePlace(tree, other)}, which would change too`
      : "another function, in another Jinja branch, shares these lines and would change too";
    return { code: "shared-arguments", reason };
  }
}

export function refusalOf(change: Change, at: Place, code: string, reason: string): Note {
  return {
    at,
    severity: "error",
    code,
    message: `cannot ${change.description}: ${reason}. It needs editing by hand`,
  };
}

export const collisionOf = (change: Change): Note =>
  refusalOf(change, change.edits[0], "collision", "it collides with another change to the same lines");

function sharedKey({ path, operation }: Edit): string {
  return path + JSON.stringify(operation);
}

/** Makes one change of those that ask for the same edit to lines that their calls share. */
export function joinSharers(changes: readonly Change[]): Change[] {
  const joined: Change[] = [];
  const holders = new Map<string, number>();
  for (const change of changes) {
    const keys = change.edits.filter(({ sharing }) => sharing).map(sharedKey);
    const index = keys.map((key) => holders.get(key)).find((each) => each !== undefined) ?? joined.length;
    const earlier = joined[index];
    joined[index] = earlier
      ? {
          ...earlier,
          edits: [...earlier.edits, ...change.edits],
          unsafe: earlier.unsafe ?? change.unsafe,
          needs: [...(earlier.needs ?? []), ...(change.needs ?? [])],
          notes: [...(earlier.notes ?? []), ...(change.notes ?? [])],
        }
      : change;
    for (const key of keys) holders.set(key, index);
  }
  return joined;
}

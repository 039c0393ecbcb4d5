import { posix } from "node:path";
import {
  BEFORE_SLS,
  basesOf,
  isDataValue,
  isFromSetting,
  isKnown,
  type Mention,
  mentionsOf,
  type Refactoring,
  type SaltTree,
  surroundingsOf,
} from "salt-codemod/internal";
import type { Move } from "./move.ts";

const OPENS_SLS_LIST = ["state_top", "'*'", '"*"', "states", "include"];
/** A slash after a variable, a placeholder or a joined string: `$ROOT/`, `{{ root }}/`, `%s/`, `root ~ '/`. */
const AFTER_BASE = /(?:\$\w+|[})]|%s|[~+]\s*["'])\/$/;

/** Reports the old name where it may be a reference that only Python, a script or some data holds. */
export function reportMentions(move: Move, tree: SaltTree, draft: Refactoring): void {
  const stem = move.from.replace(/(?:\/init)?\.sls$/, "");
  const names = new Set(move.names.map(([from]) => from));
  const folders = new Set(
    move.isFolder ? [...move.files.keys()].map((location) => posix.dirname(location)) : [],
  );
  const roots = move.roots.map((root) => posix.basename(posix.join(tree.root, root)));

  const endsInRoot = (lead: string): boolean =>
    roots.some((root) => `/${lead}`.endsWith(`/${root}/`)) ||
    lead.endsWith(move.isPillar ? "srv/pillar/" : "srv/salt/");
  /** Whether what a slash joins a path to is the root, or could be anything. */
  const baseOf = (mention: Mention): "root" | "unknown" | undefined => {
    const { path, within } = mention;
    const bases = basesOf(tree, mention);
    const setting = move.isPillar ? "pillar_roots" : "file_roots";
    if (bases.some((base) => endsInRoot(`${base.text}/`) || isFromSetting(tree, base, setting)))
      return "root";
    // States, their files and the values of pillar name paths on minions, which often end as their sources do.
    if (!tree.index.isRendered(path) && !tree.index.isCopied(path)) return "unknown";
    const isInPillar = move.isPillar && within === "jinja" && tree.pillarRootOf(path) !== undefined;
    return isInPillar && !bases.every(isKnown) ? "unknown" : undefined;
  };
  const isPath = (mention: Mention, lead: string, word: string): boolean => {
    const isUrl = lead === "salt://" && !move.isPillar;
    const isWhole = move.files.has(word) || (move.isFolder && move.located(word) !== word);
    // A folder's name alone is most often a package, a service or a pillar key.
    const isSpelt = (move.files.has(word) && /[./]/.test(word)) || (word.includes("/") && folders.has(word));
    if (isUrl || endsInRoot(lead)) return isWhole;
    const base = isWhole && AFTER_BASE.test(mention.before) ? baseOf(mention) : undefined;
    return base === "root" || (isSpelt && (lead === "" || base === "unknown"));
  };
  const isSlsName = (mention: Mention, word: string): boolean => {
    const { path, before, within } = mention;
    if (!move.isPillar && BEFORE_SLS.test(before)) return true;
    const after = (mention.text + mention.after).replace(word, "");
    const isQuoted = /["']$/.test(before) && /^[./-]*["']/.test(after);
    const around = surroundingsOf({ ...mention, after });
    const isItem = within === "text" && around.isItem && around.endsValue;
    const isBroken = path.endsWith(".sls") && tree.tryDocument(path, () => true) === undefined;
    if (isBroken || (path.endsWith(".sls") && tree.roleOf(path) === "other")) return isQuoted || isItem;
    // A name without dots is most often a package, a service or a pillar key.
    if (!word.includes("."))
      return isItem && OPENS_SLS_LIST.some((key) => around.heading.endsWith(`${key}:`));
    // A Jinja string reaches Salt only through a templated reference, and that is a doubt already.
    if (within === "jinja") return isQuoted && draft.hasDoubts;
    return isItem || (isQuoted && !tree.holdsStates(path));
  };

  for (const mention of draft.unsettled(mentionsOf(tree, [stem, stem.replaceAll("/", ".")]))) {
    const lead = /(?:salt:\/\/|[\w./-]*)$/.exec(mention.before)?.[0] ?? "";
    const word = mention.text + (/^[\w./-]*[\w-]/.exec(mention.after)?.[0] ?? "");
    const isName = lead === "" && names.has(word.replaceAll("/", "."));
    if (
      isName &&
      draft.hasUnknown &&
      isDataValue(
        { ...mention, text: word, after: mention.after.slice(word.length - mention.text.length) },
        tree,
      )
    )
      for (const kind of word.includes(".") ? ["sls" as const] : (["sls", "file"] as const))
        draft.doubtUnknown(kind, word, mention);
    if (lead === "" && move.files.has(word) && draft.hasUnknown && isDataValue(mention, tree))
      draft.doubtUnknown("file", word, mention);
    const isCode = mention.within === "jinja" && !/["']$/.test(mention.before);
    const isMovedPath = isPath(mention, lead, word);
    if (!isMovedPath && !(isName && isSlsName(mention, word))) {
      if (isName && !isCode && word.includes(".")) draft.note(mention, word);
    } else if (mention.within === "prose") draft.note(mention, word);
    else doubtMention(draft, mention, word);
    // The search for the end of the path would find it again.
    if (isMovedPath) draft.cover({ ...mention, end: mention.start + word.length });
  }
}

export function doubtMention(draft: Refactoring, mention: Mention, name: string): void {
  const message = `this may refer to \`${name}\`, and was left. If it does, change it by hand`;
  draft.doubt(mention, "possible-reference", message);
}

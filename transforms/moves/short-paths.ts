import { posix } from "node:path";
import {
  isDataValue,
  type Mention,
  mentionsOf,
  type Refactoring,
  type SaltTree,
} from "salt-codemod/internal";
import { doubtMention } from "./mentions.ts";
import type { Move } from "./move.ts";

/** Text that leads up to a path on the file server. */
const BEFORE_SOURCE = /\b(?:sources?|source_hash|key_url)\s*:|salt:\/\//;
const BEFORE_MAKO_LOAD = /<%\w+\s+file=["'][\w./-]*$/;

/** Reports where only the end of a moved path is written: after an unknown base, or from another folder. */
export function reportShortPaths(move: Move, tree: SaltTree, draft: Refactoring): void {
  const [paths, name] = [move.pathsOf(move.from), posix.basename(move.from)];
  const isUnique =
    !move.isFolder &&
    name.includes(".") &&
    tree.paths.every((each) => paths.includes(each) || posix.basename(each) !== name);
  const isRenamed = name !== posix.basename(move.to);
  for (const mention of draft.unsettled(mentionsOf(tree, [name]))) {
    const lead = foldersBefore(mention);
    const tail = (lead ?? "").replace(/^(?:\.{0,2}\/)+/, "") + name;
    const path = paths.find((each) => `/${each}`.endsWith(`/${tail}`));
    if (lead === undefined || path === undefined) continue;
    const { path: own, before, within, isQuoted } = mention;
    const isBeside = lead !== "" && !own.startsWith(`${path}/`) && posix.join(own, "..", lead, name) === path;
    const isTelling = tail !== name || isBeside || isUnique || (lead === "/" && !move.isFolder);
    // States and what they deliver name paths on minions, which often end as their sources do.
    const isForMinions = tree.index.isRendered(own) || tree.index.isCopied(own);
    const isPython = own.endsWith(".py") || (own.endsWith(".sls") && tree.roleOf(own) === "other");
    const isLikely =
      BEFORE_MAKO_LOAD.test(before) ||
      (lead === ""
        ? isTelling && isPython && isQuoted && isRenamed
        : BEFORE_SOURCE.test(before) || (isTelling && !isForMinions));
    if (isLikely && within !== "prose") doubtMention(draft, mention, move.from);
    else if (isTelling && (within === "prose" || !isForMinions) && (isRenamed || tail !== name))
      draft.note(mention, tail);
    if (lead === "" && !move.isFolder && draft.hasUnknown && isDataValue(mention, tree))
      draft.doubtUnknown("file", move.from, mention);
  }
}

/** The folders that are written before a name: `/b/` in `{{ a }}/b/name`. Absent in an absolute path or a longer name. */
function foldersBefore({ before, after }: Mention): string | undefined {
  if (/^\.\w/.test(after) || before.endsWith(".")) return undefined;
  const [, variable, lead = ""] = /(\$\w+)?([\w./-]*)$/.exec(before) ?? [];
  const followsBase = variable || /(?:[})]|[~+]\s*["'])$/.test(before.slice(0, before.length - lead.length));
  return lead.startsWith("/") && !followsBase ? undefined : lead;
}

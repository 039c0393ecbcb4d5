import { groupBy, memoized, once } from "../../base/maps.ts";
import { searchableText } from "../../salt/files.ts";
import { GAP } from "../../salt/globs.ts";
import { isKnownModule } from "../../salt/modules.ts";
import { isSaltsKey, mayBeSetting } from "../../salt/own-keys.ts";
import { isDocumentation, isPillarExample } from "../../salt/paths.ts";
import { keysOf } from "../keys/holders.ts";
import { formulaFor, hasOwnStates, outsideUses } from "../keys/outside.ts";
import { spellingOf } from "../keys/path-segments.ts";
import { type PillarEntry, pillarEntries } from "../keys/pillar-entries.ts";
import { ReachedKeys } from "../keys/reached.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown, siteKey } from "../values/text.ts";
import type { Unused } from "./unused.ts";

/** The keys of pillar files that nothing reads. What is under such a key is not listed again. */
export function unusedKeys(tree: SaltTree): Unused[] {
  const reached = new ReachedKeys(tree);
  const isUsed = memoized(
    ({ parts, entry }: PillarEntry) => isSaltsKey("pillar", parts) || reached.has(parts, entry),
  );
  const { entries } = pillarEntries(tree);
  // The first mapping of a value has the entries that are under no condition.
  const keptFilled = new Set(
    entries
      .filter((each) => each.parent && each.map === each.parent.entry.value[0] && isUsed(each))
      .map(({ parent }) => parent),
  );
  const mayEmptyTested = ({ parent }: PillarEntry): boolean =>
    parent !== undefined && !keptFilled.has(parent) && reached.isTested(parent.parts);
  const written = entries
    .filter(({ source }) => source.isFile)
    .flatMap((each) =>
      keysOf(each.entry)
        .flatMap((key) => spellingOf(key)?.literal ?? [])
        .map((literal) => ({ ...each, own: each, literal })),
    );
  const doubtOf = doubts(tree, reached);
  // An alias or a macro may put one line under several keys.
  return [...groupBy(written, ({ literal }) => siteKey(literal)).values()].flatMap((copies): Unused[] => {
    const outermost = copies.find(({ parent }) => !parent || isUsed(parent));
    if (!outermost || copies.some(({ own }) => isUsed(own))) return [];
    const {
      literal: { path, start, end, text },
      parts,
    } = outermost;
    if (text !== parts.at(-1) || !isKnown({ text })) return [];
    const doubt =
      doubtOf(parts) ??
      (copies.some(mayEmptyTested) ? "some Jinja tests whether its parent is empty" : undefined);
    const name = parts.map((part) => (part.includes(GAP) ? "*" : part)).join(":");
    return [{ kind: "key", name, path, start, end, ...(doubt && { doubt }) }];
  });
}

const WORD = /\w[\w.-]*\w|\w/g;

/** Many of Salt's states look their `profile` up in pillar. */
const MAY_NAME_KEY = /pillar|profile["']?:/i;

const KEY_OR_URL = /^[ \t-]*["']?[\w.-]+["']?:(?=\s)|\bhttps?:\/\/[^\s{]*/gm;

/** Tells why a key that no look-up reaches may be read all the same. */
function doubts(tree: SaltTree, reached: ReachedKeys): (parts: readonly string[]) => string | undefined {
  const { index } = tree;
  /** For each word, a file that has it and may read pillar in a way that is not followed. */
  const words = once(() => {
    const found = new Map<string, string>();
    const isSearched = (path: string): boolean => !isDocumentation(path) && !isPillarExample(path);
    for (const path of tree.search(/\w/, isSearched)) {
      const isPillar = tree.pillarRootOf(path) !== undefined;
      const text = searchableText(tree, path);
      if (!isPillar && !MAY_NAME_KEY.test(text) && !(/\{[{%]/.test(text) && index.isRendered(path))) continue;
      // One value of pillar may name another key.
      for (const word of (isPillar ? text.replace(KEY_OR_URL, "") : text).match(WORD) ?? [])
        for (const each of [word, ...word.split(".")])
          if (!found.has(each) || path.endsWith(".py")) found.set(each, path);
    }
    return found;
  });

  return (parts) => {
    const [top = "", name = ""] = [parts[0], parts.at(-1)];
    const missing = formulaFor(tree, top) ?? (hasOwnStates(tree, top) ? undefined : outsideUses(tree)[0]);
    if (missing) return `the tree uses \`${missing.name.text}\` from outside, which may read it`;
    const spelt = words().get(name.match(WORD)?.[0] ?? name);
    if (spelt) return `${spelt} has that name, and may read it in a way that is not followed`;
    const reader = words().get(top);
    if (reader?.endsWith(".py")) return `${reader} may read all of \`${top}\``;
    if (mayBeSetting(parts) || (parts.length === 1 && (top.includes(".") || isKnownModule(top))))
      return "it may be a setting for one of Salt's modules";
    if (reached.takesAll) return "some Jinja takes all of pillar";
    const mayBeComputed = reached.isOpen && (parts.length === 1 || !reader);
    return mayBeComputed ? "some Jinja works out the top-level key that it reads" : undefined;
  };
}

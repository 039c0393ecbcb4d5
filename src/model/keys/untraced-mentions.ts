// Where a key is written and no render shows it: in examples, dead branches, Python, scripts and documentation.

import { groupBy, memoized } from "../../base/maps.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { isConfigOf, isPillarExample } from "../../salt/paths.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { type Mention, mentionsOf } from "../occurrences/mentions.ts";
import { formatOf } from "../tree/formats.ts";
import { summarizeScalar } from "../tree/summary.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";
import { isWithin } from "../values/text.ts";
import { keyFlow } from "./flow.ts";
import type { Store } from "./holders.ts";
import { formulaFor } from "./outside.ts";
import type { KeyReference } from "./references.ts";
import { rootsIn } from "./roots.ts";
import { searchKeys } from "./search.ts";
import { lineOf, topDatum, type WrittenValue } from "./written-values.ts";

const YAML = /\.(?:sls|ya?ml|example)$/;
const FOREIGN = /^(?:mako|cheetah|genshi|wempy)$/;
const GRAINS_FILE = /(?:^|\/)grains$/;
/** States that write a mapping of grains, and those that give one grain a value, which may be a mapping. */
const WRITES_GRAINS = /\bsalt\/grains\b|\bgrains\.setvals\b|^\s*grains:\s*$/m;
const SETS_GRAIN = /\bgrains\.(?:present|set|setval)\b/;

function referencesTo(data: readonly WrittenValue[], via: string): KeyReference[] {
  return data.flatMap(({ written }) => {
    const literal =
      written.syntax === "yaml" && written.node.key && summarizeScalar(written.node.key).literal;
    return literal ? { at: literal, via, spelling: { literal, offset: 0 } } : [];
  });
}

const entriesIn = (document: SaltDocument, key: readonly string[]): WrittenValue[] =>
  searchKeys(
    [{ document, datum: topDatum(document, document.main), kind: "data", above: [] }],
    key,
  ).spots.flatMap(({ found }) => found);

/** The entries of pillar files and their examples as they are written, in every branch. For grains, those of minions' settings. */
export function writtenDefinitions(
  tree: SaltTree,
  store: Store,
  key: readonly string[],
  among?: ReadonlySet<string>,
): KeyReference[] {
  const isSource = (path: string): boolean =>
    store === "grains"
      ? GRAINS_FILE.test(path) || isConfigOf("minion", path)
      : isPillarExample(path) || (path.endsWith(".sls") && tree.roleOf(path) === "pillar");
  const inFile = (document: SaltDocument): WrittenValue[] => {
    const { path } = document;
    if (store === "grains") return entriesIn(document, GRAINS_FILE.test(path) ? key : ["grains", ...key]);
    if (isPillarExample(path)) return entriesIn(document, key);
    if (!tree.index.loads.isEntry(path)) return [];
    const roots = rootsIn(tree, document, { language: "yaml", jinja: false });
    return searchKeys(roots, key).spots.flatMap(({ found }) => found);
  };
  return tree
    .search(prefilter.text(key.at(-1) ?? ""), (path) => (!among || among.has(path)) && isSource(path))
    .flatMap((path) => referencesTo(tree.tryDocument(path, inFile) ?? [], store));
}

/**
 * `python`: a module has the key's words. `text`: a script, or Jinja that the model did not run, spells its path.
 * `data`: YAML that is not known to be pillar has it. `prose`: documentation or a comment.
 * `formula`: states from outside the tree are named like the key.
 */
export interface UntracedMention extends Site {
  readonly kind: "python" | "text" | "data" | "prose" | "formula";
}

/** Tests whether a place starts in none of some others. */
export function outside(known: readonly Site[]): (at: Site) => boolean {
  const covered = groupBy(known, ({ path }) => path);
  return ({ path, start }) => !covered.get(path)?.some((site) => site.start <= start && start < site.end);
}

/** Those mentions of a key's last part that look like the whole key. */
export function textLeftoversOf(
  tree: SaltTree,
  store: Store,
  key: readonly string[],
  mentions: readonly Mention[],
): UntracedMention[] {
  const words = key
    .slice(0, -1)
    .map((part) => (part === "*" ? String.raw`[^\s:]+?` : prefilter.text(part).source));
  const reader =
    store === "pillar"
      ? String.raw`(?:pillar(?:__)?|config\W+(?:get|option)|\b[IJ](?=\W?@)|-I)`
      : String.raw`(?:grains(?:__)?|\b[GP](?=\W?@)|-G)`;
  const gap = String.raw`[^\w/]+(?:(?:get|items?|fetch)[^\w/]+)?`;
  const afterReader = new RegExp(`${reader}${gap}${words.map((word) => word + gap).join("")}$`, "i");
  const afterParents = new RegExp(
    String.raw`(?<![\w:-])${words.join(String.raw`(?::|["']:\s*\{["'])`)}(?::|["']:\s*\{["'])$`,
  );
  const spellsPath = ({ before }: Mention): boolean =>
    afterReader.test(before) || (words.length > 0 && afterParents.test(before));
  const mayHave = memoized((path: string): boolean => {
    const text = tree.read(path);
    const hasWords = key.every((part) => part === "*" || prefilter.word(part).test(text));
    return hasWords && (path.includes(`_${store}/`) || (key.length > 1 && text.includes(store)));
  });
  const isPython = memoized((path: string) =>
    path.endsWith(".py")
      ? !/(?:^|\/)tests?\//.test(path)
      : path.endsWith(".sls") && formatOf(tree, path)?.language === "python",
  );
  const setsGrains = memoized((path: string) =>
    [path, ...tree.index.fetchesOf(path).map(({ state }) => state.path)].some(
      (each) => WRITES_GRAINS.test(tree.read(each)) || (key.length > 1 && SETS_GRAIN.test(tree.read(each))),
    ),
  );
  // Mako and the like also run what looks like a comment, or stands in a `.txt` file.
  const isForeignTemplate = memoized((path: string) =>
    tree.index
      .fetchesOf(path)
      .some(({ state }) =>
        state.args("template").some(({ scalars }) => scalars.some(({ known }) => FOREIGN.test(known ?? ""))),
      ),
  );
  const { files, parsed } = keyFlow(tree);

  return mentions.flatMap((mention): UntracedMention[] => {
    const { path, start, end, within, before, after } = mention;
    const as = (kind: UntracedMention["kind"]): UntracedMention[] => [{ path, start, end, kind }];
    if (within === "prose") return spellsPath(mention) ? as(isForeignTemplate(path) ? "text" : "prose") : [];
    if (!isPython(path)) {
      const isUnread = within === "jinja" && files.has(path) && tree.index.isBroken(path);
      const isSet =
        store === "grains" &&
        /(?:^|[-{,])\s*["']?$/.test(before) &&
        /^["']?:/.test(after) &&
        setsGrains(path);
      const isParsed = /^\\?["']?:/.test(after) && parsed.some((text) => isWithin(mention, text));
      return spellsPath(mention) || isUnread || isSet || isParsed ? as("text") : [];
    }
    // A module may take the parent in one place and the key in another, or make the key.
    const isKey = /["':]$/.test(before) && /^["':]/.test(after);
    return spellsPath(mention) || (isKey && mayHave(path)) ? as("python") : [];
  });
}

/** The other places that look like the key. `known` are those that the model has accounted for. */
export function leftoversOf(
  tree: SaltTree,
  store: Store,
  key: readonly string[],
  known: readonly Site[],
): UntracedMention[] {
  const isLeft = outside(known);
  const mentions = mentionsOf(tree, key.slice(-1)).filter(isLeft);
  const isData = (datum: WrittenValue): boolean => {
    const above = lineOf(datum)
      .slice(0, -key.length)
      .map(({ label }) => label);
    return above.length === 0
      ? store === "pillar"
      : above.some((label) => label.includes(store) || label === "parameters");
  };
  const unread = [...new Set(mentions.map(({ path }) => path))].filter(
    (path) => YAML.test(path) && !(path.endsWith(".sls") && tree.holdsStates(path)),
  );
  const data = unread
    .flatMap((path) =>
      referencesTo(
        tree.tryDocument(path, (document) => entriesIn(document, ["**", ...key]).filter(isData)) ?? [],
        store,
      ),
    )
    .map(({ at }) => at)
    .filter(isLeft);
  const formula = store === "pillar" ? formulaFor(tree, key[0] ?? "") : undefined;
  return [
    ...(formula
      ? [{ path: formula.path, start: formula.start, end: formula.end, kind: "formula" as const }]
      : []),
    ...textLeftoversOf(tree, store, key, mentions),
    ...data.map(({ path, start, end }): UntracedMention => ({ path, start, end, kind: "data" })),
  ];
}

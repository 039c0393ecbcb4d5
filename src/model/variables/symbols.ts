// Groups the words that spell a name into variables, by Jinja's rules of scope and across files.
import { addTo, closure, groupBy, memoized, once } from "../../base/maps.ts";
import { IMPLICIT } from "../../jinja/scopes.ts";
import { searchableText } from "../../salt/files.ts";
import { GLOBALS, OTHER_GLOBALS } from "../render/builtins.ts";
import { customJinjaNames } from "../tree/custom-modules.ts";
import { LOCATION_NAMES } from "../tree/location.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { type Site, siteKey } from "../values/text.ts";
import { contextProvidersIn } from "./context-providers.ts";
import { unseenGivers, unseenReaders } from "./doubts.ts";
import { jinjaFiles } from "./files.ts";
import { Namesakes, namesakesIn } from "./namesakes.ts";
import { bySite, doubtAt, type NameOccurrence, type VariableDoubt } from "./words.ts";

/** A variable, macro or parameter: the places that must all spell one name. */
export interface VariableSymbol {
  readonly name: string;
  /** By path and offset, each place once. */
  readonly occurrences: readonly NameOccurrence[];
  /** There are none if only Salt, or a file outside the tree, gives it. */
  readonly definitions: readonly NameOccurrence[];
  /** A place where it may have a value that the tree does not define: from Salt, from Jinja, or by an import. */
  readonly foreign: VariableDoubt | undefined;
  readonly doubts: readonly VariableDoubt[];
}

const OTHER_NAMES = ["salt", "pillar", "grains", "opts", "tplpath", "super", "_pillar_rend"];
const SALTS_NAMES = new Set([
  ...OTHER_NAMES,
  ...LOCATION_NAMES,
  ...GLOBALS.keys(),
  ...OTHER_GLOBALS,
  ...IMPLICIT.loop,
  ...IMPLICIT.macro,
]);

/** Whether Salt or Jinja gives a template a variable of this name. */
export const isSaltsName = (tree: SaltTree, name: string): boolean =>
  SALTS_NAMES.has(name) || customJinjaNames(tree).has(name);

/** The words that some render takes for the same variable. */
function groupsOf(tree: SaltTree, namesakes: Namesakes): NameOccurrence[][] {
  const neighbours = new Map<NameOccurrence, NameOccurrence[]>();
  const join = (a: NameOccurrence, b: NameOccurrence | undefined): void => {
    if (!b || !namesakes.has(b)) return;
    addTo(neighbours, a, b);
    addTo(neighbours, b, a);
  };
  const firstFree = new Map<string, NameOccurrence>();
  const words = namesakes.words.filter((word) => isVariable(namesakes, word));
  for (const word of words) {
    for (const definition of namesakes.definitionsOf(word)) join(word, definition);
    if (word.kind === "bound") {
      join(word, namesakes.boundIn(word.binding.scope)[0]);
      if (word.source?.start === word.start) join(word, word.source);
    } else if (word.kind === "key") {
      for (const { keys } of contextProvidersIn(tree).ofKey(word)) for (const key of keys) join(word, key);
    } else if (word.kind === "read" && !word.object && namesakes.definitionsOf(word).length === 0) {
      // What a file reads and nothing defines is one variable, from outside the tree.
      firstFree.set(word.path, firstFree.get(word.path) ?? word);
      join(word, firstFree.get(word.path));
    }
  }
  const seen = new Set<NameOccurrence>();
  return words.flatMap((word) => {
    const group = seen.has(word) ? [] : [...closure([word], (each) => neighbours.get(each))];
    for (const each of group) seen.add(each);
    return group.length > 0 ? [group] : [];
  });
}

/** Most attributes and keywords belong to data and to Python. */
const isVariable = (namesakes: Namesakes, word: NameOccurrence): boolean =>
  !(word.kind === "keyword" || (word.kind === "read" && word.object)) ||
  namesakes.definitionsOf(word).length > 0;

/** Where Salt or Jinja may give a word its value, if it is named `name`. */
function givenBySalt(
  tree: SaltTree,
  namesakes: Namesakes,
  word: NameOccurrence,
  name: string,
): VariableDoubt | undefined {
  if (word.kind !== "read" || word.object) return undefined;
  const outside = namesakes.outsideOf(word);
  if (isSaltsName(tree, name) && (outside || namesakes.definitionsOf(word).length === 0))
    return doubtAt(word, `Salt or Jinja gives \`${name}\` here`);
  const giver = outside?.entries
    .flatMap((entry) => contextProvidersIn(tree).ofTemplate(entry))
    .find(({ implied, keys }) => implied.includes(name) && !keys.some((key) => namesakes.has(key)));
  return giver && doubtAt(giver.at, `Salt gives \`${name}\` to the template of this state, ${word.path}`);
}

function foreignIn(tree: SaltTree, namesakes: Namesakes, word: NameOccurrence): VariableDoubt | undefined {
  if (word.kind === "imported" && namesakes.definitionsOf(word).length === 0)
    return doubtAt(
      word,
      `\`${word.name}\` is imported here, and no file that the tree has for this import defines it`,
    );
  return givenBySalt(tree, namesakes, word, word.name);
}

function doubtsAbout(tree: SaltTree, word: NameOccurrence): VariableDoubt[] {
  if (word.kind === "key" && word.syntax === "data")
    return [doubtAt(word, "this gives it, by a key that is written elsewhere")];
  if (word.kind === "bound" || word.kind === "key") return unseenReaders(tree, word);
  if (word.kind === "imported") {
    const load = jinjaFiles(tree).loadAt(word.tag);
    return load.missing.length > 0
      ? [doubtAt(load, "this may also import it from a file that is not in the tree")]
      : [];
  }
  return word.kind === "read" && !word.object ? unseenGivers(tree, word) : [];
}

const distinct = <T extends Site>(sites: readonly T[]): T[] =>
  [...groupBy(sites, siteKey).values()].map(([first]) => first as T).sort(bySite);

const symbolsIn = perTree((tree) =>
  memoized((name: string) => {
    const namesakes = namesakesIn(tree)(name);
    const symbols = groupsOf(tree, namesakes).map((words): VariableSymbol => {
      const occurrences = distinct(words);
      const copied = (): VariableDoubt[] =>
        [...groupBy(occurrences, ({ path }) => path)].flatMap(([path, [first]]) =>
          first && contextProvidersIn(tree).isCopied(path)
            ? doubtAt(first, "a state copies this file as it is")
            : [],
        );
      const doubts = once(() => distinct([...words.flatMap((word) => doubtsAbout(tree, word)), ...copied()]));
      return {
        name,
        occurrences,
        definitions: occurrences.filter(({ role }) => role === "definition"),
        foreign: words.map((word) => foreignIn(tree, namesakes, word)).find(Boolean),
        get doubts() {
          return doubts();
        },
      };
    });
    return symbols.sort((a, b) =>
      bySite(a.occurrences[0] as NameOccurrence, b.occurrences[0] as NameOccurrence),
    );
  }),
);

/** Each variable, macro and parameter that has a name. */
export const variablesNamed = (tree: SaltTree, name: string): readonly VariableSymbol[] =>
  symbolsIn(tree)(name);

/** The variable whose name is written at an offset, or ends there. */
export function variableAt(tree: SaltTree, path: string, offset: number): VariableSymbol | undefined {
  const text = searchableText(tree, path);
  const isLetter = (at: number): boolean => /[\p{L}\p{N}_]/u.test(text.charAt(at));
  let [start, end] = [offset, offset];
  while (isLetter(start - 1)) start--;
  while (isLetter(end)) end++;
  return variablesNamed(tree, text.slice(start, end)).find(({ occurrences }) =>
    occurrences.some((word) => word.path === path && word.start <= start && end <= word.end),
  );
}

/** Where some variables, if they were named `name`, would be taken for others or others for them. */
export function clashesWith(
  tree: SaltTree,
  symbols: readonly VariableSymbol[],
  name: string,
): VariableDoubt[] {
  const places = new Set(symbols.flatMap(({ occurrences }) => occurrences.map(siteKey)));
  const renamed = namesakesIn(tree)(symbols[0]?.name ?? "").words.filter((word) => places.has(siteKey(word)));
  const merged = new Namesakes(tree, [...renamed, ...namesakesIn(tree)(name).words]);
  const clashes = groupsOf(tree, merged).flatMap((group) => {
    const others = group.filter((word) => word.name === name);
    const other = others.find(({ role }) => role === "definition") ?? others[0];
    if (!other || others.length === group.length) return [];
    return doubtAt(
      other,
      `\`${name}\` is ${other.role === "definition" ? "defined" : "used"} here already, and the two would become one`,
    );
  });
  return distinct([...clashes, ...renamed.flatMap((word) => givenBySalt(tree, merged, word, name) ?? [])]);
}

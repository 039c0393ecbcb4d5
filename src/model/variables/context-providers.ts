// What gives variables to a file that is rendered for its own sake: a state to its templates, and a pillar `include` to its SLS.

import { addTo, closure, groupBy } from "../../base/maps.ts";
import { holds } from "../../jinja/source.ts";
import { GAP } from "../../salt/globs.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import { GLOBAL_ARGUMENTS, managesFiles, PASSED_ON_ARGUMENTS } from "../../salt/signature.ts";
import { vocabularyOf } from "../../salt/vocabulary.ts";
import { type Fetch, fetchesIn } from "../references/fetches.ts";
import type { Use } from "../references/uses.ts";
import { argumentsOf } from "../states/printed-lines.ts";
import { linksOf } from "../states/state-links.ts";
import type { State } from "../states/states.ts";
import { ALWAYS_GIVEN, CONTEXT_ARGUMENTS } from "../states/template-variables.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { turnsOver } from "../values/collections.ts";
import type { DataNode } from "../values/node.ts";
import { isKnown, type Site, siteKey } from "../values/text.ts";
import { onlyText } from "../values/value.ts";
import type { KeyWord } from "./words.ts";

/** A state with all that `extend` and `use` join it to, or one item of a pillar `include`. */
export interface ContextProvider {
  readonly at: Site;
  readonly keys: readonly KeyWord[];
  /** The names that Salt gives where no key does. */
  readonly implied: readonly string[];
  /** Where it may give keys that cannot be seen. */
  readonly hiddenKeys: readonly Site[];
  /** The files that Jinja renders with its keys, and those that another language does. */
  readonly templates: readonly string[];
  readonly foreign: readonly string[];
  /** Where it names a template that is not in the tree. */
  readonly hiddenTemplates: readonly Site[];
  /** The `contents` that it renders. */
  readonly contents: readonly DataNode[];
}

const vocabulary = vocabularyOf(undefined);

/** Whether `file.managed` or Salt itself reads an argument, so that it is no variable of a template. */
export const isSaltsArgument = (name: string): boolean =>
  isRequisiteKeyword(name) ||
  GLOBAL_ARGUMENTS.includes(name) ||
  PASSED_ON_ARGUMENTS.includes(name) ||
  ["file.managed", "file.recurse"].some((each) => vocabulary.signatureOf(each)?.names.includes(name));

class ContextProviders {
  readonly #tree: SaltTree;
  readonly #byTemplate = new Map<string, ContextProvider[]>();
  readonly #byKey = new Map<KeyWord, ContextProvider[]>();
  readonly #byName = new Map<string, KeyWord[]>();
  /** A loop, a macro or an alias gives one key to many states. */
  readonly #keys = new Map<string, KeyWord>();

  constructor(tree: SaltTree) {
    this.#tree = tree;
    const { renders } = tree.index;
    const fetches = groupBy(
      renders.flatMap((render) => fetchesIn(render, tree)),
      ({ state }) => state,
    );
    const seen = new Set<State>();
    for (const state of renders.flatMap(({ states }) => states)) {
      const isRendering =
        argumentsOf(state).some(({ name }) => name === "template") ||
        fetches.get(state)?.some(({ isJinja }) => isJinja || rendersUnseen(state));
      if (!isRendering || seen.has(state)) continue;
      const family = [
        ...closure([state], (each) => linksOf(each, tree).flatMap(({ giver, taker }) => [giver, taker])),
      ];
      for (const each of family) seen.add(each);
      this.#add(this.#ofStates(state, family, (each) => fetches.get(each) ?? []));
    }
    for (const { uses, entry } of renders)
      for (const use of entry.kind === "pillar" ? uses : [])
        if (use.via === "include" && use.node?.get("defaults").length) this.#add(this.#ofInclude(use));
  }

  #add(giver: ContextProvider): void {
    for (const path of new Set(giver.templates)) addTo(this.#byTemplate, path, giver);
    for (const key of new Set(giver.keys)) addTo(this.#byKey, key, giver);
  }

  #ofStates(
    at: State,
    family: readonly State[],
    fetchesOf: (state: State) => readonly Fetch[],
  ): ContextProvider {
    const { index } = this.#tree;
    const args = family.flatMap(argumentsOf);
    const named = (...names: readonly string[]): DataNode[] =>
      args.filter(({ name = "" }) => names.includes(name));
    const handsOn = family.some((state) => managesFiles(state.function ?? ""));
    const extra = handsOn ? args.filter(({ name }) => name !== undefined && !isSaltsArgument(name)) : [];
    const isForeign = named("template").some(({ scalars }) =>
      scalars.some(({ known }) => known && known !== "jinja"),
    );
    // A file that is copied elsewhere, and only guessed at here, is no template.
    const files = family
      .flatMap(fetchesOf)
      .flatMap(({ path, isGuess }) => (isGuess && index.isCopied(path) ? [] : path));
    const isHidden = (state: State, source: DataNode): boolean =>
      fetchesOf(state).length === 0 ||
      (fetchesOf(state).some(({ isExact }) => isExact) &&
        [source, ...source.items].some(({ scalars }) => scalars.some((each) => each.canBe(GAP))));
    return {
      at,
      keys: [
        ...this.#keysIn(named(...CONTEXT_ARGUMENTS)),
        ...extra.flatMap((node) => this.#keysAt(node, "argument")),
      ],
      implied: [
        ...(handsOn || isCustom(at) ? ALWAYS_GIVEN : []),
        // A custom module may hand on any of its arguments.
        ...args.flatMap(({ name = "" }) =>
          isCustom(at) || (handsOn && PASSED_ON_ARGUMENTS.includes(name)) ? name : [],
        ),
      ],
      hiddenKeys: [
        ...named(...CONTEXT_ARGUMENTS).filter(hasHiddenKeys),
        ...family.flatMap((state) => state.hiddenArguments),
      ],
      templates: isForeign ? [] : files,
      foreign: isForeign ? files : [],
      hiddenTemplates: [
        ...named("contents_pillar", "contents_grains"),
        ...named("contents").filter(({ scalars }) => scalars.some((each) => each.texts.some(isOnlyGaps))),
        ...family.flatMap((state) =>
          argumentsOf(state).filter((node) => /^sources?$/.test(node.name ?? "") && isHidden(state, node)),
        ),
      ],
      contents: named("contents", "text", "content"),
    };
  }

  #ofInclude(use: Use): ContextProvider {
    const lists = use.node?.get("defaults") ?? [];
    const { certain, possible } = this.#tree.index.filesOf(use);
    const templates = [...certain, ...possible];
    return {
      at: use,
      keys: this.#keysIn(lists),
      implied: [],
      hiddenKeys: lists.filter(hasHiddenKeys),
      templates,
      foreign: [],
      hiddenTemplates: templates.length === 0 ? [use] : [],
      contents: [],
    };
  }

  #keysIn(lists: readonly DataNode[]): KeyWord[] {
    return lists.flatMap(({ entries, name = "" }) => entries.flatMap((entry) => this.#keysAt(entry, name)));
  }

  #keysAt(entry: DataNode, via: string): KeyWord[] {
    const { key } = entry;
    if (!key) return [];
    return key.texts.filter(isKnown).map(({ text: name }) => {
      const inline = inlineKey(entry, name);
      const syntax = key.source === name ? "yaml" : inline ? "jinja" : "data";
      const { path, start, end } = inline ?? key;
      const id = `${siteKey({ path, start })} ${name}`;
      const word = this.#keys.get(id) ?? {
        kind: "key",
        role: "definition",
        path,
        start,
        end,
        name,
        via,
        syntax,
      };
      if (!this.#keys.has(id)) addTo(this.#byName, name, word);
      this.#keys.set(id, word);
      return word;
    });
  }

  get templates(): string[] {
    return [...this.#byTemplate.keys()];
  }

  /** Whether a state sends a file to minions with its tags as they are. */
  isCopied(path: string): boolean {
    return this.#tree.index
      .fetchesOf(path)
      .some(({ isJinja, isGuess, state }) => isJinja === false && !isGuess && !rendersUnseen(state));
  }

  keysNamed(name: string): readonly KeyWord[] {
    return this.#byName.get(name) ?? [];
  }

  ofTemplate(path: string): readonly ContextProvider[] {
    return this.#byTemplate.get(path) ?? [];
  }

  ofKey(key: KeyWord): readonly ContextProvider[] {
    return this.#byKey.get(key) ?? [];
  }
}

/** Whether a state renders its sources though it has no `template` of its own: each of its `names` has one, or a custom module takes a `context`. */
function rendersUnseen(state: State): boolean {
  const count = (...names: readonly string[]): number =>
    argumentsOf(state).filter(({ name = "" }) => names.includes(name)).length;
  if (state.args("template").length > 0) return false;
  return count("template") > 0
    ? count("template") >= count("source")
    : isCustom(state) && count(...CONTEXT_ARGUMENTS) > 0;
}

const isCustom = (state: State): boolean =>
  !vocabulary.hasFunction("states", state.function ?? "file.managed");

/** The name in `context: {{ {"port": 80} | json }}`, where nothing else can read the mapping. */
function inlineKey({ key, parent }: DataNode, name: string): Site | undefined {
  const shapes = key?.style === "data" ? (parent?.written.flatMap(({ printed }) => printed ?? []) ?? []) : [];
  const [text, other] = shapes.flatMap((shape) =>
    shape.kind === "map" ? (shape.entries.get(name)?.key ?? []) : [],
  );
  const literal = text?.kind === "text" && !other ? text.pieces[0]?.literal : undefined;
  const isPlain =
    literal?.syntax === "jinja" && literal.text === name && literal.end - literal.start === name.length + 2;
  return isPlain && literal.path === key?.path && holds(key, literal)
    ? { path: literal.path, start: literal.start + 1, end: literal.end - 1 }
    : undefined;
}

const isOnlyGaps = ({ text }: { text: string }): boolean => text.trim() === GAP;

function hasHiddenKeys(list: DataNode): boolean {
  return turnsOver(list.load(), () => []).some(({ value }) => onlyText(value) === undefined);
}

export const contextProvidersIn = perTree((tree) => new ContextProviders(tree));

import { addTo, closure, groupBy, memoized, once } from "../../base/maps.ts";
import type { TemplateNode } from "../../jinja/ast.ts";
import type { NameScope, ScopeMap } from "../../jinja/name-scopes.ts";
import { BEYOND } from "../../jinja/source.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { contextProvidersIn } from "./context-providers.ts";
import { jinjaFiles, runsAt } from "./files.ts";
import {
  type BoundWord,
  type ImportTag,
  isExported,
  isModule,
  type NameOccurrence,
  type ReadWord,
} from "./words.ts";

/** Where a name gets its value, if its own file gives it none. */
interface Outside {
  readonly definitions: readonly NameOccurrence[];
  /** The files whose variables from Salt, or from a state, it sees. */
  readonly entries: readonly string[];
}

/** Words that are taken to have one name, and the definitions among them that each may mean. */
export class Namesakes {
  readonly words: readonly NameOccurrence[];
  readonly #tree: SaltTree;
  readonly #all: ReadonlySet<NameOccurrence>;
  readonly #byScope: Map<NameScope, BoundWord[]>;

  constructor(tree: SaltTree, words: readonly NameOccurrence[]) {
    this.#tree = tree;
    this.words = words;
    this.#all = new Set(words);
    this.#byScope = groupBy(
      words.filter((word) => word.kind === "bound"),
      ({ binding }) => binding.scope,
    );
  }

  boundIn(scope: NameScope | undefined): readonly BoundWord[] {
    return (scope && this.#byScope.get(scope)) ?? [];
  }

  has(word: NameOccurrence): boolean {
    return this.#all.has(word);
  }

  readonly definitionsOf = memoized((word: NameOccurrence): readonly NameOccurrence[] => {
    if (word.kind === "imported") return this.#exportsOf(word.tag);
    if (word.kind === "keyword") return this.#parametersOf(word.callee);
    if (word.kind !== "read") return [];
    if (word.object)
      return originsOf(this.#tree, word.object)
        .filter(isModule)
        .flatMap(({ binding }) => this.#exportsOf(binding.node as ImportTag));
    // All that one scope binds under a name is one variable, so `set a = a or 1` reads and sets the same.
    const { scopes } = this.#search(word.name, word.path, word.start);
    return [...scopes.flatMap((scope) => this.boundIn(scope)), ...(this.outsideOf(word)?.definitions ?? [])];
  });

  /** Absent where the read's own file always gives it a value. */
  outsideOf({ name, path, start }: ReadWord): Outside | undefined {
    return this.#search(name, path, start).isSettled ? undefined : this.#outside(name)(path);
  }

  /** The definitions that a file would see if it were loaded, with the context, at an offset. */
  visibleAt(name: string, path: string, offset: number): NameOccurrence[] {
    const { definitions, isSettled } = this.#boundBefore(name, path, offset);
    return isSettled ? definitions : [...definitions, ...this.#outside(name)(path).definitions];
  }

  #search(name: string, path: string, offset: number): ReturnType<ScopeMap["searchedFor"]> {
    const file = jinjaFiles(this.#tree).byPath.get(path);
    return file?.bindings.scopes.searchedFor(name, offset) ?? { scopes: [], isSettled: false, isLate: false };
  }

  #boundBefore(
    name: string,
    path: string,
    offset: number,
  ): { definitions: NameOccurrence[]; isSettled: boolean } {
    const { scopes, isSettled, isLate } = this.#search(name, path, offset);
    const bound = scopes.flatMap((scope) => this.boundIn(scope));
    return {
      definitions: bound.filter(({ binding }) => isLate || binding.visible.start <= offset),
      isSettled,
    };
  }

  readonly #outside = memoized((name: string) =>
    memoized((path: string): Outside => {
      const files = jinjaFiles(this.#tree);
      const definitions = new Set<NameOccurrence>();
      const sharing = closure([path], (each) =>
        this.#sharersOf(each).flatMap(([other, offset]) => {
          const found = this.#boundBefore(name, other, offset);
          for (const word of found.definitions) definitions.add(word);
          return found.isSettled ? [] : other;
        }),
      );
      // Salt makes globals of what a state gives, so those reach a file that is loaded without the context too.
      const importers = [...sharing].flatMap((each) =>
        files.loadersOf(each).filter(({ node }) => !node.withContext),
      );
      const above = closure(
        importers.map((load) => load.path),
        (each) => files.loadersOf(each).map((load) => load.path),
      );
      const entries = [...new Set([...sharing, ...above])];
      for (const { keys } of entries.flatMap((entry) => contextProvidersIn(this.#tree).ofTemplate(entry)))
        for (const key of keys) if (this.has(key)) definitions.add(key);
      return { definitions: [...definitions], entries };
    }),
  );

  /** The places in other files whose variables a file sees: where it is loaded with the context, and the blocks that it fills. */
  #sharersOf(path: string): (readonly [path: string, offset: number])[] {
    const files = jinjaFiles(this.#tree);
    return [
      ...files
        .loadersOf(path)
        .flatMap((load) => (load.node.withContext ? [[load.path, runsAt(load)] as const] : [])),
      ...files
        .parentsOf(path)
        .flatMap((parent) =>
          [...(files.byPath.get(parent)?.blocks ?? []), BEYOND - 1].map(
            (offset) => [parent, offset] as const,
          ),
        ),
    ];
  }

  #exportsOf(tag: ImportTag): BoundWord[] {
    const files = jinjaFiles(this.#tree);
    return [...closure(files.loadAt(tag).files, (path) => files.parentsOf(path))].flatMap((path) =>
      this.boundIn(files.byPath.get(path)?.bindings.scopes.top).filter(isExported),
    );
  }

  #parametersOf(callee: ReadWord): BoundWord[] {
    return calledBy(this.#tree, callee).flatMap((node) => this.#parameters().get(node) ?? []);
  }

  readonly #parameters = once(() =>
    groupBy(
      [...this.#byScope.values()].flat().filter(({ via }) => via === "parameter"),
      ({ binding }) => binding.node,
    ),
  );

  /** The words that may mean a definition. */
  usesOf(definition: NameOccurrence): readonly NameOccurrence[] {
    return this.#uses().get(definition) ?? [];
  }

  readonly #uses = once(() => {
    const uses = new Map<NameOccurrence, NameOccurrence[]>();
    for (const word of this.words)
      for (const definition of this.definitionsOf(word)) addTo(uses, definition, word);
    return uses;
  });
}

export const namesakesIn = perTree((tree) =>
  memoized(
    (name: string) =>
      new Namesakes(tree, [
        ...jinjaFiles(tree).wordsNamed(name),
        ...contextProvidersIn(tree).keysNamed(name),
      ]),
  ),
);

/** The definitions whose value a word may have, through every import and alias. */
function originsOf(tree: SaltTree, read: ReadWord): BoundWord[] {
  const reached = closure<NameOccurrence>([read], (word) =>
    word.kind === "bound" ? word.source && [word.source] : namesakesIn(tree)(word.name).definitionsOf(word),
  );
  return [...reached].filter((word) => word.kind === "bound");
}

/** The words that read a definition's value, through every import and alias, and do more than give it another name. */
export function readsOf(tree: SaltTree, definition: NameOccurrence): ReadWord[] {
  const reached = closure([definition], (word) =>
    word.kind === "imported" || word.kind === "read"
      ? word.bound && [word.bound]
      : namesakesIn(tree)(word.name).usesOf(word),
  );
  return [...reached].filter((word): word is ReadWord => word.kind === "read" && !word.bound);
}

/** The word that names a macro. */
export function nameOfMacro(tree: SaltTree, node: TemplateNode | undefined): BoundWord | undefined {
  if (node?.type !== "Scope" || node.tag.name !== "macro") return undefined;
  return jinjaFiles(tree)
    .wordsNamed(node.name ?? "")
    .find(
      (word): word is BoundWord =>
        word.kind === "bound" && word.binding.node === node && word.via === "macro",
    );
}

/** The macros that a word may call or, for `caller`, the `call` blocks. */
export function calledBy(tree: SaltTree, callee: ReadWord): TemplateNode[] {
  if (callee.name === "caller" && !callee.object) {
    const { scopes } =
      jinjaFiles(tree).byPath.get(callee.path)?.bindings.scopes.searchedFor("caller", callee.start) ?? {};
    const macro = nameOfMacro(tree, scopes?.at(-1)?.node);
    return macro ? readsOf(tree, macro).flatMap(({ block }) => block ?? []) : [];
  }
  return originsOf(tree, callee).flatMap(({ via, binding }) => (via === "macro" ? binding.node : []));
}

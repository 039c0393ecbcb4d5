import {
  addTo,
  closure,
  fnmatch,
  isGlob,
  type Phrase,
  References,
  referringFiles,
  type SaltTree,
  type StateNames,
} from "salt-codemod/internal";

export interface State extends StateNames {
  readonly path: string;
}

export const couldBe = ({ patterns }: Phrase, text: string): boolean =>
  patterns.some(([only, more]) => only === text && more === undefined);

/** The states of a tree, and which files are applied together. */
export class Survey {
  readonly states: State[] = [];
  /** The files with a glob or Jinja in a reference, which may name an ID that they do not spell out. */
  readonly indirect = new Set<string>();
  readonly #tree: SaltTree;
  readonly #bySpelling = new Map<string, State[]>();
  /** From each file, and each target of a top file, to the files that it brings in; and back. */
  readonly #includes = new Map<string, string[]>();
  readonly #includers = new Map<string, string[]>();

  constructor(tree: SaltTree) {
    this.#tree = tree;
    for (const path of referringFiles(tree)) {
      if (tree.holdsStates(path) || tree.roleOf(path) === "top")
        References.read(tree, path, (each) => this.#read(each));
    }
  }

  #read(references: References): void {
    const { document } = references;
    const { path } = document;
    if (references.isPillar) return;
    if (this.#tree.roleOf(path) === "top") {
      for (const { matcher, target } of references.topEntries)
        this.#link(`${path}:${matcher.start}`, this.#filesOf(target));
      return;
    }
    for (const call of document.calls.filter(({ inExtend }) => !inExtend)) {
      const state = { ...references.namesOf(call), path };
      this.states.push(state);
      for (const { text } of [...state.ids, ...state.names])
        addTo(this.#bySpelling, text.replace(/\s/g, ""), state);
    }
    const isIndirect = [...references.requisites, ...references.extends].some(
      ({ target }) => target.text !== target.value || isGlob(target.text),
    );
    if (isIndirect || references.hiddenRequisites.length > 0) this.indirect.add(path);
    for (const { sls } of references.includes) this.#link(path, this.#filesOf(sls));
    for (const { target } of references.imports) {
      const file = target.value === undefined ? undefined : this.#tree.resolveFile(path, target.value);
      if (file) this.#link(path, [file]);
    }
  }

  #filesOf({ path, patterns }: Phrase): string[] {
    const tree = this.#tree;
    return patterns.flatMap(([name = "", more]) => {
      if (more !== undefined) return [];
      if (!isGlob(name)) return tree.resolveSls(path, name) ?? [];
      return tree.paths.filter((each) => each.endsWith(".sls") && fnmatch(tree.slsNameOf(each) ?? "", name));
    });
  }

  #link(from: string, files: readonly string[]): void {
    for (const file of files) {
      addTo(this.#includes, from, file);
      addTo(this.#includers, file, from);
    }
  }

  /** The states with an ID or a name that is written as this is, spaces aside. */
  speltLike({ text }: Phrase): readonly State[] {
    return this.#bySpelling.get(text.replace(/\s/g, "")) ?? [];
  }

  /** A file with all that it includes. */
  below(path: string): Set<string> {
    return closure([path], (each) => this.#includes.get(each));
  }

  /** The files that some SLS, or some target of a top file, applies together with this one. */
  around(path: string): Set<string> {
    const above = closure([path], (each) => this.#includers.get(each));
    return closure(above, (each) => this.#includes.get(each));
  }

  /** Of several files that define one ID, those that a reference in `path` may mean. */
  nearest(path: string, definers: readonly string[]): readonly string[] {
    if (definers.length < 2) return definers;
    const root = this.#tree.stateRootOf(path);
    const circles = [
      () => new Set([path]),
      () => this.below(path),
      () => this.around(path),
      () => new Set(definers.filter((each) => this.#tree.stateRootOf(each) === root)),
    ];
    for (const circle of circles) {
      const members = circle();
      const found = definers.filter((each) => members.has(each));
      if (found.length > 0) return found;
    }
    return definers;
  }
}

import {
  addTo,
  closure,
  covers,
  filesNamedBy,
  type Phrase,
  phraseMatches,
  References,
  type SaltDocument,
  type StateCall,
  type TransformContext,
} from "salt-codemod/internal";

/** A requisite, or a key under `extend`. */
export interface Link {
  readonly keyword: string;
  readonly module: string | undefined;
  readonly target: Phrase;
  /** The call that has it, by `keyOf`. */
  readonly from: string;
}

export const keyOf = (path: string, start: number): string => `${path}:${start}`;

/** What the states of a tree rely on. It is plain data. */
export class Survey {
  readonly links: Link[] = [];
  /** The packages that each file installs. */
  readonly #packages = new Map<string, Phrase[]>();
  readonly #includes = new Map<string, readonly Phrase[]>();
  readonly #imports = new Map<string, string[]>();
  readonly #importers = new Map<string, string[]>();
  readonly #names = new Set<string>();
  readonly #context: TransformContext;

  /** Files that cannot be read in full are warned of if they match `mention`. */
  constructor(context: TransformContext, mention: RegExp) {
    const { tree, warn } = context;
    this.#context = context;
    const suspects = new Set(tree.search(mention));
    const isOtherRenderer = (path: string): boolean =>
      tree.roleOf(path) === "other" && tree.pillarRootOf(path) === undefined;
    for (const path of tree.paths.filter((each) => tree.holdsStates(each) || isOtherRenderer(each))) {
      const hidden = tree.holdsStates(path)
        ? tree.tryDocument(path, (document) => this.#read(document))
        : undefined;
      const [place] = hidden ?? [{ start: 0 }];
      if (place && suspects.has(path))
        warn(
          { path, start: place.start },
          "hidden-requisites",
          "requisites here cannot be seen. Check that none names a guarded state",
        );
    }
  }

  /** Returns the places that may hide requisites. */
  #read(document: SaltDocument): { start: number }[] {
    const { tree } = this.#context;
    const { path } = document;
    const references = References.of(document, tree);
    for (const { keyword, module, target, call } of references.requisites)
      this.links.push({ keyword, module, target, from: keyOf(path, call.start) });
    for (const { module, target, call } of references.extends)
      this.links.push({ keyword: "extend", module, target, from: keyOf(path, call.start) });
    for (const call of document.calls.filter(({ inExtend }) => !inExtend)) {
      const { ids, names } = references.namesOf(call);
      for (const name of [...ids, ...names].map(identityOf))
        this.#names.add(`${call.module} ${name}`).add(` ${name}`);
      for (const name of packagesOf(call, references)) addTo(this.#packages, path, name);
    }
    this.#includes.set(
      path,
      references.includes.map(({ sls }) => sls),
    );
    for (const { target } of references.imports) {
      for (const imported of filesNamedBy(tree, target)) {
        addTo(this.#imports, path, imported);
        addTo(this.#importers, imported, path);
      }
    }
    return [...references.hiddenRequisites, ...document.unseen()];
  }

  /** Whether some state is spelt just as a link names it. */
  resolves({ module = "", target }: Link): boolean {
    return this.#names.has(`${module} ${identityOf(target)}`);
  }

  /** The SLS files that may print the states of a file. */
  printersOf(path: string): string[] {
    return [...closure([path], (each) => this.#importers.get(each))].filter((each) => each.endsWith(".sls"));
  }

  /** The packages installed by whichever SLS prints a file, or by one that it includes. */
  packagesWith(path: string): Phrase[] {
    const next = (each: string): string[] => [
      ...(this.#imports.get(each) ?? []),
      ...(this.#includes.get(each) ?? []).flatMap((sls) => this.#included(sls)),
    ];
    const files = closure([path, ...this.printersOf(path)], next);
    return [...files].flatMap((each) => this.#packages.get(each) ?? []);
  }

  #included(sls: Phrase): string[] {
    const { tree } = this.#context;
    const exact = sls.value !== undefined && tree.resolveSls(sls.path, sls.value);
    if (exact) return [exact];
    return [...this.#includes.keys()].filter((path) => sls.value !== undefined && this.namesSls(sls, path));
  }

  /** Whether a phrase could be the name of an SLS file. Where its root is in doubt, any folder may be that. */
  namesSls(sls: Phrase, path: string): boolean {
    const parts = path.replace(/(?:\/init)?\.sls$/, "").split("/");
    const known = this.#context.tree.slsNameOf(path);
    return (known ? [known] : parts.map((_, index) => parts.slice(index).join("."))).some(
      (value) => phraseMatches(sls, { ...sls, text: value, value, patterns: [[value]] }) !== false,
    );
  }

  /** Whether an SLS could print no state once the calls that `vanishes` takes are gone, where it printed one of `path`. */
  couldEmpty(sls: string, vanishes: (call: StateCall) => boolean, path: string, start: number): boolean {
    const document = this.#context.tree.document(sls);
    const calls = document.callsIn(document.main, undefined).filter(({ inExtend }) => !inExtend);
    const own = calls.find((call) => sls === path && call.start === start);
    const staying = calls.filter((call) => !vanishes(call)).map(({ name }) => name.context);
    return !covers(staying, own?.name.context ?? document.main.context);
  }
}

/** The same Jinja, written twice in one file, is taken to print the same. */
function identityOf({ value, path, text }: Phrase): string {
  return value ?? `${path}\n${text.replace(/\s/g, "")}`;
}

function packagesOf(call: StateCall, references: References): Phrase[] {
  if (call.function !== "pkg.installed" && call.function !== "pkg.latest") return [];
  const listed = [...call.args("pkgs"), ...call.args("sources")].map(({ node }) => node);
  const { ids, names } = references.namesOf(call);
  if (listed.length === 0) return [...(call.has("name") || call.has("names") ? names : ids)];
  return listed
    .flatMap(({ items }) => items)
    .flatMap(({ scalars, entries }) => [...scalars, ...entries.flatMap(({ key }) => key ?? [])])
    .map((scalar) => references.phrase(scalar));
}

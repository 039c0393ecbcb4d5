import { posix } from "node:path";
import { memoized } from "../base/maps.ts";
import type { Templating } from "../document/template.ts";
import { SourceError } from "../jinja/source.ts";
import type { StateCall } from "./call.ts";
import { cannotBeState } from "./calls.ts";
import { isPrinted, SaltDocument } from "./document.ts";
import { type Files, searchableText } from "./files.ts";
import { templatesImportedByStates } from "./imported.ts";
import { callsEverydayModule, callsKnownModule } from "./modules.ts";
import { foldersOf, looksLikeJinja } from "./paths.ts";
import { RecentDocuments } from "./recent-documents.ts";
import { renderersOf } from "./renderers.ts";
import { Roots } from "./roots.ts";
import { type JinjaSettings, jinjaSettingsOf, withHeader } from "./settings.ts";

/**
 * `data`: an SLS file that holds no states. `template`: Jinja under another extension.
 * `other`: an SLS file whose renderers do not end in YAML, or any other file.
 */
export type Role = "state" | "pillar" | "top" | "data" | "template" | "other";

export interface TreeSettings {
  /** Relative to the tree's root. They are worked out when not given. */
  readonly stateRoots?: readonly string[] | undefined;
  readonly pillarRoots?: readonly string[] | undefined;
  readonly jinja?: JinjaSettings | undefined;
}

/** A repository as Salt sees it. It is read-only, and reads and parses on demand. */
export class SaltTree implements Files {
  readonly root: string;
  readonly paths: readonly string[];
  readonly links: ReadonlyMap<string, string>;
  readonly unlisted: readonly string[];
  readonly jinja: JinjaSettings;
  readonly #files: Files;
  readonly #roots: Roots;
  readonly #texts = new Map<string, string>();
  readonly #roles = new Map<string, Role>();
  readonly #recent = new RecentDocuments();
  readonly #searches = new Map<string | RegExp, string[]>();
  readonly #linkAbove = memoized((folder: string) => foldersOf(folder).find((each) => this.links.has(each)));
  readonly #underAnyRoot = {
    state: memoized((name: string) => this.#under(this.stateRoots, name)),
    pillar: memoized((name: string) => this.#under(this.pillarRoots, name)),
  };
  #jinjaPaths: string[] | undefined;
  #pathSet: Set<string> | undefined;
  #imported: Set<string> | undefined;
  #rootLists: { state: string[]; pillar: string[] } | undefined;

  constructor(files: Files, settings: TreeSettings = {}) {
    ({ root: this.root, paths: this.paths, links: this.links } = files);
    this.unlisted = files.unlisted ?? [];
    this.#files = files;
    this.#roots = new Roots(this, settings.stateRoots ?? [], settings.pillarRoots ?? []);
    this.jinja = settings.jinja ?? jinjaSettingsOf(this);
  }

  /** The real path of a file, through any links, if the tree has it. */
  find(path: string): string | undefined {
    this.#pathSet ??= new Set(this.paths);
    if (this.#pathSet.has(path)) return path;
    const link = this.links.has(path) ? path : this.#linkAbove(path.slice(0, path.lastIndexOf("/") + 1));
    const real = link && posix.join(this.links.get(link) ?? "", path.slice(link.length));
    return real && this.#pathSet.has(real) ? real : undefined;
  }

  has(path: string): boolean {
    return this.find(path) !== undefined;
  }

  /** Throws a `SourceError` if the file is not UTF-8 or is too large. */
  read(path: string): string {
    const text = this.#texts.get(path) ?? this.#files.read(path);
    this.#texts.set(path, text);
    return text;
  }

  /** The paths, of those that `accept` takes, whose text matches. By default SLS files and templates. */
  search(mention: RegExp, accept?: (path: string) => boolean): string[] {
    const matchesIn = (files: Pick<Files, "read">, path: string): boolean =>
      mention.test(searchableText(files, path));
    if (accept) {
      // Other files are mostly searched once and never wanted again, and may be far larger than all the states.
      const inPassing = { read: this.#files.glance ?? ((path: string) => this.read(path)) };
      return this.paths.filter((path) => accept(path) && matchesIn(inPassing, path));
    }
    this.#jinjaPaths ??= this.paths.filter((path) => looksLikeJinja(path) || this.isImportedByStates(path));
    // The text of a combined clue leaves out the flags of its parts.
    const key = mention.constructor === RegExp ? String(mention) : mention;
    const found = this.#searches.get(key) ?? this.#jinjaPaths.filter((path) => matchesIn(this, path));
    this.#searches.set(key, found);
    return [...found];
  }

  /** Throws a `SourceError` if the file is broken. */
  document(path: string): SaltDocument {
    const document =
      this.#recent.take(path) ?? new SaltDocument(path, this.read(path), this.#templating(path));
    this.#recent.keep(document);
    return document;
  }

  /** What `read` makes of each call in the tree whose state's source matches. Broken files have none. */
  fromCalls<T>(mention: RegExp, read: (call: StateCall) => readonly T[]): T[] {
    const inFile = (document: SaltDocument): T[] => document.callsMentioning(mention).flatMap(read);
    return this.search(mention).flatMap(
      (path) => (this.holdsStates(path) && this.tryDocument(path, inFile)) || [],
    );
  }

  /** @internal Drops a parsed file while it is still cheap to collect. */
  release(path: string): void {
    this.#recent.take(path);
  }

  /** What `use` makes of a file, or nothing if the file is broken. */
  tryDocument<T>(path: string, use: (document: SaltDocument) => T): T | undefined {
    try {
      return use(this.document(path));
    } catch (error) {
      if (error instanceof SourceError) return undefined;
      throw error;
    }
  }

  #templating(path: string): Templating {
    const { sls = {}, templates = {} } = this.jinja;
    const source = this.read(path);
    if (path.endsWith(".sls")) return renderersOf(source).jinja && withHeader(sls, source);

    const own = withHeader(templates, source);
    const agree = !sls.trimBlocks === !own.trimBlocks && !sls.lstripBlocks === !own.lstripBlocks;
    return agree || this.isImportedByStates(path) ? sls : own;
  }

  isImportedByStates(path: string): boolean {
    this.#imported ??= templatesImportedByStates(this);
    return this.#imported.has(path);
  }

  roleOf(path: string): Role {
    const role = this.#roles.get(path) ?? this.#findRole(path);
    this.#roles.set(path, role);
    return role;
  }

  #findRole(path: string): Role {
    if (!path.endsWith(".sls"))
      return looksLikeJinja(path) || this.isImportedByStates(path) ? "template" : "other";
    if (posix.basename(path) === "top.sls") return "top";
    const source = searchableText(this, path);
    if (!renderersOf(source).yaml) return "other";
    if (this.pillarRootOf(path) !== undefined) return "pillar";
    if (path.includes("pillar") && !callsEverydayModule(source)) return "pillar";
    return this.#isData(path) ? "data" : "state";
  }

  #isData(path: string): boolean {
    if (callsKnownModule(searchableText(this, path))) return false;
    const holdsData = (document: SaltDocument): boolean =>
      document.outline.bodies.filter(isPrinted).some((body) => document.roots(body).some(cannotBeState)) &&
      !document.calls.some((call) => callsKnownModule(` ${call.function}:`));
    return this.tryDocument(path, holdsData) ?? false;
  }

  /** Whether the calls in a file are states: it is a state file, or a template that one includes or imports. */
  holdsStates(path: string): boolean {
    if (path.endsWith(".sls")) return this.roleOf(path) === "state";
    return this.isImportedByStates(path) && this.pillarRootOf(path) === undefined && !this.#isData(path);
  }

  /** Absent where it is in doubt, or the file is pillar. */
  stateRootOf(path: string): string | undefined {
    return this.#roots.stateRootOf(path);
  }

  pillarRootOf(path: string): string | undefined {
    return this.#roots.pillarRootOf(path);
  }

  get stateRoots(): readonly string[] {
    return this.#allRoots().state;
  }

  get pillarRoots(): readonly string[] {
    return this.#allRoots().pillar;
  }

  #allRoots(): { state: string[]; pillar: string[] } {
    const distinct = (rootOf: (path: string) => string | undefined): string[] =>
      [...new Set(this.paths.flatMap((path) => (path.endsWith(".sls") ? (rootOf(path) ?? []) : [])))].sort();
    this.#rootLists ??= {
      state: distinct((path) => this.stateRootOf(path)),
      pillar: distinct((path) => this.pillarRootOf(path)),
    };
    return this.#rootLists;
  }

  /** The name that top files and includes know an SLS file by, such as `web.ssl`. */
  slsNameOf(path: string): string | undefined {
    if (!path.endsWith(".sls")) return undefined;
    return this.locationOf(path)
      ?.replace(/(?:\/init)?\.sls$/, "")
      .replaceAll("/", ".");
  }

  /** @internal A file's path under its state or pillar root, if that root is known. */
  locationOf(path: string): string | undefined {
    const root = this.pillarRootOf(path) ?? this.stateRootOf(path);
    return root === undefined ? undefined : root === "." ? path : path.slice(root.length + 1);
  }

  /** The file that `name`, in a Jinja import or a `salt://` URL, means in the file `from`. */
  resolveFile(from: string, name: string): string | undefined {
    if (/^\.\.?\//.test(name)) return this.find(posix.join(posix.dirname(from), name));
    const pillarRoot = this.pillarRootOf(from);
    const own = pillarRoot ?? this.stateRootOf(from);
    return (
      (own === undefined ? undefined : this.find(posix.join(own, name))) ??
      this.#underAnyRoot[pillarRoot === undefined ? "state" : "pillar"](name)
    );
  }

  #under(roots: readonly string[], name: string): string | undefined {
    return roots.map((root) => this.find(posix.join(root, name))).find(Boolean);
  }

  /** The file that an absolute SLS name means in the file `from`. */
  resolveSls(from: string, name: string): string | undefined {
    const stem = name.replaceAll(".", "/");
    return this.resolveFile(from, `${stem}.sls`) ?? this.resolveFile(from, `${stem}/init.sls`);
  }
}

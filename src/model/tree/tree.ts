import { posix } from "node:path";
import { memoized, once } from "../../base/maps.ts";
import { type Queries, UNCACHED } from "../../base/queries.ts";
import type { Templating } from "../../document/template.ts";
import { firstIndex } from "../../jinja/source.ts";
import type { StateCall } from "../../salt/call.ts";
import { SaltDocument } from "../../salt/document.ts";
import { type Files, searchableText, unlessBroken } from "../../salt/files.ts";
import { foldersOf, looksLikeJinja } from "../../salt/paths.ts";
import { renderersOf } from "../../salt/renderers.ts";
import { type JinjaSettings, jinjaSettingsOf, withHeader } from "../../salt/settings.ts";
import { EarlierRenders } from "../render/earlier-renders.ts";
import { TreeIndex } from "../tree-index.ts";
import { FileServer } from "./file-server.ts";
import { isRelativeLoad, locationsOf, slsNameAt } from "./location.ts";
import { RecentDocuments } from "./recent-documents.ts";
import { type Role, Roles } from "./roles.ts";
import { Roots } from "./roots.ts";
import type { CheckSettings, TreeSettings } from "./settings.ts";
import { keyOf, Summaries } from "./summaries.ts";

/** A repository as Salt sees it. It is read-only, and reads and parses on demand. */
export class SaltTree implements Files {
  readonly root: string;
  readonly paths: readonly string[];
  readonly links: ReadonlyMap<string, string>;
  readonly unlisted: readonly string[];
  readonly jinja: JinjaSettings;
  /** @internal */
  readonly fileServer = new FileServer(this);
  /** @internal See `forChecking`. */
  isForChecking = false;
  /** @internal The same object in the snapshots that have the same paths and roots. */
  layout: object = {};
  readonly #files: Files;
  readonly #roots: Roots;
  readonly #texts = new Map<string, string>();
  readonly #roles = new Roles(this);
  readonly #recent = new RecentDocuments();
  readonly #searches = new Map<string | RegExp, () => readonly string[]>();
  readonly #linkAbove = memoized((folder: string) => foldersOf(folder).find((each) => this.links.has(each)));
  readonly #jinjaPaths = once(() => this.paths.filter((path) => this.mayBeTemplate(path)));
  #pathSet: Set<string> | undefined;
  #index: TreeIndex | undefined;
  readonly #settings: TreeSettings;
  readonly #summaries: Summaries;
  #earlier = new EarlierRenders();
  #checking: SaltTree | undefined;

  /** `earlier` is a snapshot of the same tree, whose work on unchanged files is not done again. */
  constructor(files: Files, settings?: TreeSettings, earlier?: SaltTree);
  /** @internal */
  constructor(files: Files, settings: TreeSettings, earlier: SaltTree, roots: Roots);
  constructor(files: Files, settings: TreeSettings = {}, earlier?: SaltTree, roots?: Roots) {
    this.#settings = settings;
    this.#summaries = earlier ? earlier.#summaries : new Summaries();
    ({ root: this.root, paths: this.paths, links: this.links } = files);
    this.unlisted = files.unlisted ?? [];
    this.#files = files;
    this.#roots = roots ?? new Roots(this, settings);
    this.jinja = settings.jinja ?? jinjaSettingsOf(this);
  }

  /** @internal */
  get checkSettings(): CheckSettings {
    return this.#settings.check ?? {};
  }

  /** @internal */
  get entryPoints(): readonly string[] {
    return this.#settings.entryPoints ?? [];
  }

  /** @internal Only what is worked out for checking is kept. */
  get queries(): Queries {
    return (this.isForChecking && this.#settings.queries) || UNCACHED;
  }

  /** What the tree means: its states, what refers to them, and who loads each file. */
  get index(): TreeIndex {
    this.#index ??= new TreeIndex(this, this.#summaries, (path) => this.#earlier.of(path));
    return this.#index;
  }

  /** @internal The snapshot that `files` make, with the same roots. Only the files in `changed` differ, or come or go. */
  updated(files: Files, changed: ReadonlySet<string>): SaltTree {
    const next = new SaltTree(files, this.#settings, this, this.#roots);
    next.isForChecking = this.isForChecking;
    const isSameLayout = [...changed].every((path) => this.has(path) === next.has(path));
    const isSamePillar =
      this.isForChecking ||
      [...changed].every((path) => !this.has(path) || this.pillarRootOf(path) === undefined);
    const isSameJinja = JSON.stringify(this.jinja) === JSON.stringify(next.jinja);
    if (!isSameLayout || !isSameJinja) return next;
    next.layout = this.layout;
    next.#checking = this.#checking?.updated(files, changed);
    if (isSamePillar) next.#earlier = this.#earlier.followedBy(this.index.loads.renderer.done, changed);
    return next;
  }

  /**
   * @internal The same tree, for a minion that may get any pillar, so that nothing rests on the tree's own.
   * It does not render the files and macros that nothing uses.
   */
  forChecking(): SaltTree {
    if (this.#checking) return this.#checking;
    this.#checking = new SaltTree(this.#files, { ...this.#settings, jinja: this.jinja }, this, this.#roots);
    this.#checking.layout = this.layout;
    this.#checking.isForChecking = true;
    return this.#checking;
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
    this.#settings.queries?.noteRead(path);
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
      const glance = this.#settings.queries ? undefined : this.#files.glance;
      const inPassing = glance ? { read: glance } : this;
      return this.paths.filter((path) => accept(path) && matchesIn(inPassing, path));
    }
    // The text of a combined prefilter leaves out the flags of its parts.
    const key = mention.constructor === RegExp ? String(mention) : mention;
    const found =
      this.#searches.get(key) ??
      once(() =>
        this.#jinjaPaths().filter(
          (path) => matchesIn(this, path) && (looksLikeJinja(path) || this.isImportedByStates(path)),
        ),
      );
    this.#searches.set(key, found);
    return [...found()];
  }

  /** Throws a `SourceError` if the file is broken. */
  document(path: string): SaltDocument {
    return this.parse(path, this.#templating(path));
  }

  /** @internal As `document`, under given settings. */
  parse(path: string, templating: Templating): SaltDocument {
    const source = this.read(path);
    const recent = this.#recent.take(path);
    const isSame = recent && keyOf(path, recent.templating) === keyOf(path, templating);
    const document = isSame ? recent : new SaltDocument(path, source, templating);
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
    return unlessBroken(() => use(this.document(path)));
  }

  /** @internal */
  renderersOf(path: string): ReturnType<typeof renderersOf> {
    return renderersOf(searchableText(this, path));
  }

  /** @internal The settings of a render that starts at a file. */
  templatingOfEntry(path: string, environment: keyof JinjaSettings): Templating {
    const source = this.read(path);
    return (
      (!path.endsWith(".sls") || renderersOf(source).jinja) &&
      withHeader(this.jinja[environment] ?? {}, source)
    );
  }

  /** Salt renders top files and templates with `jinja_env`, and a loaded file with the settings of its loader. */
  #templating(path: string): Templating {
    const { sls = {}, templates = {} } = this.jinja;
    const isSls = path.endsWith(".sls") && posix.basename(path) !== "top.sls";
    const own = this.templatingOfEntry(path, isSls ? "sls" : "templates");
    const isSame = keyOf("", sls) === keyOf("", templates) && (isSls || keyOf("", own) === keyOf("", sls));
    if (isSame || !own) return own;
    const [loader] = this.index.loads.slsLoadersOf(path);
    return loader
      ? this.templatingOfEntry(loader.path, loader.entry.kind === "top" ? "templates" : "sls")
      : own;
  }

  /** @internal Whether a file is named as Jinja's, or some tag could load it. It renders nothing to tell. */
  mayBeTemplate(path: string): boolean {
    return looksLikeJinja(path) || this.index.prefilters.isNamedInJinja(path);
  }

  /** Whether a state file includes or imports a file other than an SLS, directly or through others. */
  isImportedByStates(path: string): boolean {
    return this.#roles.isImportedByStates(path);
  }

  roleOf(path: string): Role {
    return this.#roles.roleOf(path);
  }

  /** Whether the calls in a file are states: it is a state file, or a template that one includes or imports. */
  holdsStates(path: string): boolean {
    return this.#roles.holdsStates(path);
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

  readonly #allRoots = once(() => ({
    state: this.#roots.all(this.paths, "state"),
    pillar: this.#roots.all(this.paths, "pillar"),
  }));

  /** The name that top files and includes know an SLS file by, such as `web.ssl`. */
  slsNameOf(path: string): string | undefined {
    const location = path.endsWith(".sls") ? this.locationOf(path) : undefined;
    return location === undefined ? undefined : slsNameAt(location);
  }

  /** @internal A file's path under its state or pillar root, if that root is known. */
  locationOf(path: string): string | undefined {
    const root = this.pillarRootOf(path) ?? this.stateRootOf(path);
    return root === undefined ? undefined : root === "." ? path : path.slice(root.length + 1);
  }

  /** The file that `name`, in a Jinja import or a `salt://` URL, means in the file `from`. */
  resolveFile(from: string, name: string): string | undefined {
    return this.resolveFiles(from, name)[0];
  }

  /** @internal As `resolveFile`, with the files that other environments serve in its place. */
  resolveFiles(from: string, name: string): string[] {
    if (isRelativeLoad(name)) return [this.find(posix.join(posix.dirname(from), name)) ?? []].flat();
    return this.fileServer.allServed(from, [name], this.pillarRootOf(from) !== undefined);
  }

  /** @internal */
  pathsUnder(folder: string): string[] {
    const { paths } = this;
    const indexOf = (bound: string): number => firstIndex(paths, (each) => each >= bound);
    return folder === "." ? [...paths] : paths.slice(indexOf(`${folder}/`), indexOf(`${folder}0`));
  }

  /** @internal An environment that serves the state file `from`, and not an SLS. */
  environmentLackingSls(from: string, name: string): string | undefined {
    return this.fileServer.environmentLacking(from, locationsOf(name), false);
  }

  /** The file that an absolute SLS name means in the file `from`. */
  resolveSls(from: string, name: string): string | undefined {
    return this.fileServer.served(from, locationsOf(name), this.pillarRootOf(from) !== undefined);
  }
}

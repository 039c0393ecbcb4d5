// The files that one file's text spells, where the model follows nothing: scripts, Python, documents and data.
import { posix } from "node:path";
import { groupBy, memoized, once } from "../../base/maps.ts";
import { searchableText } from "../../salt/files.ts";
import { couldMatch } from "../../salt/globs.ts";
import { foldersOf, isDocumentation, isUnder } from "../../salt/paths.ts";
import { BEFORE_SLS } from "../occurrences/sls-occurrences.ts";
import { isReadableSls } from "../render/entries.ts";
import { nearest } from "../tree/catalogue.ts";
import type { SaltTree } from "../tree/tree.ts";
import { saysSomething } from "../values/text.ts";
import { isWhollyUnknown, type ReferenceEdge } from "./edges.ts";
import { saltFiles } from "./entry-points.ts";

/** A shell's variable is a word of its own, so that `$dir/a` ends in `/a`. */
const WORD = /\$\w+|[\p{L}\p{N}_@+.*/-]+/gu;
/** As in `state.apply $name`, where any word of the file may be the name. */
const APPLIES_VARIABLE = /\bstate\.(?:apply|sls|orch\w*)(?:[ \t]+["']?[$%{]|["'],\s*\[?\s*[a-z_])/;
/** What follows the part of a name that a script or Python goes on to complete. */
const GOES_ON = /^(?:[$%{<]|["']\s*[+~$])/;
const AFTER_VARIABLE = /[})$%]\w*["']?$/;
const HISTORY_OR_LICENCE = /(?:^|\/)(?:CHANGELOG|NEWS|LICEN[CS]E)|\.changes$/i;
const MOST_BEFORE = 200;

interface Word {
  readonly path: string;
  readonly text: string;
  readonly before: string;
  readonly after: string;
}

export class TextLeads {
  readonly #tree: SaltTree;

  constructor(tree: SaltTree) {
    this.#tree = tree;
  }

  from(path: string): ReferenceEdge[] {
    const source = HISTORY_OR_LICENCE.test(path) ? "" : searchableText(this.#tree, path);
    const isProse = isDocumentation(path);
    const takesAnyWord = once(() => !isProse && (APPLIES_VARIABLE.test(source) || this.#isUnread(path)));
    const leads: ReferenceEdge[] = [];
    for (const { 0: text, index: start } of source.matchAll(WORD)) {
      if (!saysSomething({ text })) continue;
      if (!/[./]/.test(text) && !this.#slsByName().has(text) && !this.#byLastPart().has(text)) continue;
      const lead = source.slice(Math.max(0, start - MOST_BEFORE), start);
      const before = lead.slice(lead.lastIndexOf("\n") + 1);
      const word = { path, text, before, after: source.slice(start + text.length, start + text.length + 8) };
      const isApplied = BEFORE_SLS.test(lead);
      // A comment that tells how to apply a file counts. One that was a reference does not.
      if (!isProse && !isApplied && /^\s*\{?#/.test(before)) continue;
      for (const files of [...this.#slsIn(word, isApplied, takesAnyWord), ...this.#filesIn(word, isProse)])
        if (files.length > 0) leads.push({ at: { path, start }, files, doubt: "has its name" });
    }
    return leads;
  }

  #isUnread(path: string): boolean {
    const tree = this.#tree;
    return (
      path.endsWith(".sls") && !(isReadableSls(tree, path) && tree.index.loads.renderer.of(path).isWhole)
    );
  }

  #slsIn({ path, text, before, after }: Word, isApplied: boolean, takesAnyWord: () => boolean): string[][] {
    const dotted = text.replaceAll("/", ".");
    const name = dotted.replace(/(?:\.init)?\.*$/, "");
    if (name === "") return [];
    const isValue = /(?:["'[,]|[-:] )\s*$/.test(before) && /^(?:["'\],]|\s*$|\r?\n)/.test(after);
    const isOpen = dotted.endsWith(".") && GOES_ON.test(after);
    if (text.startsWith(".") && !text.includes("/")) {
      const isCompleted = AFTER_VARIABLE.test(before) || (isValue && takesAnyWord());
      const tail = name.replace(/^\.+/, "");
      return isCompleted ? [tail, `*.${tail}`].map(this.#slsLike) : [];
    }
    if (isOpen || name.includes("*")) {
      // The model follows what Jinja completes.
      const isMeant =
        isApplied || (isOpen && !text.includes("/") && (!path.endsWith(".sls") || takesAnyWord()));
      return isMeant ? [this.#slsLike(isOpen ? `${dotted}*` : name)] : [];
    }
    const files = this.#slsByName().get(name);
    if (!files) return [];
    // A name without dots is most often a package, a service or a key.
    const isMeant = isApplied || name.includes(".") || takesAnyWord() || (isValue && this.#appliesUnknown());
    return isMeant ? [files] : [];
  }

  #filesIn({ path, text, before }: Word, isProse: boolean): string[][] {
    const tree = this.#tree;
    const isUrl = before.endsWith("salt:");
    // The model follows the URLs of an SLS that it can read.
    if (isUrl && path.endsWith(".sls") && !this.#isUnread(path)) return [];
    const spelt = text.replace(/^(?:\.{0,2}\/)+|\.+$/g, "");
    const name = spelt.replace(/\/[^/]*\*.*$|\/+$/, "");
    const fitting = this.#byLastPart().get(posix.basename(name)) ?? [];
    const found = this.#spelt(name, fitting);
    const near = found.length > 1 ? nearest(path, found) : found;
    return near.map((each) => {
      if (tree.has(each)) return isUrl || /\/|\.\w/.test(text) || /(?:["']|- )$/.test(before) ? [each] : [];
      // Copying a whole root deploys the tree, and uses no one file.
      if (tree.stateRoots.some((root) => root === each || isUnder(each, root))) return [];
      // As in `files_switch(['conf.d'])`.
      const isListed = /\[\s*["']$/.test(before) && name.includes(".");
      // As in a script's `$formula/meta`.
      const isBelowVariable = text.startsWith("/") && AFTER_VARIABLE.test(before) && !path.endsWith(".sls");
      return isUrl || (!isProse && (name.includes("/") || isListed || isBelowVariable))
        ? this.#filesUnder(each)
        : [];
    });
  }

  /** Those whose path ends in a name, or whose location a name ends in. */
  #spelt(name: string, paths: readonly string[]): string[] {
    return paths.filter((path) => {
      const location = this.#tree.locationOf(path) ?? path;
      const isDeployed = `/${name}`.endsWith(location.includes("/") ? `/${location}` : `/salt/${location}`);
      return isDeployed || `/${path}`.endsWith(`/${name}`);
    });
  }

  readonly #filesUnder = memoized((folder: string) =>
    this.#tree.pathsUnder(folder).filter((path) => !path.endsWith(".sls")),
  );

  /** Every file and folder, by the last part of its path. */
  readonly #byLastPart = once(() => {
    const { paths } = this.#tree;
    return groupBy(new Set([...paths, ...paths.flatMap(foldersOf)]), (path) => posix.basename(path));
  });

  readonly #slsByName = once(() =>
    groupBy(
      [...saltFiles(this.#tree)].filter((path) => path.endsWith(".sls")),
      (path) => this.#tree.slsNameOf(path) ?? "",
    ),
  );

  readonly #slsLike = memoized((glob: string) =>
    [...this.#slsByName()].flatMap(([name, files]) => (couldMatch([glob], name) ? files : [])),
  );

  /** Whether some state applies whatever SLS it is given, so that a value in the data may be one. */
  readonly #appliesUnknown = once(() =>
    this.#tree.index.renders.some(({ uses }) =>
      uses.some((use) => use.kind === "sls" && use.via === "invocation" && isWhollyUnknown(use)),
    ),
  );
}

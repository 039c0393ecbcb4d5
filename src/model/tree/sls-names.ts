import { posix } from "node:path";
import { memoized, NONE } from "../../base/maps.ts";
import { firstIndex } from "../../jinja/source.ts";
import { couldMatch, GAP, isGlob } from "../../salt/globs.ts";
import type { Answer } from "../answer.ts";
import type { Use } from "../references/uses.ts";
import type { Render } from "../render/render.ts";
import type { Tables } from "../tables.ts";
import { type PartialString, patternOf, sourceFileOf, type TextPiece } from "../values/text.ts";
import { absoluteInclude, locationsOf, slsNameAt } from "./location.ts";
import type { SaltTree } from "./tree.ts";

/** Finds the files that SLS names mean. */
export class SlsNames {
  readonly #tree: SaltTree;
  /** The names that an SLS is asked for by. They decide what its relative includes mean: `a/b` has one part, and `a.b` two. */
  readonly spellingsOf: (path: string) => readonly string[];

  constructor(tree: SaltTree, tables: Tables) {
    this.#tree = tree;
    const asked = tables<string>("asked as", ({ uses }, add) => {
      for (const use of uses) {
        const name = spellingOf(use);
        if (name !== undefined) for (const path of this.#exactly(use, name)) add(path, name);
      }
    });
    this.spellingsOf = tree.queries.define("spellings", (path) => {
      const own = slsNameAt(tree.locationOf(path) ?? path);
      const names = asked.get(path);
      return names.some((name) => name !== own) ? [...new Set(names)] : [own];
    });
  }

  /** The absolute names that a use means, with `GAP` for what is not known. A relative include may have several. */
  namesOf({ name: { text }, via, render, inPillar }: Use): string[] {
    const { path, location, macro } = render.entry;
    if (via !== "include" || !text.startsWith(".")) return [text];
    if (location === undefined || macro !== undefined) return [GAP + text.replace(/^\.+/, ".")];
    const names = this.spellingsOf(path).map((asked) => absoluteInclude(text, asked, location, inPillar));
    // In pillar, `.x` also brings in the `x` at the root.
    return inPillar ? [text.replace(/^\.+/, ""), ...names] : names;
  }

  /** What a text of a render is where `sls` is not the dotted name: `{{ sls }}-key` in a file applied as `a/b` is `a/b-key`. */
  respell({ pieces }: PartialString, { entry: { path, location } }: Render): string[] {
    const own = location === undefined ? undefined : slsNameAt(location);
    const isSls = (piece: TextPiece): boolean => piece.text === own && sourceFileOf(piece) === undefined;
    return (pieces.some(isSls) ? this.spellingsOf(path) : [])
      .filter((asked) => asked !== own)
      .map((asked) => pieces.map((piece) => (isSls(piece) ? asked : piece.text)).join(""));
  }

  /** In the order in which Salt takes them. */
  filesOf(use: Use): Answer<string> {
    const names = this.namesOf(use);
    const open = names.filter((name) => name.includes(GAP));
    const matching = (name: string): string[] => [...this.matching(this.#patternOf(use, name))];
    const certain = names.flatMap((name) =>
      open.includes(name) ? [] : isGlob(name) ? matching(name) : this.#exactly(use, name),
    );
    if (open.length === 0) return { certain: [...new Set(certain)], possible: NONE, complete: true };
    return {
      certain: [...new Set(certain)],
      get possible() {
        return open.flatMap(matching);
      },
      complete: false,
    };
  }

  /** The possible files of a use: a set for each of its names that is known only in part. */
  possibleFilesOf(use: Use): ReadonlySet<string>[] {
    return this.patternsOf(use).map(this.matching);
  }

  /** For `matching`, each name of a use that is known only in part. */
  patternsOf(use: Use): string[] {
    return this.namesOf(use).flatMap((name) => (name.includes(GAP) ? this.#patternOf(use, name) : []));
  }

  #exactly(use: Use, name: string): string[] {
    if (name.startsWith(".")) return [];
    const [file, init] = locationsOf(name);
    const { inPillar, environment, render } = use;
    const paths = this.#tree.fileServer.allServed(render.path, [file, init], inPillar, environment);
    if (paths.length > 0 || render.entry.location !== undefined) return paths;
    // Where the root is in doubt, any folder above may be it.
    const folders = render.path.split("/").map((_, index, parts) => parts.slice(0, -index - 1).join("/"));
    return folders
      .flatMap((folder) => [file, init].flatMap((each) => this.#tree.find(posix.join(folder, each)) ?? []))
      .slice(0, 1);
  }

  #patternOf({ inPillar, render }: Use, name: string): string {
    const own = inPillar ? this.#tree.pillarRootOf(render.path) : this.#tree.stateRootOf(render.path);
    return JSON.stringify({ name, inPillar, own });
  }

  readonly matching = memoized((pattern: string): ReadonlySet<string> => {
    const { name, inPillar, own } = JSON.parse(pattern) as { name: string; inPillar: boolean; own?: string };
    return new Set(this.#expand(name, inPillar, own));
  });

  /** A glob expands in the order of the names. Those under the root `own` hide the rest. */
  #expand(name: string, inPillar: boolean, own: string | undefined): string[] {
    const glob = patternOf({ text: name.replaceAll("/", ".") });
    const head = glob[0]?.split(/[*?[]/)[0] ?? "";
    const all = this.#sorted(inPillar);
    const range = all.slice(
      firstIndex(all, (each) => each.name >= head),
      firstIndex(all, (each) => each.name >= `${head}\uffff`),
    );
    const found = range.filter((each) => couldMatch(glob, each.name));
    const near = found.filter(({ root }) => root === own);
    return (near.length > 0 ? near : found).map(({ path }) => path);
  }

  readonly #sorted = memoized((inPillar: boolean) =>
    this.#tree.paths
      .flatMap((path) => {
        const root = !path.endsWith(".sls")
          ? undefined
          : inPillar
            ? this.#tree.pillarRootOf(path)
            : this.#tree.stateRootOf(path);
        return root === undefined ? [] : { path, root, name: this.#tree.slsNameOf(path) ?? "" };
      })
      .sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name))),
  );
}

/** The name by which an `include` or a top file asks for one SLS. */
function spellingOf({ kind, via, name, render, inPillar }: Use): string | undefined {
  if (kind !== "sls" || (via !== "include" && via !== "top")) return undefined;
  const { location } = render.entry;
  // A relative name counts only where it is spelt oddly itself, as the rest depend on how its own file is asked for.
  const text =
    location !== undefined && /^\..*(?:\/|\binit$)/.test(name.text)
      ? absoluteInclude(name.text, slsNameAt(location), location, inPillar)
      : name.text;
  return text.includes(GAP) || isGlob(text) ? undefined : text;
}

import { posix } from "node:path";
import {
  absoluteInclude,
  GAP,
  isRelativeLoad,
  isWithin,
  type Load,
  locationOfUrl,
  type Pattern,
  patternOf,
  type Refactoring,
  type ReferenceRewrite,
  type Relocation,
  readsOwnFolder,
  relocatedRewrite,
  type SaltTree,
  slsNameAt,
  type UrlChange,
  type Use,
} from "salt-codemod/internal";
import { followSwitch } from "./files-switch.ts";
import type { Move } from "./move.ts";
import {
  arrivalAt,
  followFile,
  followListing,
  followPrefix,
  followSearch,
  followSls,
  followUrl,
  type Outcome,
  relativeFile,
  relativeSls,
} from "./targets.ts";

/** Works out what each reference must say after a move, of its own file or of others. */
export class MovedReferences {
  readonly rewrites: ReferenceRewrite[] = [];
  /** The references that are to give another name than they do. */
  readonly changes: UrlChange[] = [];
  readonly #move: Move;
  readonly #tree: SaltTree;
  readonly #refactoring: Refactoring;

  constructor(move: Move, tree: SaltTree, refactoring: Refactoring) {
    this.#move = move;
    this.#tree = tree;
    this.#refactoring = refactoring;
  }

  add(relocation: Relocation): void {
    const refactoring = this.#refactoring;
    for (const [use, moved] of relocation.uses) {
      if (use.kind === "state") continue;
      // Wrong indentation runs the items of a list together. The search for the old name must see those.
      if (!use.name.text.includes(" - ")) this.#cover(use);
      if (moved) {
        const newValue = this.#newValueOf(use, moved);
        this.rewrites.push(relocatedRewrite(use, moved, newValue));
        if (newValue !== use.name.text) this.changes.push({ use, newValue });
      } else
        refactoring.doubt(
          use,
          "location-changes",
          `\`${use.at.source}\` has other values after the move. Check it by hand`,
        );
    }
  }

  /** A URL in a command ends at a space. The search for the old name must see the rest, and a name with a space in it. */
  #cover(use: Use): void {
    const { kind, at, name, whole, offset } = use;
    const { from } = this.#move;
    const hasMore = kind === "file" && /\s/.test(whole.text) && !/\s/.test(name.text);
    if (hasMore && name.text.length < from.length && whole.text.startsWith(from, offset)) return;
    if (!hasMore || at.style === "jinja" || !at.source.includes("salt://")) {
      this.#refactoring.coverUse(use);
      return;
    }
    const written = this.#tree.read(at.path).slice(at.start, at.end);
    for (const { index, 0: url } of written.matchAll(/salt:\/\/(?:\{\{.*?\}\}|\S)*/g))
      this.#refactoring.cover({ path: at.path, start: at.start + index, end: at.start + index + url.length });
    for (const { literal } of name.pieces)
      if (literal && !isWithin(literal, at)) this.#refactoring.cover(literal);
  }

  #newValueOf(use: Use, moved: Use): string {
    const { text } = use.name;
    if (use.inPillar !== this.#move.isPillar) return text;
    const { value, doubt, couldGive } = this.#follow(use, moved);
    const newValue = value.join(GAP);
    const isSame = newValue === patternOf(use.name).join(GAP);
    if (isSame && !doubt && !couldGive) return text;
    const isOurs = this.#meansOurRoot(use);
    if (isOurs === undefined) {
      const message = `\`${use.at.source}\` was left, since ${this.#move.otherRoots.join(" and ")} may serve it. Check which root does`;
      this.#refactoring.doubt(use, "ambiguous-reference", message);
    }
    if (isOurs && doubt)
      this.#refactoring.doubt(use, doubt[0], `\`${use.at.source}\` needs checking: ${doubt[1]}`);
    if (isOurs && couldGive && !use.isDead) this.#refactoring.weigh(use, couldGive);
    return isOurs && !isSame ? withGapsOf(text, newValue) : text;
  }

  #follow(use: Use, moved: Use): Outcome {
    const move = this.#move;
    const { kind, via, name } = use;
    const value = patternOf(name);
    if (kind === "sls")
      return via === "include" && name.text.startsWith(".")
        ? this.#followInclude(use)
        : followSls(move, value);
    if (use.folders) return followSwitch(move, this.#tree, use, moved);
    if (use.named === "upward" || (use.named === "defaults" && !move.isFolder))
      return followSearch(move, use);
    if (via === "load") {
      const outcome = isRelativeLoad(name.text)
        ? this.#followRelativeLoad(use, moved)
        : followFile(move, value);
      const arrival = arrivalAt(move, use, outcome.value);
      return arrival === undefined
        ? outcome
        : {
            ...outcome,
            doubt: [
              "matches-change",
              `it would come to load \`${arrival}\`, which it passes over as missing today`,
            ],
          };
    }
    if (via === "reactor") return { value: [this.#deployed(name.text)] };
    if (use.named === "sls prefix" && !move.hasSls) return { value };
    if (via === "prefix")
      return name.text ? followPrefix(move, value) : followListing(move, this.#tree.read(use.path));
    const location = patternOf({ text: locationOfUrl(name.text) });
    const outcome = followUrl(move, this.#tree, location, use);
    if (outcome.value.join() === location.join()) return { ...outcome, value };
    const [lead = "", trail = ""] = [/^(?:\.\/)*/, /\/*$/].map((edge) => edge.exec(name.text)?.[0]);
    return { ...outcome, value: (lead + outcome.value.join(GAP) + trail).split(GAP) };
  }

  /** An absolute path on the master, which is taken to end in the root's own name and a location. */
  #deployed(path: string): string {
    const move = this.#move;
    const ends = move.roots.map((root) => (root === "." ? "/" : `/${posix.basename(root)}/`));
    const starts = [...path.matchAll(/\//g)].map(({ index }) => index + 1);
    const start = starts.find(
      (at) => move.files.has(path.slice(at)) && ends.some((end) => path.slice(0, at).endsWith(end)),
    );
    return start === undefined ? path : path.slice(0, start) + move.located(path.slice(start));
  }

  #followInclude(use: Use): Outcome {
    const move = this.#move;
    const { slsNames } = this.#tree.index;
    const { name, render, inPillar } = use;
    const value = patternOf(name);
    const { path, location, macro } = render.entry;
    if (location === undefined || macro !== undefined) return { value };
    const to = move.locate(path, location);
    const follow = (text: string): Outcome => followSls(move, patternOf({ text }));
    const isServed = (text: string): boolean => this.#tree.resolveSls(path, text) !== undefined;
    const spellings = slsNames
      .spellingsOf(path)
      .filter((asked) => absoluteInclude(name.text, asked, location, inPillar) !== name.text);
    if (spellings.length === 0) return { value };
    const ways = spellings.map((asked) => {
      const relative = absoluteInclude(name.text, asked, location, inPillar);
      const atRoot = name.text.replace(/^\.+/, "");
      const outcome = follow(inPillar && !isServed(relative) && isServed(atRoot) ? atRoot : relative);
      const now = to === location ? asked : move.named(asked);
      const stays =
        absoluteInclude(name.text, now, to, inPillar).replaceAll("/", ".") ===
        outcome.value.join(GAP).replaceAll("/", ".");
      return {
        outcome,
        stays: stays || (to === location && outcome.value.join(GAP) === atRoot && inPillar),
        isPlain: now === slsNameAt(to),
      };
    });
    const { outcome } = ways.find(({ stays }) => !stays) ?? (ways[0] as (typeof ways)[number]);
    if (ways.every(({ stays }) => stays)) return { ...outcome, value };
    const relative = relativeSls(outcome.value, to, inPillar ? 1 : Number.POSITIVE_INFINITY);
    // In pillar, `.x` would also bring in an `x` at the root.
    const isShadowed = inPillar && isServed(relative.join(GAP).replace(/^\.+/, ""));
    return ways.every(({ isPlain }) => isPlain) && !isShadowed ? { ...outcome, value: relative } : outcome;
  }

  #followRelativeLoad({ name, load, render }: Use, moved: Use): Outcome {
    const move = this.#move;
    const value = patternOf(name);
    const [head = "", ...rest] = value;
    // The load before it may have been in a branch that is not taken.
    const index = Math.max(0, load?.bases.findIndex((base) => move.has(posix.join(base, head))) ?? 0);
    const [before, after] = [load?.bases[index], moved.load?.bases[index] ?? moved.load?.bases[0]];
    if (before === undefined || after === undefined) return { value };
    const location = posix.join(before, head);
    const outcome = followFile(move, [location, ...rest]);
    if (posix.join(after, head) === outcome.value[0]) return { ...outcome, value };
    const { trace, path } = render;
    const isFirst = trace.loads
      .slice(0, trace.loads.indexOf(load as Load))
      .every(({ at }) => isRelativeLoad(at.known ?? ""));
    if (isFirst && !path.endsWith(".sls") && this.#tree.index.loads.isTemplate(path))
      return {
        value,
        doubt: ["templated-reference", "in a template it starts from the `tpldir` that the state gives"],
      };
    return move.pathsOf(location).some((each) => readsOwnFolder(this.#tree, each))
      ? outcome
      : { ...outcome, value: relativeFile(outcome.value, after) };
  }

  /** Where several roots serve the name. `undefined` if it cannot be told. */
  #meansOurRoot({ environment, render }: Use): boolean | undefined {
    const { roots: ours, otherRoots, isPillar } = this.#move;
    if (otherRoots.length === 0) return true;
    const roots = [...ours, ...otherRoots];
    const named = roots.filter((each) => each.split("/").includes(environment ?? ""));
    if (named.length === 1) return ours.includes(named[0] as string);
    const own = isPillar ? this.#tree.pillarRootOf(render.path) : this.#tree.stateRootOf(render.path);
    return (environment ?? "base") === "base" && roots.includes(own ?? "")
      ? ours.includes(own ?? "")
      : undefined;
  }
}

/** `newValue`, with as many gaps in each place as `text` has. A pattern counts several in a row as one. */
function withGapsOf(text: string, newValue: string): string {
  const runs: Pattern = text.match(/\0+/g) ?? [];
  let index = 0;
  return newValue.replaceAll(GAP, () => runs[index++] ?? GAP);
}

import { posix } from "node:path";
import type { Pattern, Reference, SaltTree, Wish, YamlNode } from "salt-codemod/internal";
import { clue, type Draft, References } from "salt-codemod/internal";
import { Imports } from "./imports.ts";
import type { Move } from "./move.ts";
import { followEach, followFile, followSls, followUrls, type Outcome, relativeSls } from "./targets.ts";

type Follow = (value: Pattern) => Outcome;

/** Brings the references of one file in line with a move, of that file or of others. */
export class FileUpdate {
  readonly #references: References;
  readonly #move: Move;
  readonly #tree: SaltTree;
  readonly #draft: Draft;
  readonly #path: string;
  /** The file's location before and after. */
  readonly #from: string | undefined;
  readonly #to: string | undefined;
  readonly #wishes: Wish[] = [];

  constructor(references: References, move: Move, tree: SaltTree, draft: Draft) {
    const { location, document } = references;
    this.#references = references;
    this.#move = move;
    this.#tree = tree;
    this.#draft = draft;
    this.#path = document.path;
    this.#from = location;
    this.#to =
      location !== undefined && move.pathOf(location) === document.path ? move.located(location) : location;
  }

  run(): void {
    const references = this.#references;
    if (references.isPillar === this.#move.isPillar) this.#followOwnTree();
    else this.#draft.settle([...references.includes, ...references.imports, ...this.#topEntries()]);
    this.#followStates();
    if (this.#wishes.length === 0 && this.#from === this.#to) return;

    const { failed, drifting } = this.#draft.rewrite(references, this.#wishes, this.#to);
    for (const { target } of failed) {
      const message = `\`${target.text}\` must change, but is built in a way that cannot be rewritten. Change it by hand`;
      this.#draft.doubt(target, "templated-reference", message);
    }
    for (const [name, use] of new Map(drifting.toReversed().map((each) => [each.name, each]))) {
      const message = `\`${name}\` gives something else after the move, and so does any ID, path or pillar key built from it. Check its uses in this file`;
      this.#draft.doubt({ path: this.#path, start: use.start }, "location-changes", message);
    }
  }

  #topEntries(): References["topEntries"] {
    const { document, isPillar } = this.#references;
    // For `state.top`, or a top file's `include`, it may have any name.
    const hasTopShape = (): boolean =>
      !isPillar &&
      this.#references.nodes(clue.topKey("base"))[0]?.name === "base" &&
      document.calls.every(({ form }) => form === "module");
    return this.#tree.roleOf(this.#path) === "top" || hasTopShape() ? this.#references.topEntries : [];
  }

  /** Includes, top files and imports look in the tree that their own file is in. */
  #followOwnTree(): void {
    const move = this.#move;
    // In a master's or a minion's settings, `include` names other settings.
    const isSls = this.#path.endsWith(".sls") || this.#tree.isImportedByStates(this.#path);
    for (const include of isSls ? this.#references.includes : []) {
      const environment = "node" in include.site && !move.isPillar ? include.site.node.name : undefined;
      this.#follow(
        include,
        (value) => this.#followInclude(value),
        environment === "include" ? undefined : environment,
      );
    }
    for (const entry of this.#topEntries()) {
      const own =
        "node" in entry.site && entry.site.node !== entry.matcher ? entry.site.node.name : undefined;
      this.#follow(entry, (value) => followSls(move, value), own ?? entry.environment.name);
    }
    const imports = new Imports(move, this.#tree, this.#from, this.#to);
    for (const each of this.#references.imports) {
      this.#follow(each, imports.next(each.target.value));
      if (each.withContext && each.target.value !== undefined) this.#checkContext(each, each.target.value);
    }
  }

  /** These name files of the state tree, wherever they are written. */
  #followStates(): void {
    const [references, move] = [this.#references, this.#move];
    const holdsStates = this.#tree.holdsStates(this.#path);
    const follow = (reference: Reference, how: Follow, environment?: string): void =>
      move.isPillar ? this.#draft.settle([reference]) : this.#follow(reference, how, environment);
    const sls: Follow = (value) => followSls(move, value);
    for (const each of holdsStates ? references.requisites : []) if (each.module === "sls") follow(each, sls);
    for (const each of holdsStates ? references.excludes : []) if (each.kind === "sls") follow(each, sls);
    for (const url of references.urls) {
      const copiesFolders = "node" in url.site && isUnder(url.site.node, /^file\.recurse$/);
      const environment = /[?&](?:salt)?env=([\w-]+)/.exec(url.target.text)?.[1];
      follow(url, (value) => followUrls(move, value, copiesFolders), environment);
    }
    const file: Follow = (value) => followFile(move, value);
    for (const each of references.invocations) {
      if (each.kind === "sls") follow(each, (value) => followEach(value, /[^,\s]+/g, sls));
      else if (each.kind === "file") follow(each, (value) => followEach(value, /^(?!salt:).+/g, file));
      else if (each.kind === "folder") follow(each, (value) => followEach(value, /^[^:]+/g, file));
    }
    for (const node of move.isPillar ? [] : references.nodes(clue.text("reactor", "master_tops"))) {
      if (node.name === "master_tops" && node.entries.some(({ name }) => name))
        this.#draft.doubt(
          node,
          "outside-tree",
          "`master_tops` assigns states from outside the tree. Check what it gives",
        );
      for (const each of isUnder(node, /^reactors?$/) ? references.valuesOf(node) : [])
        if (each.target.value?.startsWith("/"))
          follow(each, ([path = ""]) => ({ value: [this.#deployed(path)] }));
    }
  }

  /** An absolute path on the master, which is taken to end in the root's own name and a location. */
  #deployed(path: string): string {
    const move = this.#move;
    const root = move.root === "." ? "" : `/${posix.basename(move.root)}`;
    const location = [...move.files.keys()].find((each) => path.endsWith(`${root}/${each}`));
    return location ? path.slice(0, -location.length) + move.located(location) : path;
  }

  #followInclude(value: Pattern): Outcome {
    const [move, from, to] = [this.#move, this.#from, this.#to];
    if (!value[0]?.startsWith(".")) return followSls(move, value);
    if (from === undefined || to === undefined) return { value };
    const absolute = this.#references.absoluteSls(value);
    const outcome = followSls(move, absolute);
    if (from === to && outcome.value.join() === absolute.join()) return { ...outcome, value };
    return { ...outcome, value: relativeSls(outcome.value, to, move.isPillar ? 1 : Infinity) };
  }

  /** A template that is given this file's context takes `sls` and `tpldir` from it. */
  #checkContext({ target }: Reference, name: string): void {
    const [from, to] = [this.#from, this.#to];
    const imported = this.#tree.resolveFile(this.#path, name);
    if (from === undefined || to === undefined || from === to || !imported) return;
    const [use] =
      References.read(this.#tree, imported, (other) =>
        this.#move.files.has(other.location ?? "") ? [] : other.drift(from, to),
      ) ?? [];
    if (!use) return;
    const message = `${imported} builds \`${use.name}\` from this file's location, and gets something else after the move. Check what it does with that`;
    this.#draft.doubt(target, "location-changes", message);
  }

  #follow(reference: Reference, follow: Follow, environment?: string): void {
    const { target } = reference;
    // Wrong indentation runs the items of a list together. The search for the old name must see those.
    if (!target.text.includes(" - ")) this.#draft.settle([reference]);
    const outcomes = target.patterns.map(follow);
    const changes = outcomes.some(
      ({ value }, index) => value.join("\0") !== target.patterns[index]?.join("\0"),
    );
    const doubt = outcomes.find((outcome) => outcome.doubt)?.doubt;
    const isOurs = (changes || doubt) && this.#meansOurRoot(environment);
    if (isOurs === undefined && (changes || doubt)) {
      const message = `\`${target.text}\` was left, since ${this.#move.otherRoots.join(" and ")} may serve it. Check which root does`;
      this.#draft.doubt(target, "ambiguous-reference", message);
    }
    if (isOurs && doubt)
      this.#draft.doubt(target, doubt[0], `\`${target.text}\` needs checking: ${doubt[1]}`);
    // Even what stays the same must be watched in a file that moves, where `tpldir` changes under it.
    if ((isOurs && changes) || this.#from !== this.#to)
      this.#wishes.push({ reference, become: (value) => (isOurs ? follow(value).value : value) });
  }

  /** Where several roots serve the name. `undefined` if it cannot be told. */
  #meansOurRoot(environment: string | undefined): boolean | undefined {
    const { root, otherRoots, isPillar } = this.#move;
    if (otherRoots.length === 0) return true;
    const roots = [root, ...otherRoots];
    const named = roots.filter((each) => each.split("/").includes(environment ?? ""));
    if (named.length === 1) return named[0] === root;
    const own = isPillar ? this.#tree.pillarRootOf(this.#path) : this.#tree.stateRootOf(this.#path);
    return (environment ?? "base") === "base" && roots.includes(own ?? "") ? own === root : undefined;
  }
}

function isUnder(node: YamlNode, key: RegExp): boolean {
  return node.parents.some((parent) => key.test(parent.name ?? "") || isUnder(parent, key));
}

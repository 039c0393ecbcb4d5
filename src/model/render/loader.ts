import { posix } from "node:path";
import type { Expression, Statement } from "../../jinja/ast.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { isRelativeLoad, templateVariables } from "../tree/location.ts";
import type { NameValue } from "../values/name-value.ts";
import { isKnown, knownText, type PartialString } from "../values/text.ts";
import { textValue, union, unknown, type Value } from "../values/value.ts";
import { GLOBALS, OTHER_GLOBALS } from "./builtins.ts";
import { type Frame, Variables } from "./frame.ts";
import type { Guess, Module } from "./modules.ts";
import type { Load, Variant } from "./render.ts";
import type { Sources } from "./sources.ts";

/** Salt's Jinja loader, for one render: which file a tag names, and what that file is told of where it is. */
export class Loader {
  /** The variables that Salt gives the entry. */
  readonly globals: Variables;
  readonly #sources: Sources;
  readonly #moved: Variant["moved"];
  readonly #running: readonly unknown[];
  /** The names that Jinja has cached, which Salt's loader does not see again. */
  readonly #cached = new Set<string>();
  /** Salt keeps one base for relative loads. Each load by a path from the root moves it. */
  bases: readonly string[];
  /** Each load so far whose files another entry might guess otherwise. */
  readonly guesses: Guess[] = [];
  #loadCount = 0;

  /** `running` has the macros and files that the render is in. `free` is told each name that comes from outside. */
  constructor(
    entry: string,
    sources: Sources,
    moved: Variant["moved"],
    running: readonly unknown[],
    free: Set<string>,
  ) {
    this.#sources = sources;
    this.#moved = moved;
    this.#running = running;
    const location = this.#locationOf(entry);
    const globals = sources.globals(location);
    this.globals = new Variables((name) => {
      const value = globals(name);
      const isSalts =
        value?.[0]?.kind === "function" ||
        value?.[0]?.kind === name ||
        GLOBALS.has(name) ||
        OTHER_GLOBALS.has(name);
      if (!isSalts) free.add(name);
      return value;
    });
    this.bases = location === undefined ? [] : [posix.dirname(location)];
  }

  #locationOf(path: string): string | undefined {
    const location = this.#sources.locationOf(path);
    return location !== undefined && this.#moved ? this.#moved.locate(path, location) : location;
  }

  /** Finds the files that a tag names. */
  resolve(
    node: Statement & { template: Expression },
    frame: Frame,
    nameOf: (expression: Expression) => NameValue,
  ): Load[] {
    const template = ungrouped(node.template);
    const names = template.type === "List" ? template.items : [template];
    const isOptional =
      names.length > 1 ||
      /\bignore\s+missing\b/.test(frame.file.template.source.slice(template.end, node.end));
    return names.map((expression) => {
      const at = nameOf(expression);
      const earlier = this.#moved?.like.trace.loads[this.#loadCount++];
      const files = earlier?.at.start === at.start ? earlier.files : this.#filesNamedBy(at);
      return {
        tag: node.tag.name,
        at,
        bases: this.bases,
        files,
        isDead: frame.isDead,
        isUnderTest: frame.context.fork !== undefined,
        isCircular: files.some((path) => this.#running.includes(path)),
        isOptional,
        isText: false,
      };
    });
  }

  #filesNamedBy({ texts }: NameValue): string[] {
    const names = texts.flatMap((text) =>
      isRelativeLoad(text.text) ? this.bases.map((base) => knownText(posix.join(base, text.text))) : text,
    );
    const found = names.flatMap((name) => {
      const files = this.#filesOf(name);
      if (!isKnown(name)) this.guesses.push({ name, files });
      return files;
    });
    // Where the root is in doubt, a sibling is still a sibling.
    const beside =
      this.bases.length === 0
        ? texts.filter(({ text }) => isRelativeLoad(text)).flatMap((text) => this.#sources.files(text))
        : [];
    return [...new Set([...found, ...beside])];
  }

  #filesOf(name: PartialString): string[] {
    return this.#sources.files(name).filter((path) => isKnown(name) || !this.#running.includes(path));
  }

  /** Whether an import that was run for another entry would load the same files here. */
  wouldLoadSame({ guesses, trace }: Module): boolean {
    return (
      !this.#running.some((each) => typeof each === "string" && trace.files.has(each)) &&
      guesses.every(({ name, files }) => this.#filesOf(name).join("\0") === files.join("\0"))
    );
  }

  /** Runs each file of a load, with the variables that it can see from outside, and moves the base of relative names. */
  run<T>(load: Load, frame: Frame, withContext: boolean, run: (path: string, outer: Variables) => T): T[] {
    const name = load.at.known ?? "";
    const before = this.bases;
    const after = new Set<string>();
    const results = load.files.map((path) => {
      const location = this.#locationOf(path);
      const isLost = before.every((base) => posix.join(base, name) !== location);
      const isRelative = isRelativeLoad(name) && !(isLost && this.#moved?.isMadeAbsolute(path));
      const folders = isRelative || location === undefined ? before : [posix.dirname(location)];
      this.bases = this.#cached.has(name) && this.#running.length === 1 ? before : folders;
      const own = folders.map((folder) => templateVariables(folder, isRelative ? name : (location ?? "")));
      const given = ["tplfile", "tpldir", "tpldot"].map((key): [string, Value] => [
        key,
        own.length > 0 ? union(...own.map((each) => textValue(each[key] ?? ""))) : unknown(key),
      ]);
      const result = run(path, withContext ? frame.variables : new Variables(this.globals, given));
      for (const base of this.bases) after.add(base);
      return result;
    });
    if (name && !frame.context.fork && !frame.isDead && this.#running.length === 1) this.#cached.add(name);
    // A file from outside the tree moves the base too.
    this.bases =
      results.length > 0
        ? [...after]
        : name && !isRelativeLoad(name) && !load.isOptional
          ? [posix.dirname(name)]
          : before;
    return results;
  }
}

import picomatch from "picomatch";
import { canCoexist } from "../document/logic.ts";
import type { StateCall } from "./call.ts";
import { couldPrint, type Pattern } from "./intent.ts";
import { prefilter } from "./prefilter.ts";
import { byFinalValue, byValue, type Doubt, exactly, hiddenArgument, type Wanted } from "./where.ts";

/** Which state calls to work on. Globs take `*`, `?`, `[a-z]` and `{a,b}`. */
export interface Selector {
  /** A module alone, as in `{cmd,cmd.run}`, picks the `extend`s of it that name no function. */
  readonly function: string;
  /** Only calls that have this argument, in some branch. */
  readonly arg?: string | undefined;
  readonly id?: string | undefined;
  /** Only calls whose arguments have these values, as text without quotes, or have them among their items. */
  readonly where?: Readonly<Record<string, string>> | undefined;
  /** As `where`, with globs for the values. */
  readonly whereLike?: Readonly<Record<string, string>> | undefined;
  /** Globs for the IDs to leave out. */
  readonly exceptId?: readonly string[] | undefined;
  /**
   * Takes a call as all that Salt gives it. Its `args` then have what macros, fragments and aliases print into it, and
   * each entry of its `names` that has arguments is picked too, as a call whose `parent` is that one.
   */
  readonly whole?: boolean | undefined;
  /**
   * With `whole`: an `extend` that names no function has that of the state it extends, and `arg` and `where` also ask
   * about the arguments that `extend` and `use` give.
   */
  readonly inherited?: boolean | undefined;
}

/** Stands for `/`, so that `*` crosses it. picomatch would drop a NUL. */
const SLASH = "\ue000";

export function matchesGlob(glob: string): (text: string) => boolean {
  const pattern = picomatch.makeRe(glob.replaceAll("/", SLASH), {
    dot: true,
    bash: true,
    noextglob: true,
    nonegate: true,
    flags: "s",
  });
  return (text) => text === glob || glob === "*" || pattern.test(text.replaceAll("/", SLASH));
}

/** `a.{b,c}` gives `a.b` and `a.c`. */
export function alternatives(glob: string): string[] {
  const braces = /\{([^{}]*,[^{}]*)\}/.exec(glob);
  return (
    braces?.[1]?.split(",").flatMap((choice) => alternatives(glob.replace(braces[0], () => choice))) ?? [glob]
  );
}

/** Matches text that Jinja may print part of. `undefined` where that depends on what it prints. */
function globMatcher(glob: string): (pattern: Pattern, text: string) => boolean | undefined {
  const matches = matchesGlob(glob);
  const shapes = alternatives(glob).map((choice) => choice.split(/[*?]|\[[^\]]*\]/));
  const isOnlyStars = !/[?[]/.test(glob);
  return (pattern, text) => {
    if (pattern.length === 1 || text === glob) return matches(text);
    // Only a star matches the marker, and a star matches whatever is printed in its place.
    if (isOnlyStars && matches(pattern.join("\x01"))) return true;
    const [head = "", tail = ""] = [pattern[0], pattern.at(-1)];
    const isPossible = shapes.some((shape) => {
      const [start = "", end = ""] = [shape[0], shape.at(-1)];
      if (shape.length === 1) return couldPrint(pattern, start);
      return (head.startsWith(start) || start.startsWith(head)) && (tail.endsWith(end) || end.endsWith(tail));
    });
    return isPossible ? undefined : false;
  };
}

function idMatcher({ id, exceptId = [] }: Selector): ReturnType<typeof globMatcher> | undefined {
  if (id === undefined && exceptId.length === 0) return undefined;
  const [isTaken, exceptions] = [id === undefined ? () => true : globMatcher(id), exceptId.map(globMatcher)];
  return (pattern, text) => {
    const verdicts = [
      isTaken(pattern, text),
      ...exceptions
        .map((matches) => matches(pattern, text))
        .map((each) => (each === undefined ? each : !each)),
    ];
    return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
  };
}

const like = (glob: string): Wanted => ({ text: glob, matches: globMatcher(glob) });

/** Matches a function that Jinja prints part of, where the text before the first tag could open one of `modules`. */
function templatedFunction(modules: readonly (string | undefined)[]): string {
  const openings = modules.flatMap((module) =>
    module
      ? [String.raw`${module}\.\w*`, ...[...module].map((_, index) => module.slice(0, index + 1))]
      : String.raw`[\w.]*`,
  );
  const opening = String.raw`["']?(?:${[...new Set(openings)].join("|")})?\{\{(?:[^}]{0,500}\}\})?.{0,500}`;
  const asKey = String.raw`[\w.]*["']?:(?<=^[ \t]+${opening})[ \t]*(?:[[#]|\{[%#]|\s*\n\s*[-{#])`;
  const withDot = String.raw`\.\w*\{[{%](?<=(?:^|[\s{[,]|[%#]\})${opening})`;
  return String.raw`\}\}(?:${asKey}|${withDot})`;
}

const ANY_FUNCTION = String.raw`[\w}]\.[\w{]|^\s*- \w+\s*$|\[\w`;

export class CompiledSelector {
  readonly selector: Selector;
  /** Matches the source of any state that could be picked. */
  readonly mention: RegExp;
  /** Matches a line that spells out a function which is picked. */
  readonly spelling: RegExp;
  readonly #function: ReturnType<typeof globMatcher>;
  readonly #id: ReturnType<typeof globMatcher> | undefined;
  readonly #where: readonly (readonly [string, Wanted])[];

  constructor(selector: Selector) {
    this.selector = selector;
    this.#function = globMatcher(selector.function);
    this.#id = idMatcher(selector);
    this.#where = [
      ...Object.entries(selector.where ?? {}).map(([name, value]) => [name, exactly(value)] as const),
      ...Object.entries(selector.whereLike ?? {}).map(([name, glob]) => [name, like(glob)] as const),
    ];
    const parts = alternatives(selector.function).map((choice) =>
      choice.split(".").map((part) => (/^\w+$/.test(part) ? part : undefined)),
    );
    const needles = parts.map(([module, name]) => {
      if (!name) return module ? `${module}["']?[.:]` : ANY_FUNCTION;
      const prefix = module ?? String.raw`\w`;
      return String.raw`${name}|${prefix}(?:\.\w*\{[{%]|["']?:\s*(?:[[#]|\{[%#]|\n\s*-))`;
    });
    this.mention = prefilter.any(
      new RegExp([...new Set(needles)].join("|"), "m"),
      new RegExp(templatedFunction(parts.map(([module]) => module)), "m"),
    );
    const spellings = parts.map(
      ([module = String.raw`[a-z_]\w*`, name = String.raw`[a-z_]\w*`]) =>
        String.raw`${module}(?:\.|:\s+- )${name}`,
    );
    const spelt = String.raw`\b(?:${spellings.join("|")})`;
    // Looking behind comes second, since a search for plain text is many times faster.
    this.spelling = new RegExp(
      String.raw`${spelt}(?<=(?:^[^\S\n]*|:[^\S\n]+|\{ *)["']?${spelt})["']?(?::|[ \t]*(?:#|\r?$))`,
      "m",
    );
  }

  /** Whether a call's function and ID could match, whatever its arguments. */
  couldPick(call: StateCall): boolean {
    return this.#byFunction(call) !== false && this.#byId(call) !== false;
  }

  /** Whether it could take an ID of which these parts are known. */
  mayTakeId(pattern: Pattern): boolean {
    return this.#id?.(pattern, pattern.join("\0")) !== false;
  }

  /** Whether the selector picks a call, or why that cannot be told. */
  verdict(call: StateCall): boolean | Doubt {
    if (!this.couldPick(call.parent ?? call)) return false;
    const whole = call.parent ?? call;
    // The call's own doubts are told once.
    if (call.parent && (this.#byFunction(whole) !== true || this.#byId(whole) !== true)) return false;
    const verdicts = [this.#byFunction(whole), this.#byId(whole), this.#byArgument(call)];
    for (const [name, value] of this.#where)
      verdicts.push(this.selector.inherited ? byFinalValue(call, name, value) : byValue(call, name, value));
    return verdicts.includes(false) ? false : (verdicts.find((verdict) => verdict !== true) ?? true);
  }

  #byFunction(call: StateCall): boolean | Doubt {
    const pattern = call.functionPattern;
    const templated = {
      code: "templated-function",
      reason: `Jinja prints the function's name, \`${call.function}\``,
    };
    if (call.form === "module") {
      if (call.inExtend && alternatives(this.selector.function).includes(call.function)) return true;
      if (pattern.length > 1) return this.#function(pattern, call.function) !== false && templated;
      const isPossible = this.#function([`${call.function}.`, ""], "") !== false;
      const bases = isPossible && this.selector.inherited ? (call.surroundings?.baseFunctions() ?? []) : [];
      const [agreed, ...others] = new Set(bases.map((base) => base && this.#function([base], base)));
      if (typeof agreed === "boolean" && others.length === 0) return agreed;
      return (
        isPossible &&
        (call.inExtend || call.node.holes.length > 0) && {
          code: "no-function",
          reason: `\`${call.function}:\` does not name its function`,
        }
      );
    }
    const verdict = this.#function(pattern, call.function);
    // Any other scalar in the list could be the function's name too.
    const hasRival =
      call.form === "split" &&
      call.node.items.some(
        (item) =>
          item !== call.holder && item.scalars.length > 0 && canCoexist(item.context, call.holder.context),
      );
    if (verdict && hasRival)
      return { code: "templated-function", reason: "another item of its list could name the function" };
    return verdict ?? templated;
  }

  #byId(call: StateCall): boolean | Doubt {
    const matches = this.#id;
    if (!matches) return true;
    const verdicts = new Set(call.idNodes.map(({ key }) => key && matches(key.pattern, key.text)));
    if (call.idNodes.length === 0) verdicts.add(matches(["", ""], ""));
    const [verdict] = verdicts;
    const twin = call.surroundings?.aliasIds().find((id) => matches([id], id) !== verdict);
    if (twin !== undefined)
      return { code: "shared-arguments", reason: `an alias gives the same lines to ${twin}` };
    return verdicts.size === 1 && verdict !== undefined
      ? verdict
      : { code: "templated-id", reason: "Jinja decides its ID" };
  }

  #byArgument(call: StateCall): boolean | Doubt {
    const { arg } = this.selector;
    if (arg === undefined) return true;
    const isBlurred = call.args().some(({ node: { key } }) => key?.varies && key.variants.includes(arg));
    if (call.has(arg) && !isBlurred) return true;
    const isInherited = this.selector.inherited && !call.parent && call.surroundings?.inherited(arg).length;
    return hiddenArgument(call, arg) || Boolean(isInherited);
  }
}

import { closure } from "../../base/maps.ts";
import type { Expression, Span } from "../../jinja/ast.ts";
import { type Use, usesIn } from "../references/uses.ts";
import { type State, statesIn } from "../states/states.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";
import { isWithin, type Site } from "../values/text.ts";
import type { KeyShape, Value } from "../values/value.ts";
import type { SwitchLookup } from "./files-switch.ts";
import type { Frame, Macro } from "./frame.ts";
import type { Modules } from "./modules.ts";

/** A file that is rendered for its own sake, and not as part of another. */
export interface Entry {
  readonly path: string;
  /** `data` is other YAML, such as settings or a reactor. `text` is a template whose output is not read. */
  readonly kind: "states" | "pillar" | "top" | "data" | "text";
  /** Whether it is under a pillar root, where its imports and includes are looked for. */
  readonly isPillar: boolean;
  /** Its path under its root, if that is known. */
  readonly location: string | undefined;
  /** The start of a macro in it, which nothing calls or whose lines are reworked. The render calls it with unknown arguments. */
  readonly macro?: number;
}

/** One run of a Jinja `import`, `include` or the like. */
export interface Load {
  readonly tag: string;
  readonly at: NameValue;
  /** The folders that a relative name may start from at this point. */
  readonly bases: readonly string[];
  readonly files: readonly string[];
  readonly isDead: boolean;
  /** Whether it is under an `if` or a `for` that may go either way. */
  readonly isUnderTest: boolean;
  /** Whether one of its files is running already. */
  readonly isCircular: boolean;
  /** Whether a missing file is passed over. */
  readonly isOptional: boolean;
  /** Whether what it prints becomes part of a scalar, so that every byte of it is data. */
  isText: boolean;
}

/** The files that the tags in one span of a file load. */
export const filesLoadedAt = (loads: readonly Load[], path: string, { start, end }: Span): string[] =>
  loads.flatMap(({ at, files }) => (isWithin(at, { path, start, end }) ? files : []));

/** A value that a render prints or decides by. */
export interface Read extends Site {
  readonly value: Value;
  readonly isDead: boolean;
  /** `truth` for the test of an `if`, which asks only whether the value is empty. */
  readonly use: "print" | "truth" | "decide";
}

export interface Unbound extends Site {
  readonly name: string;
  /** For a name that an import asks for, the files that lack it. */
  readonly lackedBy?: readonly string[];
}

type Call = Extract<Expression, { type: "Call" }>;

export interface MacroCall {
  readonly path: string;
  readonly call: Call;
  readonly macro: Pick<Macro, "name" | "block" | "file">;
  /** Whether it is the call of a `call` block. */
  readonly hasCaller: boolean;
}

/** What a render met on its way, in order. */
export class Trace {
  readonly loads: Load[] = [];
  readonly reads: Read[] = [];
  /** The Jinja strings that hold a `salt://` URL or a key of a state's return. */
  readonly strings: { readonly at: NameValue; readonly isDead: boolean }[] = [];
  readonly switches: SwitchLookup[] = [];
  readonly invocations: {
    readonly called: string;
    readonly parameter: string | number;
    readonly at: NameValue;
    readonly isDead: boolean;
  }[] = [];
  readonly keys: (Site & { readonly key: KeyShape })[] = [];
  /** The names that are read where nothing defines them, and those that an imported file lacks. */
  readonly unbound: Unbound[] = [];
  /** The names that it took from outside, other than `salt`, `pillar`, `grains` and `opts`. */
  readonly free = new Set<string>();
  /** Each call that can only be of one macro. */
  readonly macroCalls = new Map<Call, MacroCall>();
  /** What could not be followed: broken Jinja or YAML, or a loop or macro past the limits. */
  readonly blindSpots: Site[] = [];
  /** Each `block` that is not printed, with the one that is printed in its place. */
  readonly overridden: (Site & { readonly by: Site })[] = [];
  /** By `siteKey`, the macros that were defined, called, and printed as lines through an operation that is not followed. */
  readonly macros = {
    defined: new Map<string, Site>(),
    called: new Set<string>(),
    reworked: new Map<string, Site>(),
  };
  /** The YAML of `set` and `load_yaml` blocks, and of files that are imported as data. */
  readonly data: DataNode[] = [];
  /** The YAML that is not printed as it stands: what `load_yaml` is given, and what an expression reworks into lines. */
  readonly loaded: Value[] = [];
  /** Every file that took part. */
  readonly files = new Set<string>();
  /** The traces of imported files. Many renders share each, so its reads, strings, calls, keys and data stay in it. */
  readonly imported: Trace[] = [];

  /** It, and those of all that it imported. */
  get parts(): Trace[] {
    return [...closure<Trace>([this], ({ imported }) => imported)];
  }

  /** Whether a file took part, and could not be run. */
  rejects(path: string): boolean {
    return this.blindSpots.some((spot) => spot.path === path && spot.end === 0);
  }

  add(part: Trace): void {
    this.imported.push(part);
    for (const load of part.loads) this.loads.push(load);
    for (const each of part.unbound) this.unbound.push(each);
    for (const each of part.blindSpots) this.blindSpots.push(each);
    for (const each of part.overridden) this.overridden.push(each);
    for (const [key, site] of part.macros.defined) this.macros.defined.set(key, site);
    for (const [key, site] of part.macros.reworked) this.macros.reworked.set(key, site);
    for (const key of part.macros.called) this.macros.called.add(key);
    for (const file of part.files) this.files.add(file);
  }
}

/** Ways to render an entry other than as it stands. */
export interface Variant {
  /** Where each file would be under its root. Loads find the files that they do in `like`. */
  readonly moved?: {
    readonly locate: (path: string, location: string) => string;
    readonly like: Render;
    /** Whether a relative load that no longer finds this file would name it from the root. */
    readonly isMadeAbsolute: (path: string) => boolean;
  };
  /** Dead branches change no list or mapping, so values are only what a real render could make of them. */
  readonly isLiveOnly?: boolean;
  readonly observe?: (expression: Expression, value: Value, frame: Frame) => void;
  /** Replaces the value of an expression, once `observe` has seen its parts. */
  readonly resultOf?: (expression: Expression, frame: Frame) => Value | undefined;
  /** The imports that renders with the same `observe` share, by root and settings. It sees each of them run once. */
  readonly modules?: (key: string) => Modules;
  /** No key of pillar is known, so that each value keeps the path that it was read from. */
  readonly isPillarUnknown?: boolean;
  /** Replaces a variable that a file exports. `isNamed` is false where the whole file is imported. */
  readonly imported?: (path: string, name: string, value: Value, isNamed: boolean) => Value;
  /** Replaces what states give a template by `context` and `defaults`. */
  readonly given?: (name: string) => Value;
  /** It has no variables but Salt's and those in `given`, so that any other is unbound. */
  readonly isClosed?: boolean;
}

/** An entry, rendered under every branch at once. */
export class Render {
  readonly entry: Entry;
  readonly roots: readonly DataNode[];
  readonly trace: Trace;
  /** For a template that read from its `context` or `defaults`: those, of every state that renders it. */
  contexts: readonly DataNode[] | undefined;
  #states: State[] | undefined;
  #uses: Use[] | undefined;

  constructor(entry: Entry, roots: readonly DataNode[], trace: Trace) {
    this.entry = entry;
    this.roots = roots;
    this.trace = trace;
  }

  get path(): string {
    return this.entry.path;
  }

  /** Whether all of its top-level keys can be seen. */
  get isWhole(): boolean {
    return (
      this.trace.blindSpots.length === 0 && !this.roots.some(({ kind, isDead }) => kind === "hole" && !isDead)
    );
  }

  /** Every entry, item and hole that is written out, at any depth. */
  get nodes(): DataNode[] {
    return [...closure(this.roots, ({ nested }) => nested)];
  }

  /** What it prints or decides by, in its imports too. */
  get reads(): Read[] {
    return this.trace.parts.flatMap(({ reads }) => reads);
  }

  /** Each state function that it prints, those under `extend` too. A loop or a macro prints one several times. */
  get states(): readonly State[] {
    this.#states ??= this.entry.kind === "states" ? statesIn(this) : [];
    return this.#states;
  }

  /** Each reference to a state, an SLS or a file. */
  get uses(): readonly Use[] {
    this.#uses ??= usesIn(this);
    return this.#uses;
  }
}

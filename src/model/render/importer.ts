import { dependOn, reusable } from "../../base/dependencies.ts";
import type { Statement } from "../../jinja/ast.ts";
import { mapOf, textValue, UNDEFINED, union, unknown, type Value } from "../values/value.ts";
import { type Frame, Variables } from "./frame.ts";
import type { Loader } from "./loader.ts";
import { Copier, exportsOf, type Module, signatureOf } from "./modules.ts";
import type { Output } from "./printer.ts";
import { type Load, Trace, type Variant } from "./render.ts";
import type { Sources } from "./sources.ts";

/** What imports need of the interpreter. */
export interface ImportHost {
  readonly trace: Trace;
  /** How often a load has been cut short by what is running, as in a circle of imports. */
  readonly cuts: number;
  /** Whether a file is running already. If so, that counts as a cut. */
  isCutShort(path: string): boolean;
  /** Runs a file as if nothing had run before it, into a trace of its own. YAML is loaded. */
  runApart(path: string, frame: Pick<Frame, "variables" | "isDead">, output: Output, trace: Trace): Value;
}

/** Runs the `import` and `from` tags of one render. */
export class Importer {
  readonly #host: ImportHost;
  readonly #sources: Sources;
  readonly #loader: Loader;
  /** Whether its imports give what they do in any other render. */
  readonly #isShared: boolean;
  readonly #imported: NonNullable<Variant["imported"]>;

  constructor(host: ImportHost, sources: Sources, loader: Loader, variant: Variant) {
    const { modules, moved, observe, isLiveOnly, imported } = variant;
    this.#host = host;
    this.#sources = sources;
    this.#loader = loader;
    this.#isShared = modules !== undefined || (!moved && !observe && !isLiveOnly);
    this.#imported = imported ?? ((_path, _name, value) => value);
  }

  run(node: Extract<Statement, { type: "Import" }>, load: Load, frame: Frame): void {
    const tag = node.tag.name;
    const output = tag === "import_text" ? "text" : tag.startsWith("import_") ? "yaml" : "none";
    load.isText = tag === "import_text";
    const results = this.#loader.run(load, frame, node.withContext, (path, outer) =>
      this.#exportsOf(path, outer, output, frame.isDead),
    );
    const isWhole =
      results.length > 0 &&
      !results.includes(undefined) &&
      load.files.every((path) => this.#sources.summary(path));
    const outside = (name: string): Value => (isWhole ? [] : unknown(`import ${name}`, load.at.texts));
    for (const { imported, local } of node.bindings) {
      const values = results.map((exports = new Map(), index): Value => {
        if (output !== "none") return exports.get("") ?? [];
        const exported = (name: string): Value =>
          this.#imported(load.files[index] as string, name, exports.get(name) ?? [], imported !== undefined);
        if (imported !== undefined) return exported(imported);
        return [mapOf([...exports.keys()].map((name) => ({ key: textValue(name), value: exported(name) })))];
      });
      const value = union(...values, outside(imported ?? ""));
      // One name has several files where environments overlay it, and each of those must do.
      const lackedBy = load.files.filter((_, index) => values[index]?.length === 0);
      const isLacked = value.length === 0 || (isWhole && load.at.known !== undefined && lackedBy.length > 0);
      if (isLacked && !frame.isDead) {
        const { start, end } = node;
        this.#host.trace.unbound.push({
          path: frame.file.path,
          start,
          end,
          name: imported ?? local,
          lackedBy,
        });
      }
      frame.variables.own.set(local, value.length > 0 ? value : UNDEFINED);
    }
  }

  /** What an import of a file gives. It is run only if no earlier import saw the same variables. */
  #exportsOf(path: string, outer: Variables, output: Output, isDead: boolean): Module["exports"] | undefined {
    const [host, loader, { modules }] = [this.#host, this.#loader, this.#sources];
    if (host.isCutShort(path)) return undefined;
    const key = `${output} ${isDead} ${loader.bases.join()} ${path}`;
    const { cuts } = host;
    const known = this.#isShared ? modules.find(key, outer, (each) => loader.wouldLoadSame(each)) : undefined;
    const module = known ?? this.#runModule(path, outer, output, isDead);
    if (known) loader.guesses.push(...known.guesses);
    dependOn(module.dependency);
    host.trace.add(module.trace);
    loader.bases = module.bases;
    if (!known && !(this.#isShared && cuts === host.cuts && modules.keep(key, module))) return module.exports;
    const copier = new Copier();
    return new Map([...module.exports].map(([name, value]) => [name, copier.copy(value)]));
  }

  #runModule(path: string, outer: Variables, output: Output, isDead: boolean): Module {
    const inputs = new Map<string, string | undefined>();
    const variables = new Variables((name) => {
      const value = outer.get(name);
      inputs.set(name, signatureOf(value));
      return value;
    });
    const trace = new Trace();
    const { guesses } = this.#loader;
    const earlierGuesses = guesses.length;
    const { value, dependency } = reusable(() =>
      this.#host.runApart(path, { variables, isDead }, output, trace),
    );
    return {
      exports:
        output === "none" ? exportsOf(variables.own, this.#sources.summary(path)) : new Map([["", value]]),
      bases: this.#loader.bases,
      trace,
      inputs,
      guesses: guesses.slice(earlierGuesses),
      dependency,
    };
  }
}

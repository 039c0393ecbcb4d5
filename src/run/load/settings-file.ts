import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument } from "yaml";
import { suggestion } from "../../base/suggest.ts";
import { locator, SourceError } from "../../jinja/source.ts";
import { UsageError } from "../../transform/diagnostic.ts";
import { readText } from "../disk/read.ts";
import { pastedIn } from "../pasted.ts";

const VERSION = 1;

interface Origin {
  readonly document: Document;
  /** An offset as `path:line`. */
  place(offset: number): string;
  /** A sentence to add to any error, on what was pasted into the file. */
  readonly pasted: string;
}

/** A value in a YAML file that people write by hand. Asked for what it is not, it fails with its line. */
export class Setting {
  /** Its key or, for a list's item, the list's. */
  readonly name: string;
  readonly #origin: Origin;
  readonly #node: Node | undefined;
  readonly #offset: number;

  constructor(origin: Origin, name: string, node: unknown, offset: number) {
    this.name = name;
    this.#origin = origin;
    this.#offset = offset;
    this.#node = isAlias(node) ? node.resolve(origin.document) : isNode(node) ? node : undefined;
    if (isAlias(node) && !this.#node)
      this.fail(`there is no anchor &${node.source}. If *${node.source} is text, put it in quotes`);
  }

  get #place(): string {
    return this.#origin.place(this.#offset);
  }

  fail(message: string): never {
    throw new UsageError(`${this.#place}: ${message}${this.#origin.pasted}`);
  }

  /** Throws an error again, with this line if it is the user's mistake. */
  blame(error: unknown): never {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`${this.#place}: ${error.message}${this.#origin.pasted}`, { cause: error.cause });
  }

  get isEmpty(): boolean {
    return !this.#node || (isScalar(this.#node) && this.#node.value === null);
  }

  get isMapping(): boolean {
    return isMap(this.#node);
  }

  /** A scalar as it is written, so that `0644` and `True` keep their spelling. */
  text(): string {
    if (this.isEmpty)
      this.fail(`${this.name} needs a value. If it is ~, null or starts with #, put it in quotes`);
    if (!isScalar(this.#node)) this.fail(`${this.name} takes text. Put its value in quotes, or under a |`);
    return this.#node.source ?? "";
  }

  boolean(): boolean {
    const value = isScalar(this.#node) ? this.#node.value : undefined;
    return typeof value === "boolean" ? value : this.fail(`${this.name} takes true or false`);
  }

  /** A list's items. Any other value is a list of one. */
  items(): Setting[] {
    if (!isSeq(this.#node)) return this.isEmpty ? [] : [this];
    return this.#node.items.map((item) => this.#child(this.name, item, item));
  }

  /** A mapping's entries. With `known`, any other key is a mistake. */
  entries(known?: readonly string[]): Map<string, Setting> {
    if (this.isEmpty) return new Map();
    if (!isMap(this.#node)) this.fail(`${this.name} must be a mapping of names to values`);
    const entries = this.#node.items.map(({ key, value }) =>
      this.#child(isScalar(key) ? (key.source ?? "") : String(key), value, key),
    );
    const stray = known && entries.find(({ name }) => !known.includes(name));
    if (stray) {
      const others = known.length > 0 ? `It takes ${known.join(", ")}` : "It takes none";
      stray.fail(`${this.name} has no setting ${stray.name}. ${suggestion(stray.name, known, others)}`);
    }
    return new Map(entries.map((entry) => [entry.name, entry]));
  }

  /** As plain data. */
  data(): unknown {
    try {
      return this.#node?.toJS(this.#origin.document);
    } catch (error) {
      return this.fail((error as Error).message);
    }
  }

  #child(name: string, node: unknown, at: unknown): Setting {
    return new Setting(this.#origin, name, node, (isNode(at) && at.range?.[0]) || this.#offset);
  }
}

/** Reads a versioned file of settings. `shown` is its path in messages, and `noun` says what it is. */
export function readSettings(file: string, shown: string, noun: string): Setting {
  let source: string;
  try {
    source = readText(file)
      .replace(/^\ufeff/, "")
      .replace(/\r(?!\n)/g, "\n");
  } catch (error) {
    throw error instanceof SourceError ? new UsageError(`${shown}: ${error.message}`) : error;
  }
  const locate = locator(source);
  const place = (offset: number): string => `${shown}:${locate(offset).line}`;
  const pasted = pastedIn(source, place);
  // Salt's own booleans, such as `yes` and `on`, are YAML 1.1's.
  const document = parseDocument(source, { version: "1.1", prettyErrors: false, logLevel: "error" });
  const [problem] = document.errors;
  if (problem) {
    const reason = problem.code === "MULTIPLE_DOCS" ? "it holds more than one document" : problem.message;
    throw new UsageError(
      `${place(problem.pos[0])}: ${noun} is not valid YAML: ${reason}${pasted || ". Check its indentation, colons and quotes"}`,
    );
  }

  const top = new Setting(
    { document, place, pasted },
    noun,
    document.contents,
    document.contents?.range[0] ?? 0,
  );
  // A later version may have other keys, so this comes before they are checked.
  const version = top.entries().get("version");
  if (version && version.text() !== String(VERSION)) {
    version.fail(
      Number(version.text()) > VERSION
        ? `${noun} is of version ${version.text()}, and this salt-codemod reads version ${VERSION}. Upgrade salt-codemod`
        : `version must be ${VERSION}`,
    );
  }
  return top;
}

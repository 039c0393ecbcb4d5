/** Text to be found as it is, or a pattern for it. */
type Name = string | RegExp;

const sourceOf = (name: Name): string =>
  typeof name === "string" ? name.replace(/[^\w\s]/g, "\\$&") : name.source;
const oneOf = (names: readonly Name[]): string => `(?:${names.map(sourceOf).join("|") || "(?!)"})`;
const keyOf = (names: readonly Name[]): string => String.raw`${oneOf(names)}["']?[ \t]*:`;

/** Searches for its parts one by one, which is many times faster than for the pattern that they make. */
class Combined extends RegExp {
  override readonly test: (text: string) => boolean;

  constructor(source: string, test: (text: string) => boolean) {
    super(source, "m");
    this.test = test;
  }

  static override get [Symbol.species](): RegExpConstructor {
    return RegExp;
  }
}

/** As `cmd.run`, with Jinja for either half, or as `cmd:` over a list in which `run` stands or could be printed. */
function callTo(dotted: string): string {
  const [module, name] = dotted.split(".").map(sourceOf);
  const jinja = String.raw`\w*\{[{%]`;
  const item = String.raw`${name}(?<=(?:[-[,]|%\})\s*["']?${name})["']?[ \t]*(?![^#,\]{\r\n])`;
  const printedItem = String.raw`["']?:(?![ \t]*\w)[\s\S]{0,1000}?(?:- +|\[ *)["']?${jinja}`;
  return String.raw`${module}(?:\.(?:${name}\b|${jinja})|${printedItem})|\}\.${name}\b|${item}`;
}

/**
 * Searches for source that could hold something, in any way that YAML can spell it. They are for `prefilter`,
 * `tree.search` and the like, and may match more than is meant. They look behind last, since a pattern that
 * starts with plain text is searched for many times faster.
 */
export const prefilter = {
  text: (...texts: readonly string[]): RegExp => new RegExp(oneOf(texts)),
  /** One of these, other than as part of a longer word. */
  word: (...words: readonly string[]): RegExp =>
    new RegExp(String.raw`${oneOf(words)}(?![\w-])(?<=(?<![\w-])${oneOf(words)})`),
  key: (...names: readonly Name[]): RegExp => new RegExp(String.raw`\b${keyOf(names)}`),
  topKey: (...names: readonly string[]): RegExp => new RegExp(`^\ufeff?["']?${keyOf(names)}`, "m"),
  /** A value that is written as `start` says, under one of these keys or, with none, anywhere. */
  value: (start: Name, ...keys: readonly Name[]): RegExp =>
    new RegExp(
      String.raw`${keys.length > 0 ? keyOf(keys) : "[:-][ \t]"}[ \t]*(?![ \t])(?:${sourceOf(start)})`,
      "m",
    ),
  /** A call to one of these state modules, or functions such as `cmd.run`. */
  call(...names: readonly string[]): RegExp {
    const functions = names.filter((name) => name.includes("."));
    const modules = oneOf(names.filter((name) => !name.includes(".")));
    const toModule = String.raw`${modules}(?<=(?<![\w.-]|- )${modules})(?:\.[\w{]|["']?:)`;
    return new RegExp(
      [...functions.map(callTo), ...(functions.length < names.length ? [toModule] : [])].join("|"),
    );
  },
  all(...filters: readonly RegExp[]): RegExp {
    const ahead = filters.map(({ source }) => String.raw`(?=[\s\S]*?(?:${source}))`).join("");
    return new Combined(String.raw`(?<![\s\S])${ahead}`, (text) => filters.every((each) => each.test(text)));
  },
  any: (...filters: readonly RegExp[]): RegExp =>
    new Combined(oneOf(filters), (text) => filters.some((each) => each.test(text))),
};

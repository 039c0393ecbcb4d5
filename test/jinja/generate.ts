// Random templates: valid ones from a grammar, half of them then damaged.

const words = (text) => text.split(" ");
const SPACES = [
  "",
  "",
  " ",
  " ",
  "  ",
  "\t",
  "\n",
  "\n  ",
  "\r\n",
  "\r",
  "\f",
  "\x1c",
  "\x85",
  "\xa0",
  "\u2028",
];
const TEXTS = [...SPACES, ...SPACES, ...words("a b: - { } % # }} %} #} ' \" \\ é 😀 \ufeff $")];
const NAMES = words("a b c a b x_1 _p é 名 loop in if is not else with context recursive true None raw as");
const NUMBERS = words(
  "0 1 42 00 0_0 1_000 0x1F 0B1_0 0o17 1.5 1.0 01.5 1e3 1E-2 1_0.0_1e+1_0 1e999 9007199254740993 1٣",
);
const STRING_PARTS = [
  ...words(
    "a b }} %} {{ #} é 😀 \\\\ \\' \\\" \\n \\a \\0 \\777 \\8 \\x41 \\u00e9 \\U0001F600 \\d \\é \\名 \\😀",
  ),
  ...["\n", "\r\n", "\r", "\\\n", "\\\r\n", " "],
];
const OPERATORS = [...words("or and == != < <= > >= in + - ~ * / // % **"), "not in"];
const DAMAGE = [
  ...[...NAMES, ...NUMBERS, ...OPERATORS, ...TEXTS],
  ...words(
    "{{ {% {# -%} +%} -}} ( ) [ ] , : . | = ; ! ? 0600 0_7 0x 1. ٣ ² · \\x \\u12 \\N \\U00110000 'with' end",
  ),
  ...["{% raw %}", "{% endraw %}", "{% else %}", "{% elif a %}", "{% endif %}", "{% endfor %}", " required "],
];

export function templateGenerator(seed) {
  let state = seed >>> 0;
  function below(limit) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  }
  const pick = (items) => items[below(items.length)];
  const maybe = (text) => (below(2) ? text : "");
  const some = (most, make, between = "") => Array.from({ length: below(most + 1) }, make).join(between);
  const gap = () => (below(4) ? " " : pick(SPACES));
  const name = () => pick(below(8) ? NAMES.slice(0, 5) : NAMES);
  const string = (quote = pick(["'", '"'])) => quote + some(3, () => pick(STRING_PARTS)) + quote;

  function expression(depth = 3) {
    if (depth === 0 || below(5) === 0) return pick([name, name, string, () => pick(NUMBERS)])();
    const inner = () => expression(depth - 1);
    const list = (item) => some(2, item, `,${gap()}`) + (below(6) ? "" : ",");
    const args = () => `(${list(() => pick(["", "", "", `${name()}=`, "*", "**"]) + inner())})`;
    const binary = () => `${inner()}${gap()}${pick(OPERATORS)}${gap()}${inner()}`;
    const slice = () =>
      below(2) ? inner() : `${maybe(inner())}:${maybe(inner())}${maybe(`:${maybe(inner())}`)}`;
    return pick([
      binary,
      binary,
      binary,
      () => pick(["not ", "-", "+"]) + inner(),
      () => `${inner()} if ${inner()}${maybe(` else ${inner()}`)}`,
      () => `(${list(inner)})`,
      () => `[${list(inner)}]`,
      () => `{${list(() => `${inner()}:${gap()}${inner()}`)}}`,
      () => `${inner()}.${maybe(" ")}${below(3) ? name() : pick(NUMBERS)}`,
      () => `${inner()}[${some(2, slice, ",")}]`,
      () => inner() + args(),
      () => `${inner()}${gap()}|${gap()}${name()}${maybe(".f")}${maybe(args())}`,
      () => `${inner()} is ${maybe("not ")}${name()}${pick(["", args(), ` ${inner()}`])}`,
      () => string() + gap() + string(),
    ])();
  }

  const sign = () => pick(["", "", "", "-", "-", "+"]);
  const tag = (content) => `{%${sign()}${gap()}${content}${gap()}${sign()}%}`;
  const value = () => expression(below(3));
  const target = () => pick([name, name, () => `${name()}, ${name()}`, () => `(${name()}, (${name()}))`])();
  const signature = () => `(${some(2, () => name() + maybe(`=${value()}`), ", ")})`;
  const context = () => pick(["", " with context", " without context"]);

  function body(depth) {
    const opener = (content) => tag(content + (below(10) ? "" : ":")) + body(depth - 1);
    const block = (word, rest, closer = `end${word}`) => opener(`${word} ${rest}`) + tag(closer);
    const otherwise = () => (below(2) ? opener("else") : "");
    const text = () => some(4, () => pick(TEXTS));
    const simple = [
      () => `{{${sign()}${gap()}${expression()}${gap()}${pick(["", "", "-"])}}}`,
      () => `{{ ${value()}, ${maybe(value())} }}`,
      () => `{#${sign()}${text()}${sign()}#}`,
      () => tag("raw") + text() + maybe(tag("if")) + tag("endraw"),
      () => tag(`set ${target()}${pick(["", "", ".x"])} = ${value()}`),
      () =>
        tag(
          pick([`do ${value()}`, `print ${some(2, value, ", ")}`, "break", "continue", `extends ${value()}`]),
        ),
      () => tag(`include ${value()}${maybe(" ignore missing")}${context()}`),
      () => tag(`import${pick(["", "_yaml", "_json", "_text"])} ${value()} as ${name()}${context()}`),
      () =>
        tag(`from ${string()} import ${some(3, () => name() + maybe(` as ${name()}`), ", ")}${context()}`),
    ];
    const nested = [
      () => opener(`if ${value()}`) + some(2, () => opener(`elif ${value()}`)) + otherwise() + tag("endif"),
      () =>
        opener(`for ${target()} in ${value()}${maybe(` if ${value()}`)}${maybe(" recursive")}`) +
        otherwise() +
        tag("endfor"),
      () => block("set", target() + maybe(" | a | b(1)")),
      () => block("macro", name() + signature()),
      () => block("call", `${maybe(signature())} ${name()}(${value()})`),
      () => block("filter", name() + maybe("(1) | b")),
      () =>
        block(
          "with",
          some(2, () => `${target()} = ${value()}`, ", "),
        ),
      () => block("block", `a${maybe(" scoped")}${maybe(" required")}`, `endblock${maybe(" a")}`),
      () => block(pick(["autoescape", "profile"]), maybe("as ") + value()),
      () => block(`load_${pick(["yaml", "json", "text"])}`, `as ${target()}`, "endload"),
    ];
    return some(2, () => text() + pick(depth > 0 && below(2) ? nested : simple)()) + text();
  }

  function damaged(source) {
    const pieces = source.match(/\w+|./gsu) ?? [];
    for (let edits = 1 + below(2); edits > 0; edits--)
      pieces.splice(below(pieces.length + 1), pick([0, 0, 1, 1, 3, pieces.length]), maybe(pick(DAMAGE)));
    return pieces.join("");
  }

  return () => {
    const source = body(below(3));
    return { source: below(2) ? source : damaged(source), trimBlocks: !below(2), lstripBlocks: !below(2) };
  };
}

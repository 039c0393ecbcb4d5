import fc from "fast-check";

/** Every combination of the variables that generated files read. */
export const CONTEXTS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
  [[], ["p"], ["p", "q"]].map((xs) => ({
    a: Boolean(bits & 1),
    b: Boolean(bits & 2),
    c: Boolean(bits & 4),
    xs,
    v: "val",
  })),
);

const indent = (lines, width) =>
  lines.map((line) => (line.startsWith("\0") || !line ? line : " ".repeat(width) + line));

/** An SLS file with nested blocks, whitespace control, block scalars and every layout. `\0` pins a line to column 0. */
export const slsFile = fc.infiniteStream(fc.noBias(fc.nat(9999))).map((numbers) => {
  const number = (below) => numbers.next().value % below;
  const pick = (...choices) => choices[number(choices.length)];
  const some = (most, make) => Array.from({ length: number(most + 1) }, make).flat();
  const jinja = pick({}, {}, {}, {}, { trimBlocks: true, lstripBlocks: true }, { lstripBlocks: true });
  const step = pick(2, 2, 4);
  let count = 0;

  const tag = (code) => {
    const marks = jinja.trimBlocks
      ? ["", ""]
      : pick(["", ""], ["", ""], ["-", ""], ["-", ""], ["-", ""], pick(["", "-"], ["", ""]));
    return `${pick("", "\0")}{%${marks[0]} ${code} ${marks[1]}%}`;
  };
  const condition = () => pick("a", "b", "c", "not a", "not b", "xs", "a and c");
  const branch = (body, mustPrint = false) => [
    tag(`if ${condition()}`),
    ...body(),
    ...(number(5) ? [] : [tag(`elif ${condition()}`), ...body()]),
    ...(number(3) && !mustPrint ? [] : [tag("else"), ...body()]),
    tag("endif"),
  ];
  const loop = (body) => [tag("for x in xs"), ...body(), tag("endfor")];
  const nested = (make, depth) => {
    const inner = () => [...nested(make, depth + 1), ...some(1, () => nested(make, depth + 1))];
    return depth < 2 && number(4) === 0 ? pick(branch, branch, loop)(inner) : make();
  };
  const noise = () =>
    pick([], [], [], [], [], [""], ["# note"], ["{# note #}"], [tag(`set w = 'w${count++}'`)]);
  const requirement = () => [
    pick("- test: base", "- test: base", "- pkg: {{ v }}", "- other  # why", "- test: 'base'"),
  ];

  function argument() {
    const name = pick("name", "require", "require", "user", `k${count++}`, `k${count++}`);
    const list = () =>
      indent([...nested(requirement, 1), ...some(2, () => nested(requirement, 1))], pick(2, 4));
    const text = () =>
      indent(["one", ...some(2, () => nested(() => [pick("two: 2", "", "# kept", "{{ v }}", "- x")], 1))], 4);
    const forms =
      name === "require"
        ? [
            () => ["- require:", ...list()],
            () => ["- require:", ...list()],
            () => ["- require: [{test: base}, other]"],
            () => ["- require:", "  {{ deps() }}"],
            () => ["- extra: 1", "  require:", ...list()],
          ]
        : [
            () => [
              `- ${name}: ${pick("x", "{{ v }}", "'q: #'", '"{{ w }}"', "010", "{k: [1, 2]}", "x  # why", "pre{% if a %}a{% endif %}post")}`,
            ],
            () => [`- ${name}: {{ v }}`],
            () => [`- "${name}": two`, "    lines"],
            () => [`- ${name}: "one`, '\0two"'],
            () => [`- ${name}: ${pick("|", "|-", "|+", ">")}`, ...text()],
            () => [`- ${name}: |`, "\0{{ 'a\\nb' | indent(16, true) }}"],
            () => [
              `- ${name}:`,
              "    k: 1",
              ...indent(
                nested(() => [`j${count++}: 2`], 1),
                4,
              ),
            ],
          ];
    return [...(number(25) ? pick(...forms)() : [pick("{{ extra() }}", "{{ extra() }}")]), ...noise()];
  }

  function state(suffix) {
    const id = `s${count++}${suffix}`;
    const fn = () => pick("file.managed", "file.managed", "cmd.run");
    const args = () =>
      indent([...nested(argument, 0), ...some(3, () => nested(argument, 0))], pick(step, step, 0));
    const body = pick(
      () => [`${fn()}:`, ...args()],
      () => [`${fn()}:`, ...args()],
      () => [`${fn()}:  # note`, ...args(), "pkg.installed: []"],
      () => [fn()],
      () => [`${fn()}: ${pick("[]", "[{name: n}, {require: [{test: base}]}]", "[ {user: u} ]")}`],
      () => ["file:", ...indent(["- managed", ...some(3, () => nested(argument, 0))], step)],
      () => [
        "file:",
        ...indent([...branch(() => [pick("- managed", "- absent")], true), ...nested(argument, 0)], step),
      ],
      () => [...branch(() => [`${fn()}:`], true), ...args()],
    );
    if (number(12) === 0) return [`${id}: ${fn()}`];
    return [
      ...(number(10) ? [`${id}:`] : branch(() => [`s${count++}${suffix}:`], true)),
      ...indent(body(), step),
      ...noise(),
    ];
  }

  /** Arguments that go to the last state above them that is printed. */
  const strays = () => {
    const args = () => indent(nested(argument, 1), 2 * step);
    const open = (suffix) => [`s${count++}${suffix}:`, ...indent(["file.managed:"], step), ...args()];
    const optional = () => (number(3) ? branch(() => open("")) : loop(() => open("-{{ x }}")));
    return [...open(""), ...optional(), ...some(1, optional), ...pick(branch, branch, loop)(args)];
  };

  const top = () =>
    pick(
      strays,
      () => state(""),
      () => state(""),
      () => branch(() => state("")),
      () => loop(() => state("-{{ x }}")),
      () => [
        `{% macro m${count}(n) %}`,
        ...((name) => [...state("-{{ n }}"), "{% endmacro %}", "", `{{ ${name}('m') }}`])(`m${count}`),
      ],
    )();
  const lines = [
    "{% set w = 'w' %}{% macro deps() %}- test: printed{% endmacro %}{% macro extra() %}- printed: 1{% endmacro %}",
    ...top(),
    ...some(2, top),
    ...(number(8) ? [] : ["extend:", ...indent(state(""), step)]),
  ];
  const source = lines.join("\n").replaceAll("\0", "") + pick("\n", "\n", "\n", "");
  return { source: number(5) ? source : source.replaceAll("\n", "\r\n"), jinja, choice: number(9999) };
});

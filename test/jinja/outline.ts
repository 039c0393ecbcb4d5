// Lists what a template holds in the terms of Jinja2's own tree, as oracle.py does.

function constant({ value, exact }) {
  if (typeof value !== "number") return ["Const", value];
  if (exact === undefined || exact.startsWith("0x")) return ["int", BigInt(exact ?? value).toString(16)];
  return ["float", Number.isFinite(value) ? value : "Infinity"];
}

function argumentsOf({ args }) {
  return [
    args.filter((arg) => !arg.keyword && !arg.spread).map((arg) => tree(arg.value)),
    args.filter((arg) => arg.keyword).map((arg) => ["Keyword", arg.keyword, tree(arg.value)]),
    tree(args.find((arg) => arg.spread === "*")?.value),
    tree(args.find((arg) => arg.spread === "**")?.value),
  ];
}

const TREES = {
  Literal: constant,
  Name: (node) => ["Name", node.name],
  Group: (node) => tree(node.expression),
  List: (node) => ["List", node.items.map(tree)],
  Tuple: (node) => ["Tuple", node.items.map(tree)],
  Dict: (node) => ["Dict", node.pairs.map(({ key, value }) => ["Pair", tree(key), tree(value)])],
  Attribute: (node) => ["Getattr", tree(node.object), node.name],
  Item: (node) => ["Getitem", tree(node.object), tree(node.key)],
  Slice: (node) => ["Slice", ...node.bounds.map(tree)],
  Call: (node) => ["Call", tree(node.callee), ...argumentsOf(node)],
  Filter: (node) => ["Filter", tree(node.operand), node.name, ...argumentsOf(node)],
  Test(node) {
    const test = ["Test", tree(node.operand), node.name, ...argumentsOf(node)];
    return node.negated ? ["not", test] : test;
  },
  Unary: (node) => [node.operator, tree(node.operand)],
  Binary: (node) => [node.operator, tree(node.left), tree(node.right)],
  Compare: (node) => ["Compare", tree(node.left), node.comparisons.map((c) => [c.operator, tree(c.right)])],
  Conditional: (node) => ["CondExpr", tree(node.test), tree(node.consequent), tree(node.alternate)],
};

export function tree(node) {
  return node ? TREES[node.type](node) : null;
}

export function outline({ source, body }) {
  const head = (tag) => tag?.expressions.map(tree) ?? [];
  const block = (nodes) => ["{", ...nodes.flatMap(items), "}"];
  const branch = (node) => node.arms.flatMap((arm) => [...head(arm.tag), ...block(arm.body)]);
  const special = {
    Text({ printed }) {
      const text = source.slice(printed.start, printed.end).replace(/\r\n?/g, "\n");
      return text ? [["TemplateData", text]] : [];
    },
    If: branch,
    For: branch,
    LoopControl: () => ["LoopControl"],
    Set: ({ target, value }) =>
      (value.type === "Filter" && /^load_/.test(value.name) ? [target] : [target, value]).map(tree),
    Import({ tag, template, bindings, withContext }) {
      const plain = [
        tree(template),
        bindings.map(({ imported, local }) => [imported ?? null, local]),
        withContext,
      ];
      // Salt times the import, and then assigns what it loads.
      return tag.name.startsWith("import_") ? [tree(template), ...plain, ["Name", bindings[0].local]] : plain;
    },
    Scope({ tag, parameters, body }) {
      if (tag.name === "raw" || tag.name === "profile") return [...head(tag), ...body.flatMap(items)];
      if (tag.name.startsWith("load_")) return [[], ...block(body), ...head(tag)];
      return [...head(tag), parameters, ...block(body)];
    },
  };
  const items = (node) => special[node.type]?.(node) ?? head(node.tag);
  return body.flatMap(items);
}

import { expect, test } from "vitest";
import { parseExpression, parseTemplate } from "../../src/jinja/parse.ts";
import { ungrouped, walkExpression, walkNodes } from "../../src/jinja/walk.ts";

test("nodes are visited in source order, and false skips a node's children", () => {
  const source =
    "{% if a %}{{ b }}{% else %}{% macro m() %}{# #}{% endmacro %}{% endif %}{% raw %}c{% endraw %}";
  const seen = [];
  walkNodes(parseTemplate(source).body, (node) => {
    seen.push(node.type);
    return node.name !== "m";
  });
  expect(seen).toEqual(["If", "Output", "Scope", "Scope", "Text"]);
});

test("expressions are visited in source order, with their parents", () => {
  const seen = [];
  walkExpression(parseExpression("a(k=b) if [c] else {d: e[f:]}"), (node, parent) => {
    if (node.type === "Name") seen.push(`${node.name} in ${parent.type}`);
    return node.type !== "List";
  });
  expect(seen).toEqual(["a in Call", "b in Call", "d in Dict", "e in Item", "f in Slice"]);
});

test("only brackets that group are taken off", () => {
  expect(ungrouped(parseExpression("(((a,)))"))).toMatchObject({ type: "Tuple", start: 2, end: 6 });
});

import { expect, test } from "vitest";
import { apply, MAIN, state } from "../patterns/support.ts";

test("a macro that changes what the state reads counts under any name", async () => {
  const tree = {
    [MAIN]: `{% from 'm.jinja' import add as push %}\n{% set items = [] %}\n{{ push(items) }}\n${state("v: {{ items }}")}`,
    "salt/m.jinja": "{% macro add(list) %}{% do list.append(1) %}{% endmacro %}\n",
  };
  expect(await apply("move-state", tree, { id: "s", to: "b" })).toMatchObject({
    files: tree,
    said: ["error side-effect"],
  });
});

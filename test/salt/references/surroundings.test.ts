import { expect, test } from "vitest";
import { surroundingsOf } from "../../../src/transform/index.ts";

function around(text) {
  const [, above, before, after] = /^(.*\n|)([^\n]*)@(.*)$/s.exec(text);
  return surroundingsOf({ above, before, after });
}

test.each([
  ["- require:\n  - a\n  # why\n\n  {%- if x %}\n  - @", "- require:"],
  ["require:\n- a\n- @", "require:"],
  ["{% set require %}\n      - @", "{% set require %}"],
  ["'*':\n  - other:\n      key: a\n  - @", "'*':"],
  ["watch:\n  pkg: a\n  file: @", "watch:"],
])("the heading of %j", (text, heading) => {
  expect(around(text).heading).toBe(heading);
});

test.each([
  ["  - @", { isItem: true, endsValue: true, key: undefined }],
  ["@:", { isHeading: true, isItem: false }],
  ["  pkg: '@", { key: "pkg", isSetting: true }],
  ["  - pkg: @ more", { key: "pkg", isSetting: false, endsValue: false }],
  ["[{pkg: @}]", { key: "pkg", isSetting: false, endsValue: true }],
])("%j", (text, expected) => {
  expect(around(text)).toMatchObject(expected);
});

import { expect, test } from "vitest";
import { jinjaString } from "../../src/jinja/quote.ts";

test.each([
  ["/etc/é {{ x }}", "'/etc/é {{ x }}'"],
  ["it's", `"it's"`],
  [`'"`, `'\\'"'`],
  ["a\\b\r\n\0", "'a\\\\b\\r\\n\\u0000'"],
])("%j is written %s", (text, literal) => {
  expect(jinjaString(text)).toBe(literal);
});

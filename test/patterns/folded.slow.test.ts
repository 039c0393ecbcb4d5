import { expect, test } from "vitest";
import { SaltDocument } from "../../src/salt/document.ts";
import { python } from "../support/python.ts";

const VALUES = [
  '"a  \n    b"',
  '"a\n\n\n  b\n"',
  '"a\\\n    b \\\n\n  \\ c"',
  "'a\nb ''c''\n\n  d'",
  '"a\r\n  b\r\n\r\n  c"',
  "[a\n   b\n\n c]",
  '["a\n  b" # c\n  ]',
];

test("a scalar of several lines has the text that Salt loads", () => {
  const sources = VALUES.map((value) => `k: ${value}\n`);
  const texts = sources.map((source) => {
    const document = new SaltDocument("a.sls", source);
    const [root] = document.roots(document.main);
    return (root.items[0] ?? root).scalar.literal;
  });
  expect(texts).toEqual(python(new URL("./load.py", import.meta.url), sources).map(({ k }) => [k].flat()[0]));
});

import { expect, test } from "vitest";
import { cursorAt } from "../../src/editor/cursor.ts";

test.each([
  ["a:\n  file:\n    - man", "man", { kind: "short-function", module: "file" }],
  ["a:\n  file:\n  - name: x\n  - ", "", { kind: "short-function", module: "file" }],
  [
    "a:\n  file:\n    - managed\n    - context:\n        b: c\n    - mo",
    "mo",
    { kind: "argument", function: "file.managed" },
  ],
  ["a:\n  pkg:\n    - installed\nb:\n  file:\n    - ", "", { kind: "short-function", module: "file" }],
  ["include: [web, d", "d", { kind: "sls" }],
  ["include: [", "", { kind: "sls" }],
  ["{{ pillar.get('web', {}).get('po", "po", { kind: "key", parents: ["web"], isAttribute: false }],
  ["{{ pillar['web'].tls.get('", "", { kind: "key", parents: ["web", "tls"], isAttribute: false }],
  ["{{ pillar.get('web', {}).po", "po", { kind: "key", parents: ["web"], isAttribute: true }],
])("after %j", (text, typed, wanted) => {
  expect(cursorAt(text, text.length, false)).toEqual({ wanted, start: text.length - typed.length });
});

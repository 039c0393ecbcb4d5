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
  ["a:\n  file:\n    - managed  # why\n    - mo", "mo", { kind: "argument", function: "file.managed" }],
  ["include: ['w", "w", { kind: "sls" }],
  ["{{ pillar.get('web', {'x.y': dict()}).get('", "", { kind: "key", parents: ["web"], isAttribute: false }],
  [
    "{{ salt['pillar.get']('web:tls', d.web).get('",
    "",
    { kind: "key", parents: ["web", "tls"], isAttribute: false },
  ],
  ["include: [", "", { kind: "sls" }],
  ["{{ pillar.get('web', {}).get('po", "po", { kind: "key", parents: ["web"], isAttribute: false }],
  ["{{ pillar['web'].tls.get('", "", { kind: "key", parents: ["web", "tls"], isAttribute: false }],
  ["{{ pillar.get('web', {}).po", "po", { kind: "key", parents: ["web"], isAttribute: true }],
])("after %j", (text, typed, wanted) => {
  expect(cursorAt(text, text.length, false)).toEqual({ wanted, start: text.length - typed.length });
});

test("the function may stand below the argument", () => {
  const above = "a:\n  file:\n    - mo";
  expect(cursorAt(`${above}\n    - managed\n`, above.length, false).wanted).toEqual({
    kind: "argument",
    function: "file.managed",
  });
});

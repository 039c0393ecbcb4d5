import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { SaltDocument } from "../../src/salt/document.ts";
import { targetsIn } from "../../src/salt/target.ts";
import { python } from "../support/python.ts";

const IDS = ["web1", "web22", "db1"];
const WORDS = [
  "*",
  "web*",
  "db?",
  "web[12]",
  "[!w]*",
  "web1",
  "L@web1,db1",
  "E@web\\d$",
  "E@eb",
  "G@kernel:Linux",
];

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...WORDS),
    fc
      .tuple(tie("expression"), fc.constantFrom("and", "or", "and not", "or not", "not"), tie("expression"))
      .map((parts) => parts.join(" ")),
    tie("expression").map((inner) => `( ${inner} )`),
    tie("expression").map((inner) => `not ( ${inner} )`),
  ),
}));

test("whatever is told of a compound target from an ID alone, Salt agrees", () => {
  const texts = new Set(fc.sample(expression, { seed: 1, numRuns: 300 }));
  const top = stringify(
    { base: Object.fromEntries([...texts].map((text) => [text, [text]])) },
    { lineWidth: 0 },
  );
  const request = { tops: [top], ids: IDS, grains: { kernel: "Linux" } };
  const picked = python(new URL("../transforms/migrations/matcher.py", import.meta.url), request);
  const targets = targetsIn(new SaltDocument("top.sls", top));
  expect(targets).toHaveLength(texts.size);
  for (const id of IDS) {
    for (const target of targets) {
      const known = target.matches(id);
      if (known === undefined) expect(target.text).toContain("G@");
      else expect(known, `${id} and ${target.text}`).toBe(picked[id][0].includes(target.text));
    }
  }
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { phraseOf } from "../../../src/compat/phrase.ts";
import { phraseMatches } from "../../../src/transform/index.ts";
import { PhraseIndex } from "../../../transforms/upgrade/phrase-index.ts";

const phrase = (...patterns) => phraseOf("a.sls", 0, JSON.stringify(patterns), patterns);

test("the index offers every phrase that could match", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "/", "*", "?", "[ab]", "[", "]"), maxLength: 4 });
  const phrases = fc
    .array(fc.array(text, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((patterns) => phrase(...patterns));
  const holds = (filed, asked) => {
    const index = new PhraseIndex();
    index.add([filed], filed);
    const couldMatch = phraseMatches(filed, asked) !== false || phraseMatches(asked, filed) !== false;
    return !couldMatch || [...index.candidates([asked])].includes(filed);
  };
  fc.assert(fc.property(phrases, phrases, holds), {
    seed: 1,
    numRuns: 5000,
    examples: [[phrase(["one"], ["two"]), phrase(["two"])]],
  });
});

test("it offers none whose literal ends differ", () => {
  const index = new PhraseIndex();
  for (const pattern of [["/etc/", "/a"], ["/etc/", "/b"], ["/opt/*"], ["/etc/x/a"]])
    index.add([phrase(pattern)], pattern.join("@"));
  expect([...index.candidates([phrase(["/etc/x/a"])])]).toEqual(["/etc/x/a", "/etc/@/a"]);
});

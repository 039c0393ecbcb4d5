import fc from "fast-check";
import { expect, test } from "vitest";
import { applySplices, composeSplices, OffsetMap } from "../../src/edit/splice.ts";

const SEEDED = { seed: 7, numRuns: 1000 };
const SOURCE = "abcdefghijklmnopqrstuvwxyz";
const cuts = (letters) =>
  fc.array(fc.tuple(fc.nat(4), fc.nat(3), fc.string({ unit: fc.constantFrom(...letters), maxLength: 3 })));

/** Sorted splices that do not overlap, though they may touch. */
function splicesIn(source, steps) {
  let at = 0;
  return steps.flatMap(([gap, length, text]) => {
    const start = at + gap;
    at = start + length;
    return at <= source.length ? [{ start, end: at, text }] : [];
  });
}

test("composed splices do what the two lists do in turn, and touch nothing else", () => {
  const property = fc.property(cuts("123"), cuts("789"), (one, two) => {
    const first = splicesIn(SOURCE, one);
    const between = applySplices(SOURCE, first);
    const second = splicesIn(between, two);
    const after = applySplices(between, second);
    const composed = composeSplices(first, second, between);
    expect(applySplices(SOURCE, composed)).toBe(after);
    const bounds = composed.flatMap(({ start, end }) => [start, end]);
    expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
    expect(composed.map(({ text }) => text).join("")).not.toMatch(/[a-z]/);
  });
  fc.assert(property, SEEDED);
});

test("an offset map follows each character there and back", () => {
  const property = fc.property(cuts("123"), (steps) => {
    const splices = splicesIn(SOURCE, steps);
    const after = applySplices(SOURCE, splices);
    const map = new OffsetMap(splices);
    [...SOURCE].forEach((letter, offset) => {
      const replacer = splices.findIndex(({ start, end }) => start <= offset && offset < end);
      const upToIt = () => applySplices(SOURCE.slice(0, splices[replacer].start), splices.slice(0, replacer));
      expect(map.isReplaced(offset)).toBe(replacer >= 0);
      expect(map.forward(offset)).toBe(replacer >= 0 ? upToIt().length : after.indexOf(letter));
    });
    [...after].forEach((character, offset) => {
      const origin = SOURCE.indexOf(character);
      expect(map.isWritten(offset)).toBe(origin < 0);
      if (origin >= 0) expect(map.backward(offset)).toBe(origin);
      else expect(splices.map(({ start }) => start)).toContain(map.backward(offset));
    });
  });
  fc.assert(property, { ...SEEDED, numRuns: 200 });
});

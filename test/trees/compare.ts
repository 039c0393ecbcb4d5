import { isDeepStrictEqual } from "node:util";

class Either {
  constructor(values) {
    this.values = values;
  }
}

/** In an expected result, a place where any of several values is right. `undefined` stands for no value. */
export const either = (...values) => new Either(values);
/** In an expected result, a place where every value is right. */
export const ANYTHING = Symbol("anything");

const isObject = (value) => typeof value === "object" && value !== null;
const show = (value) => JSON.stringify(value instanceof Either ? value.values : value) ?? "nothing";

/** Each place where `actual` is not as expected, as `{ path, message }`. */
export function differences(expected, actual, path = []) {
  if (expected === ANYTHING || isDeepStrictEqual(expected, actual)) return [];
  const difference = (message) => [{ path, message: `${path.join(" > ")}: ${message}` }];
  const whole = difference(`expected ${show(expected)}, found ${show(actual)}`);
  if (expected instanceof Either)
    return expected.values.some((value) => differences(value, actual).length === 0) ? [] : whole;
  if (!isObject(expected) || !isObject(actual)) return whole;
  if (actual.errors) return difference(`does not compile: ${actual.errors.join("; ")}`);
  const keys = new Set([...Object.keys(expected), ...Object.keys(actual)]);
  const inner = [...keys].flatMap((key) => differences(expected[key], actual[key], [...path, key]));
  return Array.isArray(expected) && inner.length > 0 ? whole : inner;
}

/** Whether every difference is a state that was left exactly as it had been. */
export function isOnlyUnfinished(found, before, after) {
  return found.every(({ path: [, minion, part, label] }) => {
    const stateIn = (result) => result.minions[minion].states[label];
    return part === "states" && isDeepStrictEqual(stateIn(before), stateIn(after));
  });
}

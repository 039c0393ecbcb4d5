import { expect, test } from "vitest";
import { memoized, once } from "../../src/base/maps.ts";
import { CachedQueries } from "../../src/base/queries.ts";

/** Runs `program` on some files, with what its last run saved. It gives the result and the queries that ran. */
function runner(program) {
  let saved = new CachedQueries(String).save();
  return (files) => {
    const queries = new CachedQueries((path) => files[path], saved);
    const ran = [];
    const define = (name, compute) =>
      queries.define(name, (key) => ran.push(`${name} ${key}`.trim()) && compute(key));
    const read = (path) => {
      queries.noteRead(path);
      return files[path];
    };
    const result = program(define, read)("");
    saved = queries.save();
    return { result, ran: ran.sort() };
  };
}

test("only what read a changed file runs again, and a result that stays the same stops there", () => {
  const run = runner((define, read) => {
    const length = define("length", (path) => read(path).length);
    return define("sum", () => length("a") + length("b"));
  });
  expect(run({ a: "x", b: "yy" })).toEqual({ result: 3, ran: ["length a", "length b", "sum"] });
  expect(run({ a: "x", b: "yy" })).toEqual({ result: 3, ran: [] });
  expect(run({ a: "z", b: "yy" })).toEqual({ result: 3, ran: ["length a"] });
  expect(run({ a: "zzz", b: "yy" })).toEqual({ result: 5, ran: ["length a", "sum"] });
});

test.each([
  ["memoized", (read) => memoized(() => read("a"))],
  ["once", (read) => once(() => read("a") + read("b"))],
])("a query rests on what %s worked out for an earlier one", (_, share) => {
  const run = runner((define, read) => {
    const shared = share(read);
    const user = define("user", () => shared()[0]);
    return define("all", () => [user("1"), user("2")]);
  });
  run({ a: "x", b: "" });
  expect(run({ a: "y", b: "" }).result).toEqual(["y", "y"]);
});

test("a query rests on what was read before an error that it caught", () => {
  const run = runner((define, read) => {
    const parsed = once(() => JSON.parse(read("a")));
    return define("value", () => {
      try {
        return parsed();
      } catch {
        return undefined;
      }
    });
  });
  expect(run({ a: "[" }).result).toBeUndefined();
  expect(run({ a: "[" })).toEqual({ result: undefined, ran: [] });
  expect(run({ a: "[]" }).result).toEqual([]);
});

test("what is no longer asked for is not run", () => {
  const run = runner((define, read) => {
    const text = define("text", read);
    return define("chosen", () => text(read("choice")));
  });
  run({ choice: "a", a: "1", b: "2" });
  expect(run({ choice: "b", a: "3", b: "2" })).toEqual({ result: "2", ran: ["chosen", "text b"] });
});

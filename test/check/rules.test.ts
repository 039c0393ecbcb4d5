import { expect, test } from "vitest";
import { CASES, diagnosticsOf, EXAMPLES, placeOf } from "./support.ts";

test.each(CASES)("$title", ({ files, expected }) => {
  const found = diagnosticsOf(files);
  expect(found.map(placeOf).sort()).toEqual(expected.map(({ place }) => place).sort());
  for (const { place, saying } of expected)
    expect(found.find((each) => placeOf(each) === place).message).toMatch(new RegExp(saying));
});

test.each(CASES)("$title, with CRLF and a byte-order mark", ({ files }) => {
  const saved = Object.entries(files).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  expect(diagnosticsOf(Object.fromEntries(saved))).toEqual(diagnosticsOf(files));
});

test.each(EXAMPLES)(
  "the example of $code has that finding alone, and none once it is right",
  ({ code, wrong, right }) => {
    expect(diagnosticsOf(wrong).map((each) => each.code)).toEqual([code]);
    expect(diagnosticsOf(right)).toEqual([]);
  },
);

test("the release decides what exists, and what is certain to fail", () => {
  const files = {
    "salt/a.sls":
      "a:\n  git.cloned:\n    - target: /x\n    - onfail:\n  mysql_user.present: []\n{{ {'b': 1} | to_entries | length }}b: test.nop\n",
  };
  const under = (salt) => diagnosticsOf(files, { salt }).map(placeOf);
  expect(under(undefined)).toEqual(["salt/a.sls:4 warning invalid-requisite"]);
  expect(under("3006")).toEqual([
    "salt/a.sls:4 warning invalid-requisite",
    "salt/a.sls:6 error unknown-filter",
  ]);
  expect(under("3008")).toEqual([
    "salt/a.sls:4 error invalid-requisite",
    "salt/a.sls:5 warning external-name",
  ]);
});

test("declared names are taken to exist", () => {
  const files = {
    "salt/web/init.sls":
      "include: [apache.mod, web.built]\na:\n  mine_own.thing:\n    - require: [{pkg: other}]\n  file.managed:\n    - source: salt://web/cache/{{ 'x' | shout }}\nb:\n  file.managed:\n    - source: salt://web/cache/y\n",
  };
  expect(diagnosticsOf(files).length).toBe(5);
  expect(
    diagnosticsOf(files, { external: ["apache", "web.built", "mine_own", "shout", "*/cache/*"] }),
  ).toEqual([]);
});

test("a crowd of warnings is told once, unless its rule is selected", () => {
  const states = [..."abcde"].map(
    (name) => `/${name}:\n  file.managed:\n    - source: salt://web/built-${name.repeat(4)}\n`,
  );
  const files = { "salt/top.sls": "base:\n  '*': [web]\n", "salt/web/init.sls": states.join("") };
  expect(diagnosticsOf(files).map(({ message }) => message)).toEqual([
    expect.stringContaining("4 more like it: web/built-bbbb,"),
  ]);
  expect(diagnosticsOf(files, { select: ["missing-file"] }).length).toBe(5);
});

test("a chain of 20,000 requisites that closes is one cycle", () => {
  const count = 20_000;
  const states = Array.from(
    { length: count },
    (_, at) => `s${at}:\n  test.nop:\n    - require: [s${(at + 1) % count}]\n`,
  );
  const [only, other] = diagnosticsOf({ "salt/a.sls": states.join("") });
  expect([only.code, other]).toEqual(["requisite-cycle", undefined]);
  expect(only.message.length).toBeLessThan(1000);
});

import { describe, expect, test } from "vitest";
import { once } from "../../src/base/maps.ts";
import { Vocabulary } from "../../src/salt/vocabulary.ts";
import { python } from "../support/python.ts";
import { CASES, diagnosticsOf, EXAMPLES } from "./support.ts";

const run = CASES.filter(({ title }) => !title.endsWith("(not run)"));
const trees = [...run.map(({ files }) => files), ...EXAMPLES.flatMap(({ wrong, right }) => [wrong, right])];
const hasError = (files) => diagnosticsOf(files).some(({ severity }) => severity === "error");

describe.each(["3006", "3008"])("Salt %s", (release) => {
  const failures = once(() => python(new URL("highstate.py", import.meta.url), trees, release));
  const failureOf = (files) => failures()[trees.indexOf(files)];

  test.each(run)("$title", ({ title, files }) => {
    const noted = /\((\w+) (passes|fails)\)$/.exec(title);
    const fails = noted ? noted[2] === "fails" && ["Salt", release].includes(noted[1]) : hasError(files);
    expect(failureOf(files)).toEqual(fails ? expect.any(String) : null);
  });

  test.each(EXAMPLES)("the example of $code", ({ code, wrong, right }) => {
    expect(failureOf(wrong)).toEqual(hasError(wrong) || code === "external-name" ? expect.any(String) : null);
    expect(failureOf(right)).toBeNull();
  });

  test("the vocabulary has every function that Salt loads, with the parameters that it has", () => {
    const salt = new Vocabulary([release]);
    const { states, modules } = python(new URL("functions.py", import.meta.url), null, release);
    expect(Object.keys(states).length).toBeGreaterThan(200);
    const fits = (loader, table, [name, { names, required, takesAny }]) => {
      const known = salt.signatureOf(name, table);
      if (!known) return salt.hasFunction(loader, name);
      return (
        known.required.every((each) => required.includes(each)) &&
        (known.takesAny || (!takesAny && names.every((each) => known.names.includes(each))))
      );
    };
    expect(Object.entries(states).filter((each) => !fits("states", "states", each))).toEqual([]);
    expect(Object.entries(modules).filter((each) => !fits("modules", "calls", each))).toEqual([]);
  });
});

import { expect, test } from "vitest";
import { sarifReport } from "../../src/report/sarif.ts";
import { sample } from "./sample.ts";

test("each change and diagnostic is a result of a declared rule, at an encoded place", () => {
  const { version, runs } = sarifReport(sample(" #é").plan);
  const [{ tool, results, originalUriBaseIds }] = runs;
  expect(version).toBe("2.1.0");
  expect(originalUriBaseIds.SRCROOT.uri).toBe("file:///srv/fleet/");
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(results.map(({ ruleId }) => ruleId));
  expect(results.map(({ level }) => level)).toEqual(["warning", "error", "warning", "note"]);
  expect(results[1]).toEqual({
    ruleId: "demo/refused",
    level: "error",
    message: { text: "cannot edit {{{{ x }}}} #é" },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: "salt/web%20%23%C3%A9.sls", uriBaseId: "SRCROOT" },
          region: { startLine: 2, startColumn: 3 },
        },
      },
    ],
  });
});

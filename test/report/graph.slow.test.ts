import { execFileSync, spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { renderDot } from "../../src/report/graph.ts";

const hasGraphviz = spawnSync("dot", ["-V"]).status === 0;

test.skipIf(!hasGraphviz)("Graphviz draws any ID as it is", () => {
  const labels = ['a"]; b -> c', "C:\\new\\N\\", "<b>&amp;</b>", "{a|b}", "node", "größe 日本", "// /* #"];
  const nodes = [...labels, "a\nb", "x".repeat(20_000)].map((label) => ({
    key: label,
    label,
    path: "a.sls",
    group: labels[0],
  }));
  const edges = [{ from: nodes[0], to: nodes[1], label: "require", cycle: 0 }];
  const drawn = JSON.parse(
    execFileSync("dot", ["-Tjson"], { input: renderDot({ nodes, edges }), encoding: "utf8" }),
  );
  const textOf = ({ _ldraw_ }) => _ldraw_.flatMap(({ text }) => text ?? []).join("\n");
  expect(drawn.objects.map(textOf)).toEqual([labels[0], ...labels, "a\\x0ab", `${"x".repeat(200)}…`]);
  expect(drawn.edges.map((edge) => [textOf(edge), edge.color])).toEqual([["require, cycle", "red"]]);
});

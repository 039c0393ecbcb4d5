import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { saltBin } from "../support/python.ts";

/** Starts compile.py for some minions, given as a map from ID to grains. It compiles one tree at a time. */
export function startCompiler(minions) {
  const script = fileURLToPath(new URL("compile.py", import.meta.url));
  // Salt iterates over sets, so a fixed hash seed keeps its results reproducible.
  const env = { ...process.env, PYTHONHASHSEED: "0" };
  const child = spawn(`${saltBin()}/python`, ["-B", script], { env });
  const closed = once(child, "close");
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (value) => child.stdin.write(`${JSON.stringify(value)}\n`);
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  // If the process dies, `compile` reports why.
  child.stdin.on("error", () => {});
  send(minions);

  return {
    /** The tree's paths, and for each minion `{ pillar, order, states }` or `{ errors }`. */
    async compile(tree) {
      send(tree);
      const { done, value } = await answers.next();
      const paths = Object.fromEntries(Object.keys(tree).map((path) => [path, true]));
      if (!done) return { paths, minions: JSON.parse(value) };
      await closed;
      throw new Error(`${script} failed:\n${stderr}`);
    },
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}

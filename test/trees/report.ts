import { OUTCOMES } from "./trial.ts";

const quoted = (text) => (/^[\w./-]+$/.test(text) ? text : text.includes("'") ? `"${text}"` : `'${text}'`);

function commandOf({ refactoring, options }) {
  const flags = Object.entries(options).map(([name, value]) =>
    value === true ? `--${name}` : `--${name} ${quoted(value)}`,
  );
  return `apply ${refactoring.transform} ${flags.join(" ")}`;
}

const oneLine = (text) => text.replace(/\s+/g, " ").slice(0, 300);

/** A trial in one line. */
export const summarize = (trial) =>
  `seed ${trial.seed}, ${trial.outcome}: ${commandOf(trial)}: ${oneLine(trial.found[0]?.message ?? "as expected")}`;

/** A trial in full: what differs, the command line, and each file of the tree under `-- path --`. */
export function describe(trial) {
  const { seed, outcome, found, warnings, tree } = trial;
  return [
    `# FUZZ_SEED=${seed}: ${outcome}`,
    ...found.slice(0, 6).map(({ message }) => `# ${outcome === "crashed" ? message : oneLine(message)}`),
    ...warnings.map(({ path, line, code, message }) => `# ${path}:${line} ${code}: ${oneLine(message)}`),
    `run: ${JSON.stringify(commandOf(trial))}`,
    Object.entries(tree)
      .map(([path, text]) => `-- ${path} --\n${text}`)
      .join(""),
  ].join("\n");
}

/** Counts of the trials, by refactoring and outcome. */
export class Totals {
  skipped = 0;
  #rows = new Map();
  #codes = new Map();

  add({ refactoring, outcome, isMade, warnings, seed }) {
    for (const name of [refactoring.name, "all"]) {
      const row = this.#rows.get(name) ?? {};
      for (const column of ["tried", outcome, ...(isMade ? ["made"] : [])])
        row[column] = (row[column] ?? 0) + 1;
      this.#rows.set(name, row);
    }
    if (outcome !== "withheld though safe" && outcome !== "refused" && outcome !== "warned") return;
    const codes = [...new Set(warnings.map(({ code }) => code))].sort().join(" + ");
    const key = `${outcome}: ${codes}`;
    this.#codes.set(key, [...(this.#codes.get(key) ?? []), seed]);
  }

  count(column, name = "all") {
    return this.#rows.get(name)?.[column] ?? 0;
  }

  toString() {
    const columns = ["tried", "made", ...OUTCOMES];
    const names = [...[...this.#rows.keys()].filter((name) => name !== "all").sort(), "all"];
    const row = (name, cell) =>
      [name.padEnd(18), ...columns.map((column) => String(cell(column)).padStart(column.length))].join("  ");
    const codes = [...this.#codes].map(
      ([key, seeds]) => `${key}: ${seeds.length} (seeds ${seeds.slice(0, 3).join(", ")})`,
    );
    return [
      row("", (column) => column),
      ...names.map((name) => row(name, (column) => this.count(column, name))),
      `${this.skipped} more trees did not compile`,
      ...codes.sort(),
    ].join("\n");
  }
}

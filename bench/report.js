// The results as Markdown tables, padded so that they read in a terminal too.

const seconds = (result) => `${result.seconds.toFixed(3)} s`;
const megabytes = (result) => `${Math.round(result.megabytes)} MB`;
const verdict = (text, holds) => `${text}: ${holds ? "met" : "MISSED"}`;

function table(header, rows) {
  if (rows.length === 0) return "";
  const widths = header.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const line = (row) =>
    `| ${widths.map((width, column) => (row[column] ?? "").padEnd(width)).join(" | ")} |\n`;
  return `\n${[header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("")}`;
}

export function timeTable(rows, results) {
  const cells = ({ name, ours, beside, bar, aim }) => {
    const [mine, theirs] = [ours, beside].map((command) => results.get(command.name));
    if (mine.error || theirs.error) return [name, "ERROR", "", beside.name];
    const ratio = mine.seconds / theirs.seconds;
    return [
      name,
      seconds(mine),
      megabytes(mine),
      beside.name,
      seconds(theirs),
      megabytes(theirs),
      ratio < 1 ? `${(1 / ratio).toFixed(2)}x faster` : `${ratio.toFixed(2)}x the time`,
      ...[bar, aim].map((goal) => goal && verdict(goal.text, goal.holds(ratio))),
    ];
  };
  return table(["Row", "Median", "Peak", "Beside", "Median", "Peak", "Ratio", "Bar", "Aim"], rows.map(cells));
}

export function memoryTable(rows, results) {
  const cells = ({ name, commands, megabytes: limit }) => {
    const peaks = commands.map((command) => ({ name: command.name, ...results.get(command.name) }));
    if (peaks.some(({ error }) => error)) return [name, "ERROR"];
    const [highest] = peaks.toSorted((a, b) => b.megabytes - a.megabytes);
    return [name, megabytes(highest), highest.name, verdict(`${limit} MB`, highest.megabytes <= limit)];
  };
  return table(["Row", "Peak", "Reached by", "Bar"], rows.map(cells));
}

/** Drops, repeats or misspells a line, or brings one in from another file. */
export function edited(text, others, random) {
  const lines = text.split("\n");
  const at = random.between(0, lines.length - 1);
  const line = lines[at];
  const cut = random.between(0, line.length);
  const choices = [
    [],
    [line, line],
    [line.slice(0, cut)],
    [line.replace(/\w+(?=\W*$)/, "other")],
    [random.pick(random.pick(others).split("\n")), line],
  ];
  return lines.toSpliced(at, 1, ...random.pick(choices)).join("\n");
}
